import { expect, test } from 'vitest'
import { stringify } from 'yaml'
import { auditTables } from '../../src/audit/audit-log.ts'
import { configFile } from '../../src/core/config-file.ts'
import { testHost } from '../support/app.ts'
import { httpClient, spawnHost, stdioClient } from '../support/cli.ts'
import { testSimulator } from '../support/simulator.ts'
import { temporaryFolder } from '../support/temporary.ts'

const GROUP = 300001
const TOKEN = 'desktop-token'
const cursorIn = (text) => /\ncursor: (\S+)$/.exec(text)[1]

/** Starts a wait, and resolves once the server has shown by its progress that it is waiting. */
async function waitOn(client, args, signal?) {
  let result: unknown
  await new Promise((onprogress, reject) => {
    const call = { name: 'get_new_messages', arguments: { wait_seconds: 60, ...args } }
    result = client.callTool(call, { onprogress, signal }).then(({ content }) => content[0].text)
    result.then(reject, reject)
  })
  return { result }
}

test('a wait sends progress, and ends with a message, a cancellation or its token, by every way in', async () => {
  const mcp_tokens = [TOKEN, 'leaving-token'].map((token) => ({ name: token, token, groups: [GROUP] }))
  const { sim, url, home, root, account } = await testHost({ config: { groups: { [GROUP]: {} }, mcp_tokens } })
  const [leaving, ...clients] = await Promise.all([
    httpClient(url, 'leaving-token'),
    httpClient(url, TOKEN),
    httpClient(url, TOKEN, { versionNegotiation: { mode: { pin: '2026-07-28' } } }),
    stdioClient([], { home }),
  ])
  for (const client of clients) expect(client.getInstructions()).toContain('wait_seconds')
  const cursor = cursorIn(await leaving.text('get_new_messages'))
  const cancelling = new AbortController()
  const [waits, , revoked] = await Promise.all([
    Promise.all(clients.map((client) => waitOn(client, { cursor }))),
    Promise.all(clients.map((client) => waitOn(client, { cursor }, cancelling.signal))),
    waitOn(leaving, { cursor }),
  ])

  cancelling.abort()
  const ended = () => account.use(auditTables).all(`SELECT 1 FROM audit WHERE outcome = 'timeout'`)
  await expect.poll(ended).toHaveLength(clients.length)
  root.use(configFile).save([{ path: ['mcp_tokens'], value: mcp_tokens.slice(0, 1) }])
  sim.say({ userId: 20003, groupId: GROUP, message: '到了' })
  for (const { result } of waits) expect(await result).toMatch(/^【群 300001】\n.*\n.*到了\ncursor: \S+$/)
  expect(await revoked.result).toMatch(/^\[失败:denied\]/)
})

test('without a host, two servers listen for themselves, answer nobody, and give way to a host', async () => {
  const sim = await testSimulator()
  const config = { ...sim.config, groups: { [GROUP]: {} }, panel: { port: 0 } }
  const home = temporaryFolder({ 'config.yaml': stringify(config) })
  const say = (message) => sim.say({ userId: 20003, groupId: GROUP, message })
  let all = ''
  const read = async (client, wait_seconds = 20) => {
    const text = await client.text('get_new_messages', { cursor, wait_seconds })
    cursor = cursorIn(text)
    all += text
  }

  const first = await stdioClient([], { home })
  let cursor = cursorIn(await first.text('get_new_messages'))
  await first.close()
  say('消息一')
  const [second, third] = await Promise.all([stdioClient([], { home }), stdioClient([], { home })])
  await read(second, 0)
  await read(third, 0)
  say('#帮助')
  await read(second)
  say('消息二')
  await read(third)
  expect(sim.sent).toEqual([])

  const host = await spawnHost(home)
  await expect.poll(() => sim.connections).toBe(1)
  say('消息三')
  await read(second)
  host.child.kill('SIGKILL')
  await host.exited
  say('消息四')
  await read(third)
  await read(second, 0)
  expect(all.match(/消息[一二三四]/g)).toEqual(['消息一', '消息二', '消息三', '消息四'])
})
