import { expect, test } from 'vitest'
import { OWNER, speaker, testApp, testHost } from '../../../test/support/app.ts'
import { httpClient } from '../../../test/support/cli.ts'
import { jobOf, travelTo } from '../../../test/support/reminders.ts'
import { readOnly } from '../../runtime/read-only.ts'

const [MANAGER, MEMBER, OTHER] = [20002, 20003, 20004]
const manager = () => speaker(MANAGER, { groupRole: 'admin' })
const soon = { time: '1小时后', message: '喝水' }
const messages = ({ items }) => items.map(({ message }) => message)

test('the result and the list repeat the time in the configured zone', async () => {
  travelTo('2027-01-01T10:00:00+08:00')
  const { run, text } = await testApp()
  expect(await run('set_reminder', { time: '明早五点', message: '赶火车' })).toMatchObject({
    due_at: '2027-01-02T05:00:00+08:00',
    weekday: '星期六',
    note: expect.stringContaining('baibao start'),
  })
  expect(await run('set_reminder', { time: '每天8点', message: '打卡' })).toMatchObject({
    due_at: '2027-01-02T08:00:00+08:00',
    following_at: '2027-01-03T08:00:00+08:00',
  })
  expect(await text('list_reminders')).toMatch(/1\t2027-01-02T05:00:00\+08:00\t赶火车.*\n2\t.*打卡\t每天8点/)
  expect(await text('set_reminder', { time: '改天', message: 'x' })).toMatch(/^\[失败:param\].*改天.*例如/s)
  expect((await run('list_reminders')).total).toBe(2)
})

test('the three families share one list, and cancel each other’s', async () => {
  const { run, text, account } = await testHost()
  const me = speaker(MEMBER)
  await run('set_reminder', { ...soon, target: 'group' }, me)
  await run('schedule_task', { time: '2h', task: '查天气', target_qq: '', target_name: '我' }, me)
  await run('schedule', { when: 'every 3h', note: '起身', for: `onebot:${MEMBER}`, source_message_id: 7 }, me)
  await run('schedule', { when: '4h', note: '看看群', for: 'self' }, me)
  expect([1, 2, 3, 4].map((id) => jobOf(account, id).kind)).toEqual(['reminder', 'task', 'reminder', 'task'])
  for (const name of ['list_reminders', 'list_my_scheduled_tasks', 'schedule_list'])
    expect(messages(await run(name, {}, me))).toEqual(['喝水', '查天气', '起身', '看看群'])

  await run('schedule_cancel', { id: 1 }, me)
  await run('cancel_reminder', { reminderId: '2' }, me)
  await run('cancel_scheduled_task', { task_id: '#3' }, me)
  expect(messages(await run('schedule_list', {}, me))).toEqual(['看看群'])
  expect(await run('schedule_list', { status: 'cancelled', offset: 1, limit: 1 }, me)).toMatchObject({
    total: 3,
    next_offset: 2,
  })
  expect(await text('cancel_reminder', { reminderId: 1 }, me)).toMatch(/^\[失败:param\].*已经取消/)
  expect(await text('cancel_reminder', { reminderId: 9 }, me)).toMatch(/^\[失败:param\].*没有/)
})

test('reminding others needs a manager, and another chat an admin', async () => {
  const { text, run, account } = await testHost()
  const refused = [
    ['set_reminder', { ...soon, user_id: OTHER }, speaker(MEMBER)],
    ['schedule', { when: '1h', note: 'x', for: '小明' }, speaker(MEMBER)],
    ['schedule_task', { time: '1h', task: 'x', target_qq: OTHER }, speaker(MEMBER)],
    ['set_reminder', { ...soon, group_id: 300002 }, manager()],
    ['set_reminder', { ...soon, user_id: OTHER }, speaker(MEMBER, { groupId: null })],
    ['list_reminders', { group_id: 300002 }, manager()],
    ['set_reminder', soon, speaker(undefined)],
    ['list_reminders', {}, speaker(undefined)],
    ['set_reminder', soon, { via: 'http', role: 'member', name: 'token' }],
    ['list_reminders', {}, { via: 'http', role: 'owner', name: 'token', groups: [300001] }],
    ['schedule_task', { time: '1h', task: 'x' }, { via: 'http', role: 'admin', name: 'token' }],
    ['schedule_task', { time: '1h', task: 'x' }, { ...OWNER, restrictions: [() => undefined] }],
    ['set_reminder', soon, { ...OWNER, restrictions: [readOnly('x', 'y')] }],
  ]
  for (const call of refused) expect(await text(...call), JSON.stringify(call)).toMatch(/^\[失败:denied\]/)
  const { id } = await run('schedule', { when: '1h', note: 'x', for: '小明' }, manager())
  expect(jobOf(account, id)).toMatchObject({ id: 1, recipient: OTHER, requiredRole: 'manager' })
})

test('people see and cancel their own; a manager the group’s; nobody sees a private one in a group', async () => {
  const { run, text } = await testHost()
  const inPrivate = speaker(MEMBER, { groupId: null })
  await run('set_reminder', { ...soon, message: '私事' }, inPrivate)
  await run('set_reminder', { ...soon, message: '红' }, speaker(MEMBER))
  await run('set_reminder', { ...soon, message: '明' }, speaker(OTHER))
  await run('set_reminder', { ...soon, message: '给红', user_id: MEMBER }, manager())
  await run('set_reminder', { ...soon, message: '二群' }, speaker(OTHER, { groupId: 300002 }))
  const seenBy = async (caller) => messages(await run('list_reminders', {}, caller))
  expect(await seenBy(speaker(MEMBER))).toEqual(['红', '给红'])
  expect(await seenBy(inPrivate)).toEqual(['私事', '红'])
  expect(await seenBy(manager())).toEqual(['红', '明', '给红'])
  expect(await seenBy(speaker(20001))).toEqual(['红', '明', '给红'])
  expect(await seenBy(OWNER)).toHaveLength(5)

  const cancel = (reminderId, caller) => text('cancel_reminder', { reminderId }, caller)
  for (const [id, caller] of [
    [3, speaker(MEMBER)],
    [1, manager()],
    [5, manager()],
    [2, speaker(undefined)],
  ])
    expect(await cancel(id, caller)).toMatch(/^\[失败:denied\]/)
  for (const [id, caller] of [
    [4, speaker(MEMBER)],
    [3, manager()],
    [5, OWNER],
  ])
    expect(await cancel(id, caller)).toContain('cancelled')
})

test('members are limited in number and pace, and the owner is not', async () => {
  const { run, text } = await testHost({ config: { reminders: { max_pending: 2 } } })
  for (const time of ['每分钟', 'cron:0,1 9 * * *', '每天8:00和8:02'])
    expect(await text('set_reminder', { ...soon, time }, speaker(MEMBER))).toMatch(/^\[失败:limit\].*5 分钟/)
  const results = await Promise.all([1, 2, 3].map(() => text('set_reminder', soon, speaker(MEMBER))))
  expect(results.filter((result) => result.startsWith('[失败:limit]'))).toHaveLength(1)
  for (const _ of [1, 2, 3]) await run('set_reminder', { ...soon, time: '每分钟' }, speaker(20001))
  const scheduledTurn = speaker(20001, { via: 'schedule' })
  expect(await text('schedule_task', { time: '1秒后', task: '再来' }, scheduledTurn)).toMatch(/^\[失败:limit\]/)
})

test('what a turn read in private enters a group’s reminder only if confirmed, and is not listed later', async () => {
  const { run, text } = await testHost()
  const afterReading = (answer) => {
    const caller = speaker(20001, { answer })
    caller.turn.privacy.markPrivate()
    return caller
  }
  expect(await text('set_reminder', { ...soon, message: '暗号' }, afterReading(false))).toMatch(/^\[失败:denied\]/)
  await run('schedule_task', { time: '1h', task: '暗号' }, afterReading(true))
  expect(await text('list_reminders', {}, manager())).toMatch(/^(?!.*暗号).*私密/s)
})

test('over MCP a reminder goes to the first owner, or to the chat named', async () => {
  const token = 'reminder-test-token'
  const config = { mcp_tokens: [{ name: 'desk', token, role: 'owner', read_only: false }] }
  const { url, sim } = await testHost({ config })
  const client = await httpClient(url, token)
  const time = '0.05秒后'
  expect(await client.text('set_reminder', { time, message: '甲' })).toMatch(/due_at: \S+\+08:00\nweekday: \S+$/)
  await client.text('set_reminder', { time, message: '乙', group_id: 300002 })
  await client.text('set_reminder', { time, message: '丙', user_id: MEMBER })
  await expect
    .poll(() => sim.sent.map(({ chat, text }) => `${chat.id} ${text.split('\n')[0]}`).sort())
    .toEqual(['20001 ⏰ 提醒：甲', '20003 ⏰ 提醒：丙', '300002 ⏰ 提醒：乙'])
})

test('a reminder goes to the kind of chat that was asked for, and a task only where it can run', async () => {
  const { run, text, account } = await testHost({ config: { groups: { 300001: {} } } })
  const chatOf = async (args, caller?) =>
    jobOf(account, (await run('set_reminder', { ...soon, target: 'user', ...args }, caller)).id).chat
  expect(await chatOf({ user_id: '小明' }, speaker(20001))).toEqual({ type: 'private', id: OTHER })
  expect(await chatOf({ user_id: OTHER, group_id: 300001 })).toEqual({ type: 'private', id: OTHER })
  expect(await chatOf({ group_id: 300001 })).toEqual({ type: 'private', id: 20001 })
  await expect(chatOf({ user_id: OTHER }, manager())).rejects.toMatchObject({ kind: 'denied' })
  expect(await text('set_reminder', { ...soon, target: 'group' })).toMatch(/^\[失败:param\] group_id/)

  const taskIn = (group_id) => text('schedule_task', { time: '1h', task: 'x', group_id })
  expect(await taskIn(300001)).toContain('due_at')
  expect(await taskIn(300002)).toMatch(/^\[失败:config\] .*没有启用：群 300002/)
  expect(await text('schedule_task', { time: '1h', task: 'x', target_qq: OTHER })).toMatch(/没有启用：与 \d+ 的私聊/)
})
