import { expect, test } from 'vitest'
import { testApp } from '../../../test/support/app.ts'
import { GROUP, MANAGER, MEMBER, OTHER, OTHER_GROUP, testChat } from '../../../test/support/chat.ts'
import { loopbackServer } from '../../../test/support/loopback.ts'
import { toolCall } from '../../../test/support/model-server.ts'
import { failureOf } from '../../../test/support/onebot.ts'
import { listeningHost, PIXEL } from '../../../test/support/qq.ts'
import { recordedEvents } from '../../../test/support/recordings.ts'
import { testSimulator } from '../../../test/support/simulator.ts'
import { Scope } from '../../core/scope.ts'
import { openAccount } from '../../host/account.ts'
import { database } from '../../store/database.ts'
import { qqAccount } from '../account.ts'
import { groupChat, privateChat } from '../chat.ts'
import { describeSegments } from '../describe.ts'
import { testConnection } from '../introduction.ts'
import { QQ } from '../qq.ts'
import { nodeSegment, replySegment, textSegment } from '../segments.ts'
import { milkyConnection } from './protocol.ts'

async function milkyHost(dialect = 'llbot', options = {}) {
  const host = await listeningHost({ qq: 'milky', dialect, ...options })
  const account = host.account.use(qqAccount)
  const events = []
  for (const name of ['message', 'notice', 'request']) account.events.on(name, (event) => events.push(event))
  return { ...host, client: account, qq: new QQ(account), events }
}

test('a mention is answered and acted on once, though its event comes twice and the bot hears its own words', async () => {
  const { sim, ask, sentTo, heard, traces } = await testChat({ qq: 'milky', dialect: 'yogurt' })
  const emit = sim.emit.bind(sim)
  sim.emit = (event) => [event, event].forEach(emit)
  const mute = toolCall('call_tool', { name: 'mute_member', arguments: { user_id: OTHER, duration: 600 } })
  await ask(MANAGER, '把小明禁言十分钟', [mute, '好了'])
  await heard()
  expect(sim.received('set_group_member_mute')).toEqual([{ group_id: GROUP, user_id: OTHER, duration: 600 }])
  expect([sentTo(GROUP), traces.length]).toEqual([['好了'], 1])
})

test('a mention that needs a new id while the disk is full is answered once there is room', async () => {
  const { account, mention, sentTo, until, logged } = await testChat({ qq: 'milky' })
  account.use(database).run('PRAGMA query_only = ON')
  mention(MEMBER, '在吗')
  await until(() => logged.join().includes('QQ 的事件没能写入'))
  account.use(database).run('PRAGMA query_only = OFF')
  await until(() => sentTo(GROUP).length > 0)
  expect(sentTo(GROUP)).toEqual([expect.stringContaining('好的')])
})

test('LLBot’s recorded events are read, and what is unknown or broken among them harms nothing', async () => {
  const { sim, heard, events, client, text } = await milkyHost()
  const lines = recordedEvents('llbot-milky')
  const first = lines[0].event
  const variant = (data) => ({ ...first, data: { ...first.data, ...data } })
  for (const odd of [null, [], { event_type: 'new_in_1_4', data: { group_id: GROUP } }, { ...first, data: null }])
    sim.emit(odd)
  sim.emit(variant({ message_scene: 'guild' }))
  sim.emit(variant({ message_seq: 99, segments: [{ type: 'hologram' }, null, { type: 'text', data: { text: '看' } }] }))
  for (const { event } of lines) sim.emit(event)
  await heard()
  expect(describeSegments(events.shift().segments)).toBe('[暂不支持的内容]看')
  const read = Object.fromEntries(events.map((event, index) => [lines[index].name.slice(6), event]))
  const mention = read['message.group_mention']
  expect(events).toHaveLength(lines.length - 1)
  expect(new Set(events.flatMap(({ id }) => id ?? [])).size).toBe(12)
  expect(read).toMatchObject({
    'message.reply': {
      sender: { userId: 20002, nickname: '值班乙', role: 'admin' },
      segments: [replySegment(mention.id), {}],
    },
    'message.media': {
      segments: [{ data: { file: 'image-resource', sub_type: 1 } }, { data: { id: '14' } }, { data: { qq: 'all' } }],
    },
    'message.friend': { chat: privateChat(20003), isTemporary: false, sender: { nickname: '小红' } },
    'message.temp': { chat: privateChat(20005), isTemporary: true },
    'message.unknown_member': { sender: { userId: 20012, role: 'member' } },
    'recall.group': { kind: 'recall', messageId: read['message.media'].id, userId: 20004, operatorId: 20002 },
    'recall.friend': { kind: 'recall', messageId: read['message.friend'].id },
    'request.join': { kind: 'join', userId: 20009, flag: 'join:300001:1798000000000001' },
    'request.invited_join': { kind: 'join', userId: 20010 },
    'request.invitation': { kind: 'invite', groupId: 300009, userId: 20003 },
    'request.friend': { kind: 'friend', flag: 'friend:u_20009' },
    mute: { kind: 'mute', userId: 20004, seconds: 600 },
    'decrease.leave': { isKicked: false },
    'decrease.kick': { isKicked: true },
    reaction: { messageId: mention.id, emojiId: '128077', userId: 20002 },
    essence: { messageId: mention.id, isAdded: true },
    'nudge.friend': { kind: 'poke', chat: privateChat(20003), userId: 20003, targetId: 10001 },
    disband: { kind: 'leave', chat: groupChat(300008), userId: 10001 },
  })
  expect(client.problem).toMatch(/已掉线.*logged in elsewhere/)
  expect(await text('recall_chat', { group_id: GROUP, query: '在的' })).toContain('在的')
})

test('an id names one message, in every process, and never its twin in another chat', async () => {
  const { sim, said, root, qq, heard, events } = await milkyHost()
  const here = await said('甲', { groupId: 300003 })
  sim.say({ userId: MEMBER, message: '乙' })
  await heard()
  const there = events.at(-1)
  expect(here.sequence).toBe(there.sequence)

  const other = openAccount(root, { connection: sim.connection, writeAudit() {} })
  const { api } = new QQ(other.use(qqAccount))
  expect(await api.getMessage(here.id)).toMatchObject({ chat: groupChat(300003), segments: [textSegment('甲')] })
  expect(await api.getMessage(there.id)).toMatchObject({ chat: privateChat(MEMBER), segments: [textSegment('乙')] })
  for (const id of [here.sequence, -5, there.id * 1000, Math.floor(here.id / 1000)])
    expect((await failureOf(api.recallMessage(id))).class).toBe('missing')
  expect(sim.requests.filter(({ action }) => action.startsWith('recall'))).toEqual([])

  const quoting = (id) => qq.send(groupChat(300003), [replySegment(id), textSegment('引用')])
  const sent = [await quoting(here.id), await quoting(there.id)]
  expect(sim.received('send_group_message').map(({ message }) => message.length)).toEqual([2, 1])
  const { messages } = await api.fetchHistory(groupChat(300003), { count: 5 })
  expect(messages.map(({ id }) => id)).toEqual([here.id, ...sent])

  // On Lagrange a friend's number is their client's counter, which comes round again.
  const data = { message_scene: 'friend', peer_id: MEMBER, message_seq: there.sequence, sender_id: MEMBER, time: 5 }
  sim.emit({ event_type: 'message_receive', self_id: 10001, data: { ...data, segments: [textSegment('丙')] } })
  await heard()
  expect(events.at(-1).segments).toEqual([textSegment('丙')])
  expect(events.at(-1).id).not.toBe(there.id)
  expect((await failureOf(api.getMessage(there.id))).class).toBe('missing')

  const toStranger = await qq.send(privateChat(OTHER), [textSegment('临时')])
  expect((await api.getMessage(toStranger)).segments).toEqual([textSegment('临时')])
})

test.each(['llbot', 'napuketto', 'lagrange', 'yogurt'])(
  '%s: history pages past recalls, each message once',
  async (dialect) => {
    const { sim, text } = await testApp({ qq: 'milky', dialect })
    const ids = Array.from({ length: 100 }, (_, index) =>
      sim.say({ groupId: 300003, userId: 20001, message: `第${index}句` }),
    )
    for (const id of ids.splice(10, 70)) sim.recall(id)
    const listed = await text('get_chat_history', { group_id: 300003, count: 100 })
    const numbers = listed.match(/(?<=第)\d+/g).map(Number)
    expect(numbers).toEqual([...Array(100).keys()].filter((number) => number < 10 || number >= 80))
  },
)

test.each(['llbot', 'lagrange', 'yogurt'])('%s: a recall counts once the message is gone', async (dialect) => {
  const { sim, said, qq } = await milkyHost(dialect)
  const [stays, goes] = [await said('撤不掉', { groupId: OTHER_GROUP }), await said('撤得掉')]
  // As for a process that hears no events.
  sim.emit = () => {}
  await qq.api.recallMessage(goes.id)
  expect((await failureOf(qq.api.recallMessage(stays.id))).message).toContain('没有生效')
})

test('LLBot’s blind `ok` is no success', async () => {
  const { sim, said, qq } = await milkyHost()
  const mine = await said('撤得掉')
  await qq.api.recallMessage(mine.id)
  expect((await failureOf(qq.api.recallMessage(mine.id))).class).toBe('missing')

  const withImage = (file) => qq.send(groupChat(GROUP), [textSegment('看图'), { type: 'image', data: { file } }])
  await withImage(PIXEL)
  expect((await failureOf(withImage('base64://AAAA'))).message).toMatch(/已发出.*漏掉/)
  expect((await failureOf(withImage('file:///etc/passwd'))).kind).toBe('denied')
  expect((await failureOf(qq.api.answerFriendRequest('filtered-friend:u_1', false))).kind).toBe('unsupported')
  expect(sim.sent).toHaveLength(2)
})

test('Lagrange’s kick is judged by the member list, and its HTTP 500 leaves a write unknown', async () => {
  const { sim, qq } = await milkyHost('lagrange')
  await qq.api.kick(GROUP, OTHER)
  expect((await failureOf(qq.api.kick(OTHER_GROUP, OTHER))).message).toContain('没有生效')
  await qq.send(groupChat(GROUP), [{ type: 'face', data: { id: 14 } }])
  expect(sim.sent[0].text).toBe('[表情 微笑]')
  expect((await failureOf(qq.api.setAvatar('nowhere'))).outcomeUnknown).toBe(true)
  expect((await failureOf(qq.api.getCookies())).kind).toBe('unsupported')
})

test('on Napuketto a card is checked, and no forward shows its pieces', async () => {
  const { sim, qq, ask } = await testChat({ qq: 'milky', dialect: 'napuketto' }).then((host) => ({
    ...host,
    qq: new QQ(host.account.use(qqAccount)),
  }))
  await qq.api.setCard(GROUP, OTHER, '新名片')
  expect((await failureOf(qq.api.setCard(OTHER_GROUP, OTHER, '新名片'))).message).toContain('没有生效')
  const node = nodeSegment({ userId: 10000, name: '甲' }, [textSegment('一')])
  expect((await failureOf(qq.sendForward(groupChat(GROUP), [node]))).kind).toBe('unsupported')
  await ask(MEMBER, '讲个长的', ['很长的一句话。\n'.repeat(200)])
  expect(
    sim.sent
      .map(({ text }) => text)
      .join('')
      .match(/很长/g),
  ).toHaveLength(200)
  expect(JSON.stringify(sim.requests)).not.toContain('"forward"')
})

test('each kind of request is answered by its own API', async () => {
  const { sim, run, heard } = await milkyHost()
  sim.requestJoin({ groupId: GROUP, userId: 20008 })
  sim.request({ type: 'add', groupId: GROUP, userId: 20010, inviterId: MEMBER })
  const invitation = sim.request({ type: 'invite', groupId: 300009, userId: MEMBER })
  sim.requestFriend({ userId: 20009 })
  await heard()
  expect((await run('get_group_system_msg')).items.map(({ type }) => type).sort()).toEqual([
    'friend',
    'invite',
    'join',
    'join',
  ])
  await run('set_group_add_request', { user_id: 20008, approve: false, reason: '满了' })
  await run('set_group_add_request', { user_id: 20010 })
  await run('set_group_add_request', { flag: invitation })
  await run('set_friend_add_request', { user_id: 20009 })
  const { world } = sim
  expect(
    [world.member(GROUP, 20008), world.member(GROUP, 20010), world.group(300009), world.friends.get(20009)].map(
      Boolean,
    ),
  ).toEqual([false, true, true, true])
  expect(world.requests.values()).toEqual([])
})

test('a connection test names the real cause', async () => {
  const { sim, root } = await testApp({ qq: 'milky' })
  const onebot = await testSimulator({ dialect: 'napcat' })
  const attempt = (url, access_token = sim.token) =>
    testConnection(root, milkyConnection({ url, access_token })).catch(String)
  expect(await attempt(`${sim.httpUrl}/`)).toBe('LLBot 8.1.7，账号 测试机器人（10001）')
  expect(await attempt(`${sim.httpUrl.replace('http', 'ws')}/event?access_token=${sim.token}`, '')).toContain('LLBot')
  expect(await attempt(sim.httpUrl, 'not-the-token')).toMatch(/失败:auth.*不认这个令牌/)
  expect(await attempt(`${sim.httpUrl}/api`)).toMatch(/失败:address.*不是 Milky 接口/)
  expect(await attempt(onebot.httpUrl)).toMatch(/失败:address.*不是 Milky 接口/)
  sim.setOnline(false)
  expect(await attempt(sim.httpUrl)).toContain('未登录')
})

test('a call that is answered while the socket still connects reports no outage', async () => {
  const { root } = await testApp()
  const data = { uin: 10001, nickname: '测试机器人' }
  const { server, url } = await loopbackServer((_request, response) =>
    response.end(JSON.stringify({ status: 'ok', retcode: 0, data })),
  )
  server.on('upgrade', (_request, socket) => socket.on('end', () => socket.destroy()).resume())
  const connection = milkyConnection({ url })
  const account = openAccount(new Scope(root), { connection, writeAudit() {} }).use(qqAccount)
  const problems = []
  account.events.on('status', ({ problem }) => problems.push(problem))
  await account.listen()
  expect([await account.selfId(), problems]).toEqual([10001, []])
})

test('the socket is redialled when it drops or falls silent, and says so when its token is refused', async () => {
  const { sim, root } = await testApp({ qq: 'milky' })
  async function listening(access_token) {
    const connection = milkyConnection({ url: sim.httpUrl, access_token, timeout_ms: 400 })
    const account = openAccount(new Scope(root), { connection, writeAudit() {} }).use(qqAccount)
    const problems = []
    account.events.on('status', ({ problem }) => problems.push(problem))
    await account.listen()
    return {
      account,
      problems,
      until: (count) => expect.poll(() => problems.length, { interval: 5, timeout: 10_000 }).toBe(count),
    }
  }
  const refused = await listening('not-the-token')
  const { account, problems, until } = await listening(sim.token)
  await until(1)
  sim.dropConnections()
  await until(3)
  sim.freezeConnections()
  await until(5)
  expect(problems).toEqual([
    undefined,
    expect.stringContaining('中断'),
    undefined,
    expect.stringContaining('没有回应'),
    undefined,
  ])
  expect(refused.problems).toEqual([expect.stringMatching(/不认这个令牌.*1008/)])

  const { api } = new QQ(account)
  for (const fault of [{ type: 'drop' }, { type: 'stall' }, { type: 'refuse', retcode: -504, wording: '' }]) {
    sim.inject({ action: 'send_group_nudge', fault })
    expect((await failureOf(api.poke(groupChat(GROUP), OTHER))).outcomeUnknown).toBe(true)
  }
  expect(sim.received('send_group_nudge')).toHaveLength(3)
})
