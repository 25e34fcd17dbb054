import { once } from 'node:events'
import { expect, test } from 'vitest'
import { WebSocket } from 'ws'
import { recording } from '../../../../test/support/recordings.ts'
import { testSimulator } from '../../../../test/support/simulator.ts'
import { groupChat } from '../../chat.ts'
import { atSegment, nodeSegment, replySegment, textSegment } from '../../segments.ts'
import { World } from '../world.ts'

const G = 300001
const NAMES = { 10007: '老周', 20002: '值班乙', 20003: '小红', 20004: '小明', 20005: '阿灿' }

/** Invented beneath the protocol layer, or different in every run. Only their types are compared. */
const VARYING = new Set(
  `time created_time join_time last_sent_time shut_up_end_time message_time operation_time uploaded_time last_modified_time
  level member_count bio downloaded_times cookies temp_url avatar_url download_url resource_id forward_id folder_id
  notification_seq invitation_seq reason`.split(/\s+/),
)

function settled(value, key = '') {
  if (Array.isArray(value)) return value.map((item) => settled(item))
  if (value && typeof value === 'object')
    return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, settled(field, name)]))
  if (VARYING.has(key) || (key === 'file_id' && value !== '/file-1')) return typeof value
  return typeof value === 'string' ? value.replace(' (invented)', '') : value
}

function recordedWorld() {
  const world = new World({ userId: 10001, nickname: '测试机器人' }, { firstSeq: 1 })
  for (const [id, botRole, roles] of [
    [G, 'owner', { 20002: 'admin' }],
    [300002, 'member', { 20005: 'owner' }],
  ]) {
    world.addGroup({ id, name: `测试群${id % 10}`, botRole })
    for (const [userId, nickname] of Object.entries(NAMES))
      world.addMember(id, { userId: Number(userId), nickname, role: roles[userId] })
  }
  world.member(G, 20004).mutedUntil = Date.now() + 600_000
  for (const userId of [10001, 10007, 20003]) world.addFriend(world.person(userId))
  const content = world.media.addBytes(Buffer.from('hello'), '').name
  const entry = { time: 1, userId: 20003 }
  world.group(G).files.set('/file-1', { ...entry, id: '/file-1', name: 'a.txt', folderId: '/', size: 5, content })
  world.group(G).folders.set('/f1', { ...entry, id: '/f1', name: '资料', userId: 20002 })
  world.postings.notices.set('n1', { id: 'n1', groupId: G, userId: 20002, time: 1, text: '第一行\n第二行', images: [] })
  return world
}

/** What makes each recorded event happen, and what sets the world back where the recording's QQ forgot a change. */
function script(sim, ids) {
  const { world, cause } = sim
  const say = (userId, message, groupId = G) => sim.say({ userId, message, groupId: groupId ?? undefined })
  const at = (seq) => world.messages.find(groupChat(G), seq).id
  const file = [{ type: 'file', data: { file: 'base64://aGVsbG8=', name: 'a.txt', file_id: '/file-1' } }]
  const by = { groupId: G, operatorId: 20002 }
  const forward = (words) => [nodeSegment({ userId: 20005, name: '阿灿' }, [textSegment(words)])]
  const ask = (number, asking) => ids.set(1798000000000000 + number, cause.request(asking).id)
  return {
    'event.message.group_mention': () => say(20003, [atSegment(10001), textSegment(' 在吗')]),
    'event.message.other_group_same_seq': () => say(20005, '隔壁的第一条', 300002),
    'event.message.reply': () => say(20002, [replySegment(at(1)), textSegment('在的')]),
    'event.message.media': () =>
      say(20004, [
        { type: 'image', data: { file: 'a.jpg', sub_type: 1 } },
        { type: 'face', data: { id: 14 } },
        atSegment('all'),
      ]),
    'event.message.forward': () => say(20004, forward('隔壁')),
    'event.message.card': () =>
      say(20004, [{ type: 'json', data: { data: '{"app":"com.tencent.miniapp_01","prompt":"[QQ小程序]"}' } }]),
    'event.message.markdown': () => say(20004, [atSegment(10001), { type: 'markdown', data: { content: '# 标题' } }]),
    'event.message.group_file': () => say(20003, file),
    'event.message.friend': () => say(20003, '私聊', null),
    'event.message.friend_file': () => say(20003, file, null),
    'event.message.temp': () => say(20005, '临时会话', null),
    'event.message.unknown_member': () => {
      const message = world.addMessage({ chat: groupChat(G), userId: 20012, segments: [textSegment('刚进群')] })
      world.happenings.emit({ kind: 'message', message })
    },
    'event.recall.group': () => cause.recall({ messageId: at(3), operatorId: 20002 }),
    'event.recall.friend': () => sim.recall(world.messages.find({ type: 'private', id: 20003 }, 1).id),
    'event.request.join': () => ask(1, { type: 'add', groupId: G, userId: 20009, comment: '想进群' }),
    'event.request.invited_join': () => ask(2, { type: 'add', groupId: G, userId: 20010, inviterId: 20003 }),
    'event.request.invitation': () => ask(3, { type: 'invite', groupId: 300009, userId: 20003 }),
    'event.request.friend': () => sim.requestFriend({ userId: 20009, comment: '加个好友' }),
    'event.mute': () => cause.mute({ ...by, userId: 20004, seconds: 600 }),
    'event.whole_mute': () => cause.muteAll({ ...by, muted: true }),
    'event.admin': () => cause.setAdmin({ groupId: G, userId: 20003, admin: true }),
    'event.increase': () => cause.join({ ...by, userId: 20009 }),
    'event.decrease.leave': () => cause.leave({ groupId: G, userId: 20009 }),
    'event.decrease.kick': () => cause.leave({ ...by, userId: 20010 }),
    'event.reaction': () => cause.react({ messageId: at(1), userId: 20002, emojiId: '128077' }),
    'event.essence': () => cause.markEssence({ messageId: at(1), operatorId: 20002 }),
    'event.nudge.group': () => cause.poke({ groupId: G, userId: 20003, targetId: 10001 }),
    'event.nudge.friend': () => cause.poke({ userId: 20003, targetId: 10001 }),
    'event.name': () => cause.rename({ ...by, name: '新群名' }),
    'event.disband': () => cause.disband({ groupId: 300008, operatorId: 20005 }),
    'event.offline': () => sim.setOnline(false),
    get_login_info() {
      sim.setOnline(true)
      world.group(G).name = '测试群1'
      world.member(G, 20003).role = 'member'
    },
    get_history_messages() {
      world.messages.get(at(13)).segments = [textSegment('[invented stand-in]')]
    },
    get_forwarded_messages() {
      const { segments } = world.messages.get(say(20004, forward('隔壁的第一条')))
      ids.set('forward-1', segments[0].data.id)
    },
    send_group_nudge() {
      world.member(G, 20004).role = 'member'
    },
    set_group_essence_message: () => world.postings.essence.delete(at(1)),
    get_group_essence_messages: () => cause.markEssence({ messageId: at(1), operatorId: 20002 }),
  }
}

function addressOf(sim, { path, auth }) {
  const token = auth.endsWith('wrong') ? 'wrong' : sim.token
  const authorization = { bearer: `Bearer ${token}`, bare: token }[auth.replace('-wrong', '')]
  const query = auth.startsWith('query') ? `?access_token=${token}` : ''
  return { url: sim.httpUrl + path + query, headers: authorization ? { authorization } : {} }
}

async function dial(sim, request) {
  const { url, headers } = addressOf(sim, request)
  const socket = new WebSocket(url, { headers })
  const seen = { status: 101, close_code: null, frames: [] }
  socket.on('message', (frame) => seen.frames.push(JSON.parse(String(frame))))
  await new Promise((resolve) => {
    socket.on('open', () => socket.ping()).once('pong', resolve)
    socket.on('unexpected-response', (_request, { statusCode }) => resolve(Object.assign(seen, { status: statusCode })))
    socket.on('close', (code, reason) =>
      resolve(Object.assign(seen, { close_code: code, close_reason: String(reason) })),
    )
  })
  return { socket, seen }
}

async function exchange(sim, request, ids) {
  const { url, headers } = addressOf(sim, request)
  if (request.content_type) headers['content-type'] = request.content_type
  const isRaw = typeof request.body !== 'object'
  const body = isRaw ? request.body : JSON.stringify(request.body, (_key, value) => ids.get(value) ?? value)
  const response = await fetch(url, { method: request.method, headers, body })
  const head = { status: response.status, content_type: response.headers.get('content-type') }
  if (head.content_type !== 'text/event-stream')
    return { ...head, body: await (head.content_type === 'application/json' ? response.json() : response.text()) }
  sim.cause.muteAll({ groupId: G, operatorId: 20002, muted: false })
  const { value } = await response.body.getReader().read()
  return { ...head, body: Buffer.from(value).toString() }
}

test('as LLBot, the simulator gives every line of the recording', async () => {
  const sim = await testSimulator({ qq: 'milky', world: recordedWorld() })
  const ids = new Map()
  const steps = script(sim, ids)
  const { socket, seen } = await dial(sim, { path: '/event', auth: 'bearer' })
  const lines = recording('llbot-milky')
  for (const { name, event, transport, request, response } of lines) {
    steps[name]?.()
    if (event) {
      if (seen.frames.length === 0) await once(socket, 'message')
      expect.soft(settled(seen.frames.shift()), name).toEqual(settled(event))
    } else if (transport === 'ws') expect.soft({ ...(await dial(sim, request)).seen }, name).toEqual(response)
    else {
      const given = await exchange(sim, request, ids)
      // The simulator keeps no record of who left.
      if (name === 'get_group_notifications') response.body.data.notifications.pop()
      if (name === 'sse.event') for (const each of [given, response]) each.body = each.body.replace(/"time":\d+/, '')
      expect.soft(settled(given), name).toEqual(settled(response))
    }
  }
  expect(lines).toHaveLength(111)
})
