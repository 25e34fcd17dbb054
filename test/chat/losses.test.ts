import { expect, test } from 'vitest'
import { turnEvents, turnSkips } from '../../src/conversation/turn-events.ts'
import { HOUR, MINUTE } from '../../src/core/time.ts'
import { atSegment, textSegment } from '../../src/qq/segments.ts'
import { Staleness } from '../../src/qq/staleness.ts'
import { GROUP, MANAGER, MEMBER, OTHER, OTHER_GROUP, OWNER, testChat } from '../support/chat.ts'
import { toolCall } from '../support/model-server.ts'

const range = (from, length) => Array.from({ length }, (_, index) => from + index)
const mute = toolCall('mute_member', { user_id: OTHER, duration: 600 })

async function watchedChat(options) {
  const chat = await testChat(options)
  const skips = []
  chat.account.use(turnSkips).on(({ userId, reason }) => reason === 'command' || skips.push(`${userId} ${reason}`))
  return { ...chat, skips }
}

test('more groups ask at once than the send queue holds, and every paid turn and command is answered', async () => {
  const groups = range(400_001, 24)
  const sending = { chat_interval_ms: 0, account_interval_ms: 15, max_queued: 6 }
  const { sim, say, mention, model, until } = await testChat({
    config: { sending, groups: Object.fromEntries(groups.map((id) => [id, {}])) },
  })
  model.otherwise = () => ({ calls: [toolCall('say', { content: '在', end_turn: true })] })
  for (const id of groups) sim.world.addGroup({ id, name: `群${id}`, botRole: 'admin' })
  for (const id of groups) mention(MEMBER, '在吗', id)
  await expect.poll(() => sim.sent.length, { timeout: 5000 }).toBe(24)
  expect(model.requests).toHaveLength(24)
  for (const id of groups) say(OTHER, '#用量', id)
  await until(() => sim.sent.length === 48)
})

test('members cannot crowd out a manager, and whoever is dropped is recorded', async () => {
  const { sim, say, mention, command, ask, model, heard, turns, traces, skips, sentTo, until, logged } =
    await watchedChat({
      config: { groups: { [GROUP]: {}, [OTHER_GROUP]: { hourly_messages: 4 } } },
    })
  let release
  model.script(() => new Promise((resolve) => (release = resolve)))
  mention(MEMBER, '在吗')
  await until(() => model.requests.length === 1)
  for (const userId of range(50_001, 45)) mention(userId, '在吗')
  mention(MANAGER, '在吗')
  await heard()
  release('在')
  await turns(32)
  expect(traces.findIndex(({ userId }) => userId === MANAGER)).toBeLessThan(3)
  expect(skips.splice(0)).toEqual(range(50_031, 15).map((userId) => `${userId} queue full`))

  for (const count of range(0, 20)) say(count % 2 ? MEMBER : OTHER, '#用量', OTHER_GROUP)
  await until(() => sentTo(OTHER_GROUP).length + skips.length === 20)
  say(OWNER, '#用量', OTHER_GROUP)
  await until(() => sentTo(OTHER_GROUP).length + skips.length === 21)
  expect(logged.join()).toContain('hourly_messages')
  sim.world.addMember(OTHER_GROUP, { userId: MANAGER, nickname: '管理', role: 'admin' })
  expect(await command(MANAGER, '#撤销', OTHER_GROUP)).toContain('没有可以撤销')
  const { calls } = await ask(MANAGER, '在吗', [toolCall('say', { content: '在' }), ''], OTHER_GROUP)
  expect(calls[0].outcome).toBe('ok')
})

test('a muted bot pays for no turn, and for one at most if no notice told it', async () => {
  const { sim, mention, ask, model, skips, until, turns } = await watchedChat()
  const seat = { groupId: GROUP, userId: sim.selfId }
  sim.world.member(GROUP, sim.selfId).mutedUntil = Date.now() + HOUR
  mention(MEMBER, '在吗')
  await turns(1)
  mention(OTHER, '在吗')
  await until(() => skips.length === 1)
  sim.cause.mute({ ...seat, seconds: 0 })
  await ask(MEMBER, '在吗')
  await until(() => sim.sent.length === 1)

  sim.cause.mute({ ...seat, seconds: 600 })
  mention(OWNER, '在吗')
  await until(() => skips.length === 2)
  sim.world.member(OTHER_GROUP, sim.selfId).role = 'member'
  sim.cause.muteAll({ groupId: OTHER_GROUP, muted: true })
  mention(MEMBER, '在吗', OTHER_GROUP)
  await expect.poll(() => skips).toEqual([OTHER, OWNER, MEMBER].map((id) => `${id} muted`))
  expect(model.requests).toHaveLength(2)
})

test('an answer outlasts a logout that no heartbeat has reported yet', async () => {
  const { sim, model, mention, sentTo, until } = await testChat()
  model.script(() => {
    sim.world.online = false
    return '在'
  })
  mention(MEMBER, '在吗')
  await until(() => sim.received('send_group_msg').length > 0 && sim.requests.at(-1).action === 'get_status')
  // As when QQ logs in again just after a refusal, and is already online when asked why.
  const asked = sim.received('get_status').length
  sim.inject({ action: 'get_status', fault: { type: 'reply', data: { online: true, good: true } } })
  await until(() => sim.received('get_status').length > asked)
  sim.setOnline(true)
  await expect.poll(() => sentTo(GROUP), { timeout: 5000, interval: 20 }).toEqual(['在'])
})

test('a recalled request is not carried out, and what is left of it is still answered', async () => {
  const { sim, account, mention, say, command, model, heard, turns, until, sentTo } = await testChat({
    config: { chat: { burst_ms: 200 } },
  })
  const begun: unknown[] = []
  account.use(turnEvents).on(({ type }) => type === 'started' && begun.push(type))
  const recalling = (id, turn) => async () => {
    await until(() => begun.length === turn)
    sim.recall(id)
    await heard()
    return mute
  }
  model.script(recalling(mention(MANAGER, '把小明禁言十分钟'), 1))
  await turns(1)
  expect(sentTo(GROUP)).toEqual([])

  mention(MANAGER, '')
  model.script(recalling(say(MANAGER, '把小明禁言十分钟'), 2), '十点')
  await turns(3)
  expect([sentTo(GROUP), sim.received('set_group_ban')]).toEqual([['十点'], []])
  expect(model.requests.at(-1).raw).not.toContain('禁言十分钟')

  const order = say(MANAGER, `#调用 kick_member {"user_id":${OTHER}}`)
  await until(() => sentTo(GROUP).length === 2)
  sim.recall(order)
  await until(() => sentTo(GROUP).length === 3)
  say(MANAGER, '确认')
  await command(MEMBER, '#用量')
  expect(sim.received('set_group_kick')).toEqual([])
})

test('an order that arrives hours late is stored and not obeyed; a hashtag is no command', async () => {
  const { sim, say, command, text, model, skips, sentTo } = await watchedChat()
  const late = (message) => sim.say({ groupId: GROUP, userId: MANAGER, message, time: Date.now() - 9 * HOUR })
  late([atSegment(sim.selfId), textSegment(' 把小明禁言十分钟')])
  late(`#调用 mute_member {"user_id":${OTHER}}`)
  late('闲聊')
  for (const hashtag of ['#工具人的一天', '#调用失败怎么办', '#工具2024', '#工具T台秀']) say(MEMBER, hashtag)
  expect(await command(MEMBER, '#调用get_group_info')).toContain('测试一群')
  expect([model.requests, sentTo(GROUP).length, skips]).toEqual([[], 1, [`${MANAGER} stale`, `${MANAGER} stale`]])
  expect(await text('recall_chat', { group_id: GROUP, query: '禁言' })).toContain('把小明禁言十分钟')
})

test('a clock that is hours ahead of QQ’s silences the bot for only a minute', () => {
  const staleness = new Staleness()
  const isStale = (hours, at) => staleness.isStale(new Date(Date.now() - hours * HOUR), Date.now(), at * MINUTE)
  expect([isStale(8, 0), isStale(8, 0.5), isStale(8, 2), isStale(17, 3)]).toEqual([true, true, false, true])
})

test('a write runs again once another has changed its subject, and a true repeat does not', async () => {
  const { ask, sim, run } = await testChat()
  const whole = (enable) => toolCall('set_group_whole_ban', { enable })
  await ask(OWNER, '解除全员禁言，开启全员禁言，再解除', [whole(false), whole(true), whole(false), whole(false)])
  expect(sim.received('set_group_whole_ban').map(({ enable }) => enable)).toEqual([false, true, false])

  const dice = toolCall('send_dice')
  const { end } = await ask(MEMBER, '掷六个骰子', [{ calls: [dice, dice] }, dice, dice, dice, dice])
  expect([end, sim.sent.filter(({ segments }) => /dice|face/.test(segments[0].type)).length]).toEqual(['answered', 6])

  const calls = [
    ...['喝水', '吃药'].map((message) => toolCall('set_reminder', { time: '1小时后', message })),
    ...[OTHER, MEMBER].map((user_id) => toolCall('mute_member', { user_id, duration: 600 })),
  ]
  await ask(MANAGER, `把 ${OTHER} 和 ${MEMBER} 禁言十分钟。一小时后提醒我喝水、吃药`, [{ calls }, { calls }])
  expect(sim.received('set_group_ban')).toHaveLength(2)
  expect(JSON.stringify(await run('list_reminders', { group_id: GROUP })).match(/喝水|吃药/g)).toHaveLength(2)
})
