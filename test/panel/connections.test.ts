import { createServer } from 'node:http'
import { expect, onTestFinished, test } from 'vitest'
import { closeServer, listen } from '../../src/core/server.ts'
import { qqAccount } from '../../src/qq/account.ts'
import { atSegment, textSegment } from '../../src/qq/segments.ts'
import { GROUP, MEMBER, OWNER } from '../support/chat.ts'
import { freePort } from '../support/loopback.ts'
import { toolCall } from '../support/model-server.ts'
import { testSimulator } from '../support/simulator.ts'
import { testPanel } from './support.ts'

const access_token = 'reverse-token'

test('a busy port is refused by the panel, and at start stops only its own account', async () => {
  const squatter = createServer()
  const port = await listen(squatter, '127.0.0.1', 0, '')
  onTestFinished(() => closeServer(squatter))
  const [busy, free] = [`127.0.0.1:${port}`, `127.0.0.1:${await freePort()}`]
  const webhook = { ...(await testSimulator({ qq: 'qq_official' })).config.qq_official[0], listen: busy }
  const { api, ask, configText, url } = await testPanel({ config: { qq_official: [webhook] } })
  const problems = async () => (await api.get('/status')).accounts.map(({ problem }) => problem)
  expect(await problems()).toEqual([undefined, expect.stringContaining('端口已被占用')])
  expect((await ask(MEMBER, '在吗')).end).toBe('answered')

  await api.edit([['qq_official'], undefined])
  const before = configText()
  for (const [path, value, why] of [
    [['onebot', 1], { listen: busy, access_token }, '端口已被占用'],
    [['qq_official'], [webhook], '端口已被占用'],
    [['panel', 'port'], port, '端口已被占用'],
    [['panel', 'host'], '127.0.0.1:7300', '端口写在 port'],
  ])
    await expect(api.edit([path, value])).rejects.toThrow(why)
  expect(configText()).toBe(before)

  await api.edit([['panel', 'port'], Number(new URL(url).port)], [['onebot', 1], { listen: free, access_token }])
  await expect(api.edit([['onebot', 2], { listen: free, access_token: 'another' }])).rejects.toThrow('已经有一条连接')
  const peer = await testSimulator({ selfId: 10002 })
  await peer.connectReverse(`ws://${free}`, { token: 'a-wrong-token' }).catch(() => {})
  expect((await problems())[1]).toContain('令牌不对')
  await peer.connectReverse(`ws://${free}`, { token: access_token })
  await expect.poll(problems).toEqual([undefined, undefined])
})

test('one host runs an account of each kind at once, and each answers and acts on its own QQ alone', async () => {
  const milky = await testSimulator({ qq: 'milky', selfId: 10002 })
  const official = await testSimulator({ qq: 'qq_official', switches: { hears: 'all' } })
  const { sim, model, api, accounts, until } = await testPanel({
    config: {
      ...milky.config,
      ...official.config,
      owners: [OWNER, official.writtenId(OWNER)],
      groups: { [GROUP]: {}, [official.writtenId(GROUP)]: { hourly_messages: 99 } },
    },
  })
  const players = [sim, milky, official]
  await until(() => accounts.active.every((account) => account.use(qqAccount).hearsEvents))
  expect(accounts.find(official.config.qq_official[0].app_id)).toBe(accounts.active[2])
  const victims = [20003, 20004, 20005]
  model.otherwise = ({ messages }) => {
    const [, name] = /把(\S+)禁言/.exec(messages.findLast(({ role }) => role === 'user').text)
    return messages.at(-1).role === 'tool' ? `禁言了${name}` : toolCall('mute_member', { user_id: name, duration: 60 })
  }
  for (const [index, player] of players.entries()) {
    const { userId, nickname } = player.world.person(victims[index])
    player.say({ groupId: GROUP, userId, message: '刷屏' })
    player.say({
      groupId: GROUP,
      userId: OWNER,
      message: [atSegment(player.selfId), textSegment(`把${nickname}禁言一分钟`)],
    })
  }
  await until(() => players.every(({ sent }) => sent.length > 0))
  expect(players.map(({ sent }) => sent.map(({ text }) => text.trim()))).toEqual([
    ['禁言了小红'],
    ['禁言了小明'],
    ['禁言了Carol'],
  ])
  expect(players.map(({ world }) => victims.filter((id) => world.member(GROUP, id).mutedUntil > 0))).toEqual(
    victims.map((id) => [id]),
  )
  expect((await api.get('/status')).accounts.map(({ protocol }) => protocol)).toEqual([
    'onebot',
    'milky',
    'qq_official',
  ])
  expect((await api.get('/config')).values.groups[official.shownId(GROUP)]).toEqual({ hourly_messages: 99 })
})

test('the playground plays each protocol, and by default that of the first account', async () => {
  const { api, model, sim } = await testPanel({ qq: 'milky' })
  const chat = { type: 'group', id: GROUP }
  const scene = () => api.get('/playground', chat)
  expect((await scene()).protocol).toBe('milky')
  for (const protocol of ['qq_official', 'milky', 'onebot']) {
    await api.post('/playground/restart', { protocol })
    model.script(toolCall('mute_member', { user_id: '小明', duration: 60 }), '好了')
    await api.post('/playground/say', { chat, userId: OWNER, text: '把小明禁言一分钟', mentionsBot: true })
    await expect.poll(async () => (await scene()).turns).toMatchObject([{ name: '主人', outcome: 'spoke' }])
    const said = (await scene()).lines.map(({ notice, message }) => notice ?? message.text)
    expect([protocol, said.slice(-2).sort()]).toEqual([protocol, ['好了', '小明 被禁言 1 分钟']])
  }
  expect(sim.received('set_group_member_mute')).toEqual([])
})
