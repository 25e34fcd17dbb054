import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { turnTraces } from '../../src/conversation/traces.ts'
import { createLogger, logger } from '../../src/core/log.ts'
import { Scope } from '../../src/core/scope.ts'
import { scanCatalog } from '../../src/host/catalog/scan.ts'
import { startHost } from '../../src/host/host.ts'
import { atSegment, textSegment } from '../../src/qq/segments.ts'
import { startSimulator } from '../../src/qq/simulator/simulator.ts'
import { pipeline } from '../../src/runtime/pipeline.ts'
import { registry } from '../../src/runtime/registry.ts'
import { startModelServer } from '../../test/support/model-server.ts'
import { median, timeEach, tokens } from '../support/measure.ts'

// RELOADS=1000 npm run bench -- extensions, for the long run.

const BAIBAO = fileURLToPath(new URL('../../dist/baibao.js', import.meta.url))
const SERVICE = fileURLToPath(new URL('../../test/support/mcp-service.mjs', import.meta.url))
const RELOADS = Number(process.env.RELOADS ?? 100)
const [OWNER, GROUP] = [20001, 300001]

/** The last one matches the external tools, so which few signatures it is offered depends on them. */
const REQUESTS = ['早', '帮我把小明禁言十分钟', 'look up ledger record 7']

const program = (bulk = 0) => ({ command: process.execPath, args: [SERVICE, JSON.stringify({ bulk })] })
const serviceOf = (bulk?) => ({ notes: { transport: { type: 'stdio', ...program(bulk) }, groups: [GROUP] } })
const schema = "{ type: 'object', properties: { message: { type: 'string' } }, required: ['message'] }"
const echoSource = (name, result = 'message') =>
  `export default { name: '${name}', inputSchema: ${schema}, handler: ({ message }) => ${result} }`
const typedSource = (name, result) => `import { defineTool, z } from 'baibao'
  export default defineTool({ name: '${name}', input: z.object({ message: z.string() }), run: (): string => ${result} })`

/** A home on a simulator, all of which ends with `work`. */
async function inHome(config, files, work) {
  const sim = await startSimulator({ token: 'benchmark-token' })
  const home = mkdtempSync(join(tmpdir(), 'baibao-bench-'))
  const save = (name, text) => writeFileSync(join(home, 'data/tools', name), text)
  const onebot = [{ ws_url: sim.wsUrl, access_token: sim.token }]
  mkdirSync(join(home, 'data/tools'), { recursive: true })
  writeFileSync(join(home, 'config.yaml'), JSON.stringify({ owners: [OWNER], onebot, panel: { port: 0 }, ...config }))
  for (const [name, text] of Object.entries(files)) save(name, text)
  const root = new Scope()
  root.provide(
    logger,
    createLogger(() => {}),
  )
  try {
    return await work({ sim, home, root, save })
  } finally {
    await root.close()
    await sim.close()
    rmSync(home, { recursive: true })
  }
}

async function connect(parameters, root) {
  const client = new Client({ name: 'bench', version: '1' })
  const transport = new StdioClientTransport({ ...parameters, stderr: 'pipe' })
  transport.stderr.resume()
  await client.connect(transport)
  root.onClose(() => client.close())
  return client
}

const builtServer = ({ home, root }, ...flags) =>
  connect({ command: process.execPath, args: [...flags, BAIBAO, 'mcp', '--home', home] }, root)

const HEAP_PROBE =
  "data:text/javascript,process.on('SIGUSR2',()=>{gc();gc();console.error(process.memoryUsage().heapUsed)})"

/** What a server started with the probe holds after a collection. Its resident size follows the collector's moods. */
async function heldMegabytes({ transport }) {
  process.kill(transport.pid, 'SIGUSR2')
  return Number(await once(transport.stderr, 'data')) / 2 ** 20
}

/** The median of each, taken in turns so that they share whatever else the machine is doing. */
async function sideBySide(...works) {
  const samples = works.map(() => [])
  for (let round = 0; round < 10; round++) {
    for (const [index, work] of works.entries()) samples[index].push(...(await timeEach(200, work)))
  }
  return samples.map((each) => median(each.slice(400)))
}

const added = (name, [ours, theirs], baseline, atMost?) => ({
  ...{ name, value: ours - theirs, unit: 'ms', atMost },
  baseline: `${baseline} ${theirs.toFixed(3)} ms`,
})

const calls = (catalog) =>
  inHome({ mcp: serviceOf() }, { 'mine.js': echoSource('mine') }, async ({ root, home }) => {
    const tools = (await startHost(root, home, catalog)).accounts.find().use(pipeline)
    const bare = await connect(program(), root)
    const message = '你好'
    const through = (name) => async () => {
      const { ok, text } = await tools.call(name, { message }, { via: 'cli', role: 'owner' })
      if (!ok) throw new Error(text)
    }
    const direct = () => bare.callTool({ name: 'echo', arguments: { message } })
    return [
      added('Added per warm custom call', await sideBySide(through('mine'), through('echo')), 'built-in echo', 0.3),
      added('Added per external call', await sideBySide(through('mcp__notes__echo'), direct), 'bare client', 1),
    ]
  })

async function requestTokens(catalog, bulk) {
  const model = await startModelServer()
  const config = { mcp: serviceOf(bulk), models: model.settings(), groups: { [GROUP]: {} }, chat: { burst_ms: 0 } }
  return inHome(config, {}, async ({ root, home, sim }) => {
    root.onClose(model.close)
    const account = (await startHost(root, home, catalog)).accounts.find()
    await root.use(registry).gather()
    if (bulk > 0 && !root.use(registry).find(`mcp__notes__record_${bulk - 1}`)) throw new Error('tools are missing')
    while (sim.connections === 0) await sleep(10)
    for (const text of REQUESTS) {
      sim.say({ groupId: GROUP, userId: OWNER, message: [atSegment(sim.selfId), textSegment(text)] })
      await new Promise((resolve) => account.use(turnTraces).on(resolve))
    }
    return model.requests.map(({ raw }) => tokens(raw))
  })
}

const reloads = () =>
  inHome({}, { 'mine.js': echoSource('mine') }, async (place) => {
    const client = await builtServer(place, '--expose-gc', '--import', HEAP_PROBE)
    const reload = (file, source) => async (index) => {
      const [name] = file.split('.')
      const mark = `${index} ${Math.random()}`
      place.save(file, source(name, `'${mark}'`))
      while ((await client.callTool({ name, arguments: { message: '' } })).content[0].text !== mark) await sleep(10)
    }
    await timeEach(20, reload('mine.js', echoSource))
    const before = await heldMegabytes(client)
    const plain = await timeEach(RELOADS, reload('mine.js', echoSource))
    const growth = (await heldMegabytes(client)) - before
    const typed = await timeEach(10, reload('typed.ts', typedSource))
    return [
      { name: 'Saved .js file live, median', value: median(plain), unit: 'ms', atMost: 300 },
      { name: 'Saved .ts file live, median', value: median(typed), unit: 'ms', atMost: 300 },
      {
        name: `Heap growth over ${RELOADS} reloads`,
        value: growth,
        unit: 'MB',
        baseline: `${before.toFixed(0)} MB before`,
        atMost: 2,
      },
    ]
  })

function startUp(fileCount) {
  const files = Object.fromEntries(Array.from({ length: fileCount }, (_, at) => [`t${at}.js`, echoSource(`t${at}`)]))
  return inHome({}, files, async (place) => median(await timeEach(5, () => builtServer(place))))
}

export default async function extensions() {
  const catalog = await scanCatalog()
  const [few, many] = [await requestTokens(catalog, 10), await requestTokens(catalog, 1000)]
  const [bare, loaded] = [await startUp(0), await startUp(50)]
  return [
    ...(await calls(catalog)),
    ...REQUESTS.map((text, at) => ({
      name: `Chat request with 1,000 external tools: ${text}`,
      value: many[at],
      unit: 'tokens',
      baseline: `${few[at]} with 10`,
      atMost: Math.floor(few[at] * 1.01),
    })),
    ...(await reloads()),
    {
      name: 'Start-up added by 50 tool files',
      value: loaded - bare,
      unit: 'ms',
      baseline: `${bare.toFixed(0)} ms with none`,
    },
  ]
}
