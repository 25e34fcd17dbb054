import { expect, test } from 'vitest'
import { stringify } from 'yaml'
import { catalog } from '../../../test/support/catalog.ts'
import { baibao, spawnBaibao, spawnHost, stdioClient } from '../../../test/support/cli.ts'
import { ownersReminder } from '../../../test/support/reminders.ts'
import { testSimulator } from '../../../test/support/simulator.ts'
import { temporaryFolder } from '../../../test/support/temporary.ts'
import { openStandalone } from '../../host/home.ts'
import { jobs } from './jobs.ts'

const homeWith = (connection) =>
  temporaryFolder({
    'config.yaml': stringify({
      owners: [20001],
      onebot: [connection],
      panel: { port: 0 },
      sending: { chat_interval_ms: 0, account_interval_ms: 0 },
    }),
  })

test('with no host a command still stores a reminder, which arrives late; MCP does not offer to', async () => {
  const sim = await testSimulator()
  const home = homeWith({ http_url: sim.httpUrl, access_token: sim.token })
  const json = JSON.stringify({ time: '0.01秒后', message: '喝水' })
  const [{ stdout }, client] = await Promise.all([
    baibao(['call', 'set_reminder', '--json', json], { home }),
    stdioClient(['--tools', 'reminder'], { home }),
  ])
  expect(JSON.parse(stdout).result.note).toContain('启动后')
  expect(await client.names()).toEqual(['cancel_reminder', 'list_reminders'])
  await spawnHost(home)
  await expect.poll(() => sim.sent.map(({ text }) => text)).toEqual([expect.stringMatching(/喝水\n迟到/)])
})

test('1,000 reminders survive repeated kill -9: none is lost, and only a send in flight is repeated', async () => {
  const sim = await testSimulator()
  const home = homeWith({ ws_url: sim.wsUrl, access_token: sim.token })
  const { root, account } = await openStandalone(home, catalog)
  for (let index = 0; index < 1000; index++) {
    const chat = { type: 'group', id: 300001 + (index % 3) }
    account.use(jobs).add({ ...ownersReminder(`#${index}`, Date.now()), chat })
  }
  await root.close()

  const heard = []
  const killAt = [1, 250, 500, 750]
  let host
  sim.onSent.on(({ text }) => {
    heard.push(/#\d+/.exec(text)[0])
    if (killAt.includes(heard.length)) host.child.kill('SIGKILL')
  })
  for (const _ of killAt) {
    host = spawnBaibao(['start'], { home })
    await host.exited
  }
  host = await spawnHost(home)
  const pending = async () => JSON.parse((await baibao(['call', 'list_reminders'], { home })).stdout).result.total
  await expect.poll(() => new Set(heard).size, { timeout: 40_000 }).toBe(1000)
  await expect.poll(pending).toBe(0)
  expect(heard.length).toBeLessThanOrEqual(1000 + killAt.length)
})
