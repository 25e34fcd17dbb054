import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { median, residentMegabytes, tokens } from '../support/measure.ts'
import { driveStdio } from '../support/stdio-driver.ts'

const IN_FLIGHT = 32
const WARM_UP_MS = 1000
const MEASURED_MS = 2000
const THROUGHPUT_ROUNDS = 3
const START_ROUNDS = 15
/** How many times the SDK forwarder's time baibao may take. */
const SDK_ALLOWANCE = 1.25

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url))
const BARE_FORWARDER = path('../support/forwarder.js')
const SDK_FORWARDER = path('../support/sdk-forwarder.js')
const baibao = (tools) => [process.execPath, path('../../dist/baibao.js'), 'mcp', '--tools', tools]

/** Node 20 keeps WebSocket behind a flag, which the HTTP runs should not pay for. */
const forwarder = (transport, script) => [
  process.execPath,
  ...(transport === 'ws' && !globalThis.WebSocket ? ['--experimental-websocket'] : []),
  script,
]

async function callsPerSecond(command, env) {
  const server = await driveStdio(command, env)
  const callFor = async (milliseconds) => {
    const started = performance.now()
    let calls = 0
    const keepCalling = async () => {
      for (; performance.now() - started < milliseconds; calls++) await server.call('get_status')
    }
    await Promise.all(Array.from({ length: IN_FLIGHT }, keepCalling))
    return (calls * 1000) / (performance.now() - started)
  }
  await callFor(WARM_UP_MS)
  const rate = await callFor(MEASURED_MS)
  await server.close()
  return rate
}

async function firstCall(command, env) {
  const started = performance.now()
  const server = await driveStdio(command, env)
  await server.call('get_status')
  const measured = { milliseconds: performance.now() - started, megabytes: residentMegabytes(server.pid) }
  await server.close()
  return measured
}

/** Each contender's results over rounds that take turns, so that the machine's moods fall on all alike. */
async function alternate(rounds, contenders, measure) {
  const results = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]))
  for (let round = 0; round < rounds; round++) {
    for (const [name, command] of Object.entries(contenders)) results[name].push(await measure(command))
  }
  return results
}

async function tokenFigures(env, peer) {
  const listed = {}
  for (const set of ['onebot', 'compact']) {
    const server = await driveStdio(baibao(set), env)
    listed[set] = tokens((await server.request('tools/list', {})).tools)
    await server.close()
  }
  const [ours, theirs] = [await driveStdio(baibao('onebot'), env), await driveStdio(peer, env)]
  const pages = []
  for (let offset = '0'; offset; offset = /offset=(\d+)/.exec(pages.at(-1))?.[1]) {
    pages.push(await ours.call('get_group_member_list', { group_id: 300001, offset }))
  }
  const baseline = `peer ${tokens(await theirs.call('get_group_member_list', { group_id: 300001 })).toLocaleString('en-US')}`
  await Promise.all([ours.close(), theirs.close()])
  return [
    { name: 'onebot: tools/list', value: listed.onebot, unit: 'tokens', atMost: 2600 },
    { name: 'compact: tools/list', value: listed.compact, unit: 'tokens' },
    { name: '2,000 members, first page', value: tokens(pages[0]), unit: 'tokens', atMost: 2000 },
    {
      name: `2,000 members, all ${pages.length} pages`,
      value: tokens(pages.join('\n')),
      unit: 'tokens',
      baseline,
      atMost: 30_000,
    },
  ]
}

export default async function run({ peer }) {
  const server = spawn(process.execPath, [path('../support/canned-onebot.js')])
  const port = Number((await once(server.stdout, 'data'))[0])
  const home = mkdtempSync(join(tmpdir(), 'baibao-bench-'))
  const environment = (transport) => ({
    BAIBAO_HOME: home,
    ONEBOT_HTTP_URL: `http://127.0.0.1:${port}`,
    ONEBOT_WS_URL: `ws://127.0.0.1:${port}`,
    ONEBOT_ACCESS_TOKEN: 'benchmark-token',
    ONEBOT_TRANSPORT: transport,
  })
  const contenders = (transport, script) => ({
    onebot: baibao('onebot'),
    compact: baibao('compact'),
    peer: peer ? ['sh', '-c', `exec ${peer}`] : forwarder(transport, script),
  })

  const figures = []
  const compare = (name, results, pick, unit, target) => {
    const theirs = median(results.peer.map(pick))
    for (const set of Object.keys(results).filter((each) => each !== 'peer')) {
      const ours = median(results[set].map(pick))
      const baseline = `${Math.round(ours).toLocaleString('en-US')} against ${Math.round(theirs).toLocaleString('en-US')} ${unit}`
      figures.push({
        name: `${set}: ${name}`,
        value: ours / theirs,
        unit: 'x peer',
        baseline,
        ...(set === 'onebot' && target),
      })
    }
  }
  for (const [transport, script, name, atLeast] of [
    ['http', BARE_FORWARDER, 'calls over HTTP, beside the bare forwarder', 2],
    ['ws', SDK_FORWARDER, 'calls over WebSocket, beside the SDK forwarder', 1 / SDK_ALLOWANCE],
  ]) {
    const rates = await alternate(THROUGHPUT_ROUNDS, contenders(transport, script), (command) =>
      callsPerSecond(command, environment(transport)),
    )
    compare(name, rates, (rate) => rate, 'a second', { atLeast })
  }
  // Shows how much of baibao's start-up is owed to being bundled.
  const bundled = join(home, 'forwarder.mjs')
  await build({ entryPoints: [SDK_FORWARDER], outfile: bundled, bundle: true, platform: 'node', format: 'esm' })
  const starters = { ...contenders('http', SDK_FORWARDER), 'the SDK forwarder, bundled': forwarder('http', bundled) }
  const starts = await alternate(START_ROUNDS, starters, (command) => firstCall(command, environment('http')))
  compare('spawn to first result, beside the SDK forwarder', starts, ({ milliseconds }) => milliseconds, 'ms', {
    atMost: SDK_ALLOWANCE,
  })
  const memory = (name) => median(starts[name].map(({ megabytes }) => megabytes))
  const baseline = `peer ${Math.round(memory('peer'))} MB`
  figures.push(
    { name: 'onebot: memory after the first call', value: memory('onebot'), unit: 'MB', baseline, atMost: 75 },
    { name: 'compact: memory after the first call', value: memory('compact'), unit: 'MB', baseline },
    ...(await tokenFigures(environment('http'), contenders('http', BARE_FORWARDER).peer)),
  )
  server.stdin.end()
  rmSync(home, { recursive: true })
  return figures
}
