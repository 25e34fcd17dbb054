import { existsSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { testApp, testHost } from '../../../test/support/app.ts'
import { GROUP, MANAGER, MEMBER, OTHER, OTHER_GROUP, testChat } from '../../../test/support/chat.ts'
import { failureOf } from '../../../test/support/onebot.ts'
import { recorded } from '../../../test/support/recordings.ts'
import { history } from '../../history/history.ts'
import { qqAccount } from '../account.ts'
import { groupChat, privateChat } from '../chat.ts'
import { inline } from '../payload.ts'
import { QQ } from '../qq.ts'
import { nodeSegment, plainText, replySegment, textSegment } from '../segments.ts'

const dialect = 'napuketto'
const config = { groups: { [GROUP]: {}, [OTHER_GROUP]: {} } }
const chat = groupChat(GROUP)
const quickly = { interval: 5 }
const PNG = Buffer.from(
  recorded(dialect, 'send_group_msg.base64_image').request.body.params.message[0].data.file.slice(9),
  'base64',
)

/** `isUnknown` gives the simulator a name that baibao has never heard. */
async function start({ isUnknown = false } = {}) {
  const host = await testHost({ dialect, config })
  const { sim } = host
  const account = host.account.use(qqAccount)
  if (isUnknown) {
    sim.inject({ action: 'get_version_info', fault: { type: 'refuse', retcode: 404, wording: '' }, times: 99 })
    account.forget()
  }
  const heard = []
  for (const name of ['message', 'notice'] as const) account.events.on(name, (event) => heard.push(event))
  const next = async (cause) => {
    const before = heard.length
    const worldId = cause()
    await expect.poll(() => heard.length, quickly).toBeGreaterThan(before)
    return { ...heard[before], worldId }
  }
  return {
    ...host,
    heard,
    next,
    qq: new QQ(account),
    say: (message, { groupId = GROUP, userId = MEMBER, time = undefined } = {}) =>
      next(() => sim.say({ groupId, userId, message, time })),
    isRecalled: ({ id }) => host.account.use(history).find(id).isRecalled,
    async restart(unnoticed = false) {
      sim.restart({ unnoticed })
      await expect.poll(() => sim.connections, quickly).toBeGreaterThan(0)
    },
  }
}

describe.each([
  ['Napuketto, seen to restart', false, false],
  ['Napuketto, restarting unnoticed', false, true],
  ['an unknown implementation, seen to restart', true, false],
  ['an unknown implementation, restarting unnoticed', true, true],
])('%s', (_name, isUnknown, unnoticed) => {
  test('never gets a write aimed at the message that took over an id', async () => {
    const { sim, qq, say, restart, home } = await start({ isUnknown })
    const old = await say('旧的')
    expect(old.id).toBe(isUnknown ? 1 : 5_000_000_001)
    await restart(unnoticed)
    const other = await say('别的群', { groupId: OTHER_GROUP })
    expect(other.id).not.toBe(old.id)

    // A second process on the same home has only the database to go by.
    const second = new QQ((await testApp({ home, connection: sim.config.onebot[0] })).account.use(qqAccount))
    for (const each of [second, qq]) {
      await each.send(chat, [replySegment(old.id), textSegment('引用')])
      const quoted = sim.sent.at(-1).segments.find(({ type }) => type === 'reply')?.data.id
      expect(quoted).toBe(isUnknown ? undefined : String(old.worldId))
    }
    const writes = [
      () => qq.sendForward(chat, [{ type: 'node', data: { id: old.id } }]),
      () => qq.api.addEssence(old.id),
      () => qq.api.react(old.id, '76', true, async () => chat),
      () => qq.api.recallMessage(old.id),
    ]
    for (const write of writes) await (isUnknown ? expect(write()).rejects.toThrow('什么都没做') : write())
    expect(sim.world.messages.get(other.worldId)).not.toHaveProperty('recalled')
    expect(sim.world.messages.get(other.worldId)).not.toHaveProperty('reactions')
    expect(Boolean(sim.world.messages.get(old.worldId).recalled)).toBe(!isUnknown)
    expect((await qq.api.getMessage(other.id)).chat.id).toBe(OTHER_GROUP)
  })
})

test('a mention under a used id is answered, and one that is replayed at login is not', async () => {
  const { sim, ask, model, traces, until, mention, heard } = await testChat({ dialect })
  await ask(MEMBER, '在吗', ['在'])
  sim.restart()
  await until(() => sim.connections)
  // The same words, dated before the host noted the connection, would be taken for a replay.
  await heard()
  await ask(MEMBER, '在吗', ['还在'])
  expect(sim.sent.map(({ text }) => text.trim())).toEqual(['在', '还在'])

  const event = { ...recorded(dialect, 'event.message.group_admin').event, time: Math.floor(Date.now() / 1000) - 5 }
  model.script('一', '二')
  sim.emit({ ...event, message_id: 900 })
  await until(() => traces.length === 3)
  sim.restart()
  await until(() => sim.connections)
  sim.emit({ ...event, message_id: 901 })
  mention(OTHER, '新的')
  await until(() => traces.length === 4)
  expect(traces.map(({ userId }) => userId)).toEqual([MEMBER, MEMBER, MANAGER, OTHER])
})

test('a recall erases its own message and no other', async () => {
  const { sim, say, next, isRecalled, restart, text } = await start()
  const earlier = await say('重启前的秘密', { time: Date.now() - 60_000 })
  const [kept, secret] = [await say('留着的话'), await say('撤回的秘密')]
  // The sequence number of a message that nobody saw, which is also the id of one that is kept.
  sim.emit({ ...recorded(dialect, 'event.recall.group').event, message_id: 2, time: Math.floor(+kept.time / 1000) })
  const notice = await next(() => sim.cause.recall({ messageId: secret.worldId, operatorId: MANAGER }))
  expect(notice).toMatchObject({ kind: 'recall', messageId: secret.id, userId: MEMBER, operatorId: MANAGER })
  await restart()
  await next(() => sim.recall(earlier.worldId))
  expect([earlier, kept, secret].map(isRecalled)).toEqual([true, false, true])
  // Its author takes back a message that can still be read.
  const readable = await say('还读得到的秘密', { time: Date.now() - 5000 })
  const byAuthor = { user_id: MEMBER, operator_id: MEMBER, time: Math.floor(+readable.time / 1000) }
  await next(() => sim.emit({ ...recorded(dialect, 'event.recall.group').event, ...byAuthor }))
  expect([kept, readable].map(isRecalled)).toEqual([false, true])
  expect(await text('recall_chat', { group_id: GROUP, query: '秘密' })).not.toContain('的秘密')
})

test('a picture keeps its id across a restart, unless another from that second could be taken for it', async () => {
  const { qq, say, restart } = await start()
  const picture = (ago) => say([{ type: 'image', data: { file: inline(PNG) } }], { time: now - ago })
  const now = Date.now()
  const [alone, twin] = [await picture(9000), await picture(5000), await picture(5000)]
  await restart()
  expect((await qq.api.getMessage(alone.id)).id).toBe(alone.id)
  await expect(qq.api.recallMessage(twin.id)).rejects.toThrow('什么都没做')
})

test('events get what they leave out', async () => {
  const { sim, qq, say, next } = await start()
  const first = await say('我是管理', { userId: MANAGER })
  expect(first.sender.role).toBe('admin')
  expect((await say([replySegment(first.worldId), textSegment('嗯')])).segments[0]).toEqual(replySegment(first.id))
  expect((await say([replySegment(123), textSegment('很早')])).segments).toEqual([textSegment('很早')])
  const forward = await say([nodeSegment({ userId: OTHER, name: '小明' }, [textSegment('里面')])])
  expect(plainText((await qq.api.getForward(forward.segments[0].data.id))[0].segments)).toBe('里面')
  const leave = await next(() => sim.cause.leave({ groupId: GROUP, userId: 20005, operatorId: MANAGER }))
  expect(leave.isKicked).toBe(true)
})

test('calls take its own forms, over HTTP too', async () => {
  const { sim, say, qq: listening, home } = await start()
  const [first, second] = [await say('一'), await say('二')]
  const qq = new QQ(
    (await testApp({ home, connection: { http_url: sim.httpUrl, access_token: sim.token } })).account.use(qqAccount),
  )
  const { messages } = await qq.api.fetchHistory(chat, { count: 14 })
  expect(messages.map(({ id }) => id).slice(-2)).toEqual([first.id, second.id])
  expect(plainText((await qq.api.fetchHistory(chat, { count: 1, before: messages[12] })).messages[0].segments)).toBe(
    '旧消息 12',
  )

  for (const isAdded of [true, false]) await qq.api.react(first.id, '76', isAdded, async () => chat)
  expect(sim.world.messages.get(first.worldId).reactions.get('76')?.size ?? 0).toBe(0)
  await qq.api.markAsRead(first.id)
  await qq.api.mute(GROUP, OTHER, 600)
  expect((await qq.api.muteEndOf(GROUP, OTHER)) - Date.now()).toBeCloseTo(600_000, -4)
  expect((await qq.api.getMessage(await qq.send(privateChat(MEMBER), [textSegment('私聊')]))).chat).toEqual(
    privateChat(MEMBER),
  )
  const flag = sim.requestJoin({ groupId: GROUP, userId: 20009 })
  expect(await qq.api.listGroupRequests()).toMatchObject([{ kind: 'join', userId: 20009, flag }])

  const mixed = [
    nodeSegment({ userId: MEMBER, name: '小红' }, [textSegment('编的')]),
    { type: 'node', data: { id: first.id } },
  ]
  expect(await failureOf(qq.sendForward(chat, mixed))).toMatchObject({ kind: 'unsupported' })
  expect(await failureOf(listening.api.setPortrait(GROUP, 'x'))).toMatchObject({ class: 'unsupported' })
  sim.inject({ action: 'send_group_msg', fault: { type: 'refuse', retcode: 100, wording: '发送失败', act: true } })
  expect(await failureOf(qq.send(chat, [textSegment('一次')]))).toMatchObject({ outcomeUnknown: true })
})

test('a picture is lent as a link, or else as a file, for as long as the send takes', async () => {
  const { sim, qq } = await start()
  const send = () => qq.send(chat, [{ type: 'image', data: { file: inline(PNG) } }])
  const sources = () => sim.received('send_group_msg').map(({ message }) => message[0].data.file)
  sim.inject({ action: 'send_group_msg', fault: { type: 'late', ms: 300 } })
  const sending = send()
  await expect.poll(sources, quickly).toHaveLength(1)
  expect(Buffer.from(await (await fetch(sources()[0])).arrayBuffer())).toEqual(PNG)
  expect((await fetch(new URL('/other.png', sources()[0]))).status).toBe(404)
  await sending

  sim.inject({ action: 'send_group_msg', fault: { type: 'refuse', retcode: 105, wording: '图片文件不存在' } })
  sim.inject({
    action: 'send_group_msg',
    fault: { type: 'refuse', retcode: 105, wording: '本地媒体路径未授权或文件不可用' },
  })
  expect((await failureOf(send())).hint).toContain('outboundPolicy')
  expect(sources()[2]).toMatch(/baibao-.*\.png$/)
  expect(existsSync(sources()[2])).toBe(false)
})
