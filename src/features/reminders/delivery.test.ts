import { expect, onTestFinished, test, vi } from 'vitest'
import { speaker } from '../../../test/support/app.ts'
import { GROUP, MANAGER, MEMBER, OTHER, OWNER, testChat } from '../../../test/support/chat.ts'
import { toolCall } from '../../../test/support/model-server.ts'
import { fallDue, jobOf, travelTo } from '../../../test/support/reminders.ts'
import { configFile } from '../../core/config-file.ts'
import { DAY, HOUR, MINUTE, SECOND } from '../../core/time.ts'
import { qqAccount } from '../../qq/account.ts'
import { jobs } from './jobs.ts'

async function scheduleChat(options?) {
  const chat = await testChat(options)
  const { account, run, until } = chat
  return {
    ...chat,
    remind: async (args = {}, caller = speaker(MEMBER)) =>
      (await run('set_reminder', { time: '1h', message: '喝水', ...args }, caller)).id,
    task: async (caller = speaker(MEMBER), time = '1h', args = {}) =>
      (await run('schedule_task', { time, task: '查天气', ...args }, caller)).id,
    /** Makes it fall due, and resolves to it once that occurrence is over. */
    async fire(id, ago = 0) {
      fallDue(account, id, ago)
      await until(() => jobOf(account, id).status !== 'pending' || jobOf(account, id).dueAt > Date.now())
      return jobOf(account, id)
    },
  }
}

test('a reminder set in chat is sent by the host, as text, with the model down', async () => {
  const { ask, model, sim, until } = await scheduleChat()
  await ask(MEMBER, '等下叫我', [toolCall('set_reminder', { time: '0.5秒后', message: '[CQ:at,qq=all] 喝水' }), '好'])
  model.close()
  await until(() => sim.sent.length === 2)
  expect(sim.sent.find(({ text }) => text.includes('喝水')).segments).toEqual([
    { type: 'at', data: { qq: String(MEMBER) } },
    { type: 'text', data: { text: ' ' } },
    { type: 'text', data: { text: '⏰ 提醒：[CQ:at,qq=all] 喝水' } },
  ])
})

test('missed repeats arrive once, marked late, and the series keeps its phase', async () => {
  const { remind, fire, sentTo, account } = await scheduleChat()
  const id = await remind({ time: '每2小时' })
  const { dueAt } = jobOf(account, id)
  expect(await fire(id, 3 * DAY)).toMatchObject({ status: 'pending', dueAt })
  expect(sentTo(GROUP)).toEqual([expect.stringMatching(/喝水\n迟到了，本该在 .*月.*日（周.）\d\d:\d\d/)])
})

test('due reminders wait while QQ is offline, and a cancelled one never leaves', async () => {
  const { remind, sim, account, until, sentTo, heard, run } = await scheduleChat({ heartbeatMs: 50 })
  const [kept, dropped] = [await remind(), await remind({ message: '算了' })]
  sim.setOnline(false)
  await until(() => !account.use(qqAccount).online)
  const probes = sim.received('get_status').length
  for (const id of [kept, dropped]) fallDue(account, id, 10)
  await until(() => sim.received('get_status').length > probes)
  await run('cancel_reminder', { reminderId: dropped })
  expect(sim.received('send_group_msg')).toEqual([])
  sim.setOnline(true)
  await until(() => jobOf(account, kept).status === 'delivered')
  await heard()
  expect(sentTo(GROUP)).toEqual([expect.stringMatching(/喝水\n迟到/)])
})

test('a send of unknown outcome is not repeated, by any route', async () => {
  const { remind, fire, sim } = await scheduleChat()
  sim.inject({ action: 'send_group_msg', fault: { type: 'refuse', retcode: 1200, wording: 'Timeout', act: true } })
  expect(await fire(await remind())).toMatchObject({ status: 'delivered', remark: expect.stringContaining('结果未知') })
  expect(sim.sent).toHaveLength(1)
})

test('a refused reminder tries its owner’s other chat once, and a rate limit only puts it off', async () => {
  const { remind, fire, sim, sentTo, account, until } = await scheduleChat()
  const refuse = (action, wording) => sim.inject({ action, fault: { type: 'refuse', retcode: 1200, wording } })
  await fire(await remind({ target: 'user', message: '悄悄' }))
  refuse('send_group_msg', '被禁言')
  await fire(await remind())
  expect(sentTo(MEMBER)).toEqual(['⏰ 提醒：悄悄', '⏰ 提醒：喝水'])

  refuse('send_private_msg', '不是好友')
  expect(await fire(await remind({}, speaker(OWNER, { groupId: null })))).toMatchObject({ status: 'blocked' })
  refuse('send_private_msg', '发送太频繁')
  const id = await remind({ target: 'user' }, speaker(OTHER))
  fallDue(account, id)
  await until(() => jobOf(account, id).remark)
  expect(account.use(jobs).upcoming(1)[0].attemptAt).toBeGreaterThan(Date.now())
  expect(sentTo(GROUP)).toEqual([])
})

test('a reminder that QQ fails to send is tried again, and its creator is told if it never goes', async () => {
  const { remind, sim, sentTo, account, until } = await scheduleChat()
  const fault = { type: 'refuse', retcode: 1200, wording: '发送失败' }
  const attemptAt = () => account.use(jobs).upcoming(1)[0]?.attemptAt
  /** Lets one more try come at once, and resolves to how long the scheduler then means to wait. */
  async function retry(id) {
    // The queue holds a chat back after a refusal, by the monotonic clock.
    skipped += MINUTE
    const now = Date.now()
    account.use(jobs).putOff(id, now, '')
    await until(() => attemptAt() !== now)
    return Math.round((attemptAt() - Date.now()) / SECOND)
  }
  let skipped = 0
  const now = performance.now.bind(performance)
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + skipped)
  onTestFinished(() => clock.mockRestore())

  for (const action of ['send_group_msg', 'send_private_msg']) sim.inject({ action, fault, times: 2 })
  const own = await remind({ message: '吃药' })
  await retry(own)
  await retry(own)
  expect([jobOf(account, own).status, sim.sent]).toEqual(['pending', []])
  await retry(own)
  expect([jobOf(account, own).status, sentTo(GROUP)]).toEqual(['delivered', [expect.stringContaining('吃药')]])

  sim.inject({ action: 'send_group_msg', fault, times: Infinity })
  const others = await remind({ user_id: OTHER }, speaker(MANAGER, { groupRole: 'admin' }))
  const waits = []
  while (jobOf(account, others).status === 'pending') waits.push(await retry(others))
  expect(waits.at(-2)).toBeGreaterThan(55)
  expect(waits).toHaveLength(7)
  expect(sentTo(MANAGER)).toEqual([expect.stringContaining(`${others} 号提醒`)])
})

test.each([
  [['builtinTools', 'disabledTools'], ['set_reminder']],
  [['builtinTools', 'disabledCategories'], ['reminder']],
  [['groups', String(GROUP), 'tools'], { set_reminder: 'off' }],
])('a reminder stops when %j is set to %j, whoever set it', async (path, value) => {
  const { remind, fire, run, root, sentTo } = await scheduleChat()
  const stopped = [await remind(), await remind({ group_id: GROUP }, { via: 'cli', role: 'owner' })]
  const { id } = await run('schedule', { when: '1h', note: '开会', for: String(MEMBER) }, speaker(MEMBER))
  root.use(configFile).save([{ path, value }])
  for (const each of stopped)
    expect(await fire(each)).toMatchObject({ status: 'blocked', remark: expect.stringContaining('停用') })
  await fire(id)
  expect(sentTo(GROUP)).toEqual([expect.stringContaining('开会')])
})

test('a task wakes the model with its creator’s rights as they stand then', async () => {
  const { task, fire, model, sim, traces, sentTo } = await scheduleChat()
  const id = await task(speaker(MANAGER, { groupRole: 'admin' }), '每天8点', {
    task: '禁言小明',
    allow: ['set_group_ban'],
  })
  const mute = () => model.script(toolCall('mute_member', { user_id: OTHER, duration: 60 }), '办完了')
  mute()
  await fire(id)
  sim.cause.setAdmin({ groupId: GROUP, userId: MANAGER, admin: false })
  mute()
  await fire(id)
  expect(model.requests[0].last).toContain('禁言小明')
  expect(traces.map(({ userId, calls }) => [userId, calls[0].outcome])).toEqual([
    [MANAGER, 'ok'],
    [MANAGER, 'denied'],
  ])
  expect(sim.received('set_group_ban')).toHaveLength(1)
  expect(sentTo(GROUP)).toHaveLength(2)
})

test('a task counts against its creator’s quota, and is passed on as text when no model can run it', async () => {
  const { task, fire, model, sentTo } = await scheduleChat({ config: { models: { daily_turns_per_user: 1 } } })
  const id = await task(speaker(MEMBER), '每天8点')
  await fire(id)
  await fire(id)
  expect(model.requests).toHaveLength(1)
  expect(sentTo(GROUP)[1]).toMatch(/没能完成：查天气/)
})

test('a task that a crash cut off is reported, in private if it holds private data, and not run again', async () => {
  const { task, model, sentTo, account, until } = await scheduleChat()
  const caller = speaker(MEMBER)
  caller.turn.privacy.markPrivate()
  const id = await task(caller)
  fallDue(account, id)
  account.use(jobs).markStarted(id)
  await until(() => jobOf(account, id).status === 'delivered')
  expect([sentTo(MEMBER), sentTo(GROUP), model.requests]).toEqual([[expect.stringContaining('没能完成')], [], []])
})

test('jobs stop when their creator leaves, is blocked or loses the rank that they needed', async () => {
  const { task, remind, fire, sim, root, model } = await scheduleChat()
  const daily = { time: '每天8点' }
  const ids = [
    await task(speaker(MEMBER), daily.time),
    await remind(daily, speaker(MEMBER)),
    await remind(daily, speaker(OTHER)),
    await remind({ ...daily, user_id: 20005 }, speaker(MANAGER, { groupRole: 'admin' })),
  ]
  sim.cause.leave({ groupId: GROUP, userId: MEMBER })
  sim.cause.setAdmin({ groupId: GROUP, userId: MANAGER, admin: false })
  root.use(configFile).save([{ path: ['blocked'], value: [OTHER] }])
  for (const id of ids)
    expect(await fire(id, HOUR)).toMatchObject({ status: 'blocked', remark: expect.stringContaining('创建者') })
  expect([sim.sent, model.requests]).toEqual([[], []])
})

test('a reminder for someone else needs them in the group, when it is set and when it falls due', async () => {
  const { remind, fire, sim } = await scheduleChat()
  const manager = speaker(MANAGER, { groupRole: 'admin' })
  await expect(remind({ user_id: 99999 }, manager)).rejects.toThrow('99999 不在群 300001 里')
  const id = await remind({ time: '每天8点', user_id: OTHER }, manager)
  sim.cause.leave({ groupId: GROUP, userId: OTHER })
  expect(await fire(id)).toMatchObject({ status: 'blocked', remark: '要提醒的人已不在这个群里' })
  expect(sim.sent).toEqual([])
})

test('repeats follow a new timezone from their next occurrence, and none is skipped', async () => {
  travelTo('2027-01-01T23:00:00+08:00')
  const { remind, root, run } = await scheduleChat()
  for (const time of ['每天11点', '每周一9点', '每周六0:30', '明天11点']) await remind({ time })
  const dueAts = async () => (await run('list_reminders')).items.map(({ id, due_at }) => `${id} ${due_at}`)
  root.use(configFile).save([{ path: ['timezone'], value: 'Asia/Tokyo' }])
  await expect
    .poll(dueAts)
    .toEqual([
      '3 2027-01-02T00:30:00+09:00',
      '1 2027-01-02T11:00:00+09:00',
      '4 2027-01-02T12:00:00+09:00',
      '2 2027-01-04T09:00:00+09:00',
    ])
  root.use(configFile).save([{ path: ['timezone'], value: 'Australia/Brisbane' }])
  await expect.poll(dueAts).toContain('2 2027-01-04T09:00:00+10:00')
  expect(await dueAts()).toContain('3 2027-01-02T01:30:00+10:00')
})
