import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { startBuiltHost } from '../support/built-host.ts'
import { chatter } from '../support/chatter.ts'
import { openHome } from '../support/home.ts'
import { median, percentile, timeEach, tokens } from '../support/measure.ts'
import { driveStdio } from '../support/stdio-driver.ts'

const [OWNER, MEMBER, GROUP] = [20001, 20003, 300001]
const TOKEN = 'benchmark-client-token'
const WAITS = 60
const [ENTRANTS, CHATTER_BETWEEN] = [40, 24]
const BAIBAO = fileURLToPath(new URL('../../dist/baibao.js', import.meta.url))

const overStdio = (home) => driveStdio([process.execPath, BAIBAO, 'mcp', '--home', home], {})
const cursorIn = (text) => /cursor: (\S+)$/.exec(text)[1]

async function overHttp(home) {
  const { url } = JSON.parse(readFileSync(`${home}/data/host.json`, 'utf8'))
  const client = new Client({ name: 'bench', version: '1' })
  const requestInit = { headers: { authorization: `Bearer ${TOKEN}` } }
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit }))
  const call = async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text
  return { call, close: () => client.close() }
}

/** From QQ sending a message to the client holding it. */
async function wakeFigure(way, client, sim) {
  let cursor = cursorIn(await client.call('get_new_messages', {}))
  const samples = []
  for (let round = 0; round < WAITS; round++) {
    const waiting = client.call('get_new_messages', { cursor, wait_seconds: 10 })
    await sleep(40)
    const sent = performance.now()
    sim.say({ userId: MEMBER, groupId: GROUP, message: `第 ${round} 条` })
    cursor = cursorIn(await waiting)
    samples.push(performance.now() - sent)
  }
  await client.close()
  const baseline = `median ${median(samples).toFixed(1)} ms`
  return { name: `A wait ends, p95: ${way}`, value: percentile(samples, 0.95), unit: 'ms', baseline, atMost: 50 }
}

async function tallyFigures(client, sim) {
  const { sentence } = chatter(19)
  let cursor = cursorIn(await client.call('get_new_messages'))
  await client.call('open_sign_up', { group_id: GROUP, title: '周六爬山' })
  for (let index = 0; index < ENTRANTS; index++) {
    const { userId } = sim.world.addMember(GROUP, { userId: 50_000 + index, nickname: `群友${index}` })
    sim.say({ userId, groupId: GROUP, message: ['我也报名', '报名', '报名 2人', '算我一个'][index % 4] })
    for (let count = 0; count < CHATTER_BETWEEN; count++)
      sim.say({ userId: MEMBER, groupId: GROUP, message: sentence() })
  }
  await client.call('get_status')
  let read = 0
  for (let page = '还有更多'; page.includes('还有更多'); cursor = cursorIn(page)) {
    page = await client.call('get_new_messages', { cursor })
    read += tokens(page)
  }
  const tally = () => client.call('get_tally', { group_id: GROUP })
  const counted = (await tally()).match(/^\d+\. /gm).length
  const name = `Tally of ${ENTRANTS * (CHATTER_BETWEEN + 1)} messages, with ${counted} of ${ENTRANTS} entries counted`
  const figures = [
    { name, value: tokens(await tally()), unit: 'tokens', baseline: `reading them: ${read}` },
    { name: 'Its time', value: median(await timeEach(20, tally)), unit: 'ms' },
  ]
  await client.close()
  return figures
}

export default async function inbox() {
  const configure = (settings) => ({ ...settings, mcp_tokens: [{ name: 'bench', token: TOKEN, role: 'admin' }] })
  const options = { owner: OWNER, groups: [GROUP], configure }
  const alone = await openHome(options)
  const figures = [await wakeFigure('stdio alone', await overStdio(alone.home), alone.sim)]
  await alone.close()

  const { sim, home, stop } = await startBuiltHost(options)
  figures.push(
    await wakeFigure('stdio through a host', await overStdio(home), sim),
    await wakeFigure('HTTP', await overHttp(home), sim),
    ...(await tallyFigures(await overStdio(home), sim)),
  )
  await stop()
  return figures
}
