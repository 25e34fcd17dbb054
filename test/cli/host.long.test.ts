import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parse, stringify } from 'yaml'
import { readHostAddress } from '../../src/host/address.ts'
import { qqAccount } from '../../src/qq/account.ts'
import { testHost } from '../support/app.ts'
import { baibao, spawnHost, stdioClient } from '../support/cli.ts'
import { freePort } from '../support/loopback.ts'
import { testSimulator } from '../support/simulator.ts'
import { temporaryFolder } from '../support/temporary.ts'

const homeWith = (config) => temporaryFolder({ 'config.yaml': stringify({ panel: { port: 0 }, ...config }) })

test('with no connection it runs on the simulator, says so, and serves the other commands', async () => {
  const home = homeWith({})
  const host = await spawnHost(home)
  const { panel } = parse(readFileSync(join(home, 'config.yaml'), 'utf8'))
  expect(host.stdout).toMatch(/模拟器[\s\S]*mcpServers/)
  expect(panel.token).toHaveLength(32)

  const client = await stdioClient([], { home })
  expect(await client.text('mute_member', { group_id: 300001, user_id: '小明' })).not.toMatch(/失败/)
  writeFileSync(
    join(home, 'data/tools/me.js'),
    "export default { name: 'me', run: (_, ctx) => ctx.call('get_login_info') }",
  )
  expect((await baibao(['call', 'me'], { home })).stdout).toContain('测试机器人')
  const copy = temporaryFolder({ 'data/host.json': readFileSync(join(home, 'data/host.json')) })
  expect([home, copy].map((each) => readHostAddress(each)?.url)).toEqual([host.url, undefined])
  expect(await baibao(['start'], { home })).toMatchObject({ code: 1, stderr: expect.stringContaining('已经有一个') })
  expect(existsSync(join(home, 'data/simulator/baibao.db'))).toBe(true)

  host.child.kill('SIGTERM')
  // Windows has no signal to send: the process is simply ended.
  expect(await host.exited).toBe(process.platform === 'win32' ? null : 0)
  expect(host.stdout + host.stderr).not.toContain(panel.token)
  expect(await client.text('get_login_info')).toMatch(/^\[失败:connect\] baibao start 已经停止/)
})

test('commands reach a reverse socket through the host, and a killed host leaves nothing in the way', async () => {
  const listen = `127.0.0.1:${await freePort()}`
  const home = homeWith({ onebot: [{ listen, access_token: 'reverse-token' }] })
  const host = await spawnHost(home)
  await (await testSimulator({ selfId: 10077 })).connectReverse(`ws://${listen}`, { token: 'reverse-token' })
  expect((await baibao(['call', 'get_login_info'], { home })).stdout).toContain('10077')
  expect(await baibao(['doctor'], { home })).toMatchObject({ code: 0 })

  host.child.kill('SIGKILL')
  await host.exited
  expect((await baibao(['call', 'get_login_info'], { home })).stdout).toMatch(/"connect".*baibao start/)
  expect((await spawnHost(home)).stdout).toContain('已启动')
})

test('accounts follow the file, and a bad edit leaves the last good config running', async () => {
  const { home, accounts, account, logged } = await testHost()
  const path = join(home, 'config.yaml')
  const config = parse(readFileSync(path, 'utf8'))
  const selfIds = () => accounts.active.map((scope) => scope.use(qqAccount).knownSelfId)

  const second = await testSimulator({ selfId: 10002 })
  config.onebot.push({ ws_url: second.wsUrl, access_token: second.token })
  writeFileSync(path, stringify(config))
  await expect.poll(selfIds).toEqual([10001, 10002])
  expect(accounts.find()).toBe(account)

  writeFileSync(path, 'onebot: 不对')
  await expect.poll(() => logged.join()).toContain('仍按之前的配置运行')
  expect(selfIds()).toEqual([10001, 10002])

  writeFileSync(path, stringify({ ...config, onebot: config.onebot.slice(0, 1) }))
  await expect.poll(() => second.connections).toBe(0)
  expect(logged.join()).not.toContain('账号离线')
})
