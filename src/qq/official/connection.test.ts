import { createServer } from 'node:http'
import { expect, onTestFinished, test, vi } from 'vitest'
import { testApp, testHost } from '../../../test/support/app.ts'
import { testChat } from '../../../test/support/chat.ts'
import { socksProxy, stubInternet } from '../../../test/support/internet.ts'
import { testSimulator } from '../../../test/support/simulator.ts'
import { configuration } from '../../core/config.ts'
import { configFile } from '../../core/config-file.ts'
import { shortIdOf } from '../../core/open-id.ts'
import { closeServer, listen } from '../../core/server.ts'
import { coreSettings } from '../../core/settings.ts'
import { bindingRoutes } from '../../features/binding/routes.ts'
import { openAccount } from '../../host/account.ts'
import { policySettings } from '../../runtime/settings.ts'
import { database } from '../../store/database.ts'
import { qqAccount } from '../account.ts'
import { testConnection } from '../introduction.ts'
import { messageIds } from '../message-ids.ts'
import { configuredConnections } from '../protocols.ts'
import { QQ } from '../qq.ts'
import { plainText } from '../segments.ts'
import { officialConnection } from './protocol.ts'
import { tokenUrlOf } from './settings.ts'

const until = (condition) => expect.poll(condition, { interval: 5, timeout: 5000 }).toBeTruthy()

function heardBy(account) {
  const heard = []
  account.use(qqAccount).events.on('message', ({ segments }) => heard.push(plainText(segments)))
  return heard
}

test('the gateway resumes or identifies as each close code asks, and loses nothing', async () => {
  const { sim, account } = await testHost({ qq: 'qq_official', switches: { intents: 1 << 25 } })
  const client = account.use(qqAccount)
  const heard = heardBy(account)
  await until(() => client.online)
  expect(sim.gateway.greetings.splice(0)).toHaveLength(4)
  for (const [code, greeting] of [
    [4009, 'resume'],
    [4004, 'resume'],
    [4902, 'identify'],
  ]) {
    sim.gateway.closeWith(code)
    sim.say({ userId: 20003, message: String(code) })
    await until(() => sim.connections > 0)
    expect(sim.gateway.greetings.splice(0)).toEqual([greeting])
  }
  expect([heard, client.online, sim.received('GET /gateway').length]).toEqual([['4009', '4004'], true, 1])
  sim.gateway.closeWith(4915)
  await until(() => client.problem?.includes('封禁'))
})

test('a gateway that stops answering heartbeats, and has forgotten the session, is replaced', async () => {
  const { sim } = await testHost({ qq: 'qq_official', heartbeatMs: 100 })
  sim.gateway.acknowledgesHeartbeats = false
  sim.gateway.forgetSessions()
  await until(() => sim.gateway.greetings.length >= 3)
  expect(sim.gateway.greetings.slice(0, 3)).toEqual(['identify', 'resume', 'identify'])
})

test('the gateway is reached through the proxy, and asks for less when it is refused without a reason', async () => {
  const sim = await testSimulator({ qq: 'qq_official', switches: { intents: (1 << 25) | (1 << 26) } })
  sim.gateway.namesRefusedIntents = false
  sim.platform.origin = 'http://gateway.test'
  const proxy = await socksProxy({ port: Number(new URL(sim.httpUrl).port) })
  vi.stubEnv('http_proxy', `socks5://127.0.0.1:${proxy.port}`)
  onTestFinished(() => void vi.unstubAllEnvs())
  const { root } = await testApp({ qq: 'qq_official', config: sim.config })
  const routes = { [`127.0.0.1:${proxy.port}`]: proxy, [new URL(sim.httpUrl).host]: new URL(sim.httpUrl) }
  stubInternet(root, { routes })
  const client = openAccount(root, { connection: sim.connection }).use(qqAccount)
  await client.listen()
  await until(() => client.online)
  expect(proxy.targets.map(String)).toEqual(Array(3).fill(expect.stringContaining('gateway.test')))
})

test('without a host: calls renew a refused token, never repeat what may have gone, and name a wrong secret', async () => {
  const { sim, root, run, text } = await testApp({ qq: 'qq_official', switches: { proactive: true } })
  const message = { group_id: sim.writtenId(300001).toLowerCase(), message: '你好' }
  await run('send_group_message', message)
  sim.platform.revokeTokens()
  await run('send_group_message', message)
  sim.inject({ action: 'POST messages', fault: { type: 'drop' } })
  expect(await text('send_group_message', message)).toContain('结果未知')
  expect([sim.sent.length, sim.received('POST token').length]).toEqual([3, 2])
  sim.switches.proactive = false
  expect(await text('send_group_message', message)).toContain('主动消息')

  expect(await testConnection(root, sim.connection)).toContain('测试机器人')
  const wrong = officialConnection({ ...sim.config.qq_official[0], app_secret: 'wrong' })
  await expect(testConnection(root, wrong)).rejects.toThrow('AppID 或 AppSecret 不对')
})

test('members and their roles outlast a restart, and a duplicate is still known', async () => {
  const { sim, account, accounts, root } = await testHost({ qq: 'qq_official', switches: { hears: 'all' } })
  const author = { id: sim.writtenId(20002), username: '管理乙', member_role: 'admin' }
  const event = (id) => ({
    t: 'GROUP_MESSAGE_CREATE',
    d: { id, content: id, group_openid: sim.writtenId(300001), author },
  })
  const before = heardBy(account)
  sim.emit(event('first'))
  await until(() => before.length > 0)
  root.use(configFile).save([{ path: ['qq_official', 0, 'token_url'], value: sim.httpUrl }])
  await accounts.settle()
  const restarted = accounts.find()
  const after = heardBy(restarted)
  const { api } = new QQ(restarted.use(qqAccount))
  expect(await api.listMembers(sim.shownId(300001))).toMatchObject([{ nickname: '管理乙', role: 'admin' }])
  for (const id of ['first', 'second']) sim.emit(event(id))
  await until(() => after.length > 0)
  expect(after).toEqual(['second'])

  // Ids are never given twice, and what QQ can no longer be asked about is dropped.
  const db = restarted.use(database)
  db.run(`UPDATE official_messages SET time = 0 WHERE wire_id = 'first'`)
  for (let count = 0; count < 250; count++) sim.emit(event(`later ${count}`))
  await until(() => after.length > 250)
  const kept = db.all('SELECT id, wire_id FROM official_messages')
  expect([kept.length, kept[0].wire_id]).toEqual([251, 'second'])
  expect(restarted.use(messageIds).idOf(1, 'milky:friend:2:3:')).toBeGreaterThan(kept.at(-1).id)
})

test('the webhook takes only signed events, and signs nothing that could be one', async () => {
  const spare = createServer()
  const port = await listen(spare, '127.0.0.1', 0, '')
  await closeServer(spare)
  const sim = await testSimulator({ qq: 'qq_official', token: 'DG5g3B4j9X2KOErG' })
  const qq_official = [{ ...sim.config.qq_official[0], listen: `127.0.0.1:${port}` }]
  const { account } = await testHost({ qq: 'qq_official', config: { qq_official } })
  const [heard, url] = [heardBy(account), `http://127.0.0.1:${port}/qq`]
  const post = (frame) => fetch(url, { method: 'POST', body: JSON.stringify(frame) })
  // The example in Tencent's documents.
  const validated = await post({ op: 13, d: { plain_token: 'Arq0D5A61EgUu4OxUvOp', event_ts: '1725442341' } })
  expect((await validated.json()).signature).toMatch(/^87befc99c42c651b3aac0278e71ada33/)

  const unsigned = {
    op: 0,
    t: 'C2C_MESSAGE_CREATE',
    d: { id: 'a', content: '假的', author: { id: sim.writtenId(20001) } },
  }
  expect((await post(unsigned)).status).toBe(401)
  expect((await post({ op: 13, d: { plain_token: JSON.stringify(unsigned), event_ts: '1' } })).status).toBe(400)
  await sim.postEventsTo(url)
  sim.say({ userId: 20003, message: '真的' })
  await until(() => heard.length > 0)
  expect([heard, account.use(qqAccount).online]).toEqual([['真的'], true])
})

test('a scanned QR code saves the bot and its first owner, and starts the account', async () => {
  const sim = await testSimulator({ qq: 'qq_official' })
  const { root, accounts } = await testHost({ config: { onebot: [], owners: [] } })
  const call = (name, input) => bindingRoutes[`POST /binding/${name}`].run(input, { root })
  const { id, svg } = await call('qr', { portal_url: sim.httpUrl, api_url: sim.httpUrl })
  expect([svg.slice(0, 4), await call('qr/poll', { id })]).toEqual(['<svg', { state: 'waiting' }])
  sim.portal.scan(20001)
  expect(await call('qr/poll', { id })).toEqual({ state: 'done', appId: '100000001', ownerId: sim.shownId(20001) })
  await accounts.settle()
  await until(() => sim.connections > 0)
  expect(await call('code', {})).toMatchObject({ lacksOwner: false })
})

test('settings take an OpenID wherever they take a number, however YAML would read it', async () => {
  const [digits, likeFloat, usual] = ['1'.repeat(32), `12E${'3'.repeat(29)}`, 'a1b2c3d4'.repeat(4)]
  const text = `owners: [${digits}, ${likeFloat}, 20001]\ngroups:\n  ${usual}:\n    grants: {${digits}: [mute_member]}\n`
  const { root } = await testApp({ files: { 'config.yaml': text } })
  root.use(configFile).save([{ path: ['groups', shortIdOf(usual), 'tools'], value: { poke_user: 'off' } }])
  const config = root.use(configuration)
  expect(config.read(coreSettings).owners).toEqual([shortIdOf(digits), shortIdOf(likeFloat), 20001])
  expect(config.readGroup(policySettings, shortIdOf(usual))).toEqual({
    grants: { [shortIdOf(digits)]: ['mute_member'] },
    tools: { poke_user: 'off' },
  })
  // Stored rows hold short ids, so this may never change.
  expect(shortIdOf(usual)).toMatchInlineSnapshot(`713343755931450`)
})

test('left-over OneBot variables add no account, and tokens come from Tencent for any of its hosts', async () => {
  const { root, sim } = await testApp({ qq: 'qq_official' })
  const protocolsWith = (environment) =>
    configuredConnections(root.use(configuration), environment).map(({ protocol }) => protocol.key)
  expect(protocolsWith({ ONEBOT_ACCESS_TOKEN: 'left-over', ONEBOT_HTTP_URL: 'none' })).toEqual(['qq_official'])
  expect(protocolsWith({ ONEBOT_HTTP_URL: sim.httpUrl })).toEqual(['qq_official'])
  expect(protocolsWith({ ONEBOT_TIMEOUT_MS: 'soon' })).toEqual(['qq_official'])
  expect(tokenUrlOf({ ...sim.config.qq_official[0], api_url: 'https://api.sgroup.qq.com' })).toBe(
    'https://api.bot.qq.com/app/getAppAccessToken',
  )
})

test('a mention that comes while the disk is full is answered once there is room', async () => {
  const { account, mention, sentTo, until, logged } = await testChat({ qq: 'qq_official' })
  const db = account.use(database)
  db.run('PRAGMA query_only = ON')
  mention(20003, '在吗')
  await until(() => logged.join().includes('QQ 的事件没能写入'))
  db.run('PRAGMA query_only = OFF')
  await until(() => sentTo(300001).length > 0)
  expect(sentTo(300001)).toEqual([expect.stringContaining('好的')])
})
