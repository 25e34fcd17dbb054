import { expect, onTestFinished, test, vi } from 'vitest'
import { configFile } from '../../src/core/config-file.ts'
import { DAY, HOUR, MINUTE } from '../../src/core/time.ts'
import { warmUpOnceOnline } from '../../src/doors/chat/warm-up.ts'
import { jobs } from '../../src/features/reminders/jobs.ts'
import { history } from '../../src/history/history.ts'
import { pruneHistory } from '../../src/history/retention.ts'
import { qqAccount } from '../../src/qq/account.ts'
import { groupChat } from '../../src/qq/chat.ts'
import { textSegment } from '../../src/qq/segments.ts'
import { Clock } from '../../src/store/clock.ts'
import { speaker } from '../support/app.ts'
import { GROUP, MEMBER, OTHER, OTHER_GROUP, testChat } from '../support/chat.ts'
import { toolCall } from '../support/model-server.ts'
import { jobOf } from '../support/reminders.ts'

const range = (length) => Array.from({ length }, (_, index) => index + 1)

test('what is said during a disconnection is fetched and not obeyed, or else the gap is named', async () => {
  const { sim, say, ask, run, text, heard, until, account, model, traces } = await testChat()
  for (const groupId of [GROUP, OTHER_GROUP]) say(OTHER, '断线之前', groupId)
  await heard()
  sim.dropConnections()
  const unheard = (groupId, words) =>
    sim.world.addMessage({ chat: groupChat(groupId), userId: OTHER, segments: [textSegment(words)] })
  for (const count of range(130)) unheard(GROUP, `断线期间 ${count}`)
  unheard(GROUP, '#用量')
  unheard(OTHER_GROUP, '取不到的')
  await until(() => !account.use(qqAccount).online)
  await expect.poll(() => sim.connections && account.use(qqAccount).online, { timeout: 5000, interval: 20 }).toBe(true)

  const found = await run('recall_chat', { group_id: GROUP, query: '断线', order: 'oldest', offset: 0, limit: 3 })
  expect(found.messages.map(({ text }) => text)).toEqual(['断线之前', '断线期间 1', '断线期间 2'])
  expect(await text('recall_chat', { group_id: GROUP, query: '期间 130' })).toMatch(/断线期间 130$/)
  expect([sim.sent, traces]).toEqual([[], []])

  const restore = sim.inject({
    action: 'get_group_msg_history',
    times: Number.POSITIVE_INFINITY,
    fault: { type: 'refuse', retcode: 1200, wording: '出错了' },
  })
  expect(await text('recall_chat', { group_id: OTHER_GROUP, query: '取不到' })).toContain('记录有缺口')
  expect(await text('recall_chat', { group_id: OTHER_GROUP, before: '昨天' })).not.toContain('记录有缺口')
  await ask(MEMBER, '刚才聊了什么', [], OTHER_GROUP)
  expect(model.requests[0].raw).toContain('记录有缺口')
  restore()
  expect(await text('recall_chat', { group_id: OTHER_GROUP, query: '取不到' })).toMatch(/取不到的$/)
})

test('a start fills the likely chats before anyone asks, and sends the model nothing', async () => {
  const { sim, say, heard, until, account, model } = await testChat()
  say(OTHER, '停机之前')
  await heard()
  account.use(qqAccount).events.emit('disconnected', undefined)
  sim.world.addMessage({ chat: groupChat(GROUP), userId: OTHER, segments: [textSegment('停机期间')] })
  warmUpOnceOnline(account)
  await until(() => account.use(history).recent(groupChat(GROUP), 5).length === 2)
  expect(model.hits).toBe(0)
})

test('a group that is listed after an outage has no gap for it', async () => {
  const { sim, say, text, heard, until, account } = await testChat({ config: { groups: { [GROUP]: {} } } })
  say(OTHER, '断线之前')
  await heard()
  sim.dropConnections()
  await until(() => !account.use(qqAccount).online)
  await expect.poll(() => sim.connections && account.use(qqAccount).online).toBe(true)
  say(OTHER, '还没启用', OTHER_GROUP)
  await heard()
  account.use(configFile).save([{ path: ['groups', String(OTHER_GROUP)], value: {} }])
  expect(await text('recall_chat', { group_id: OTHER_GROUP, query: '天气' })).not.toContain('记录有缺口')
})

test('messages that a turn is not shown are counted, with a call that reads them', async () => {
  const { say, ask, model } = await testChat()
  await ask(MEMBER, '早')
  for (const count of range(91)) say(OTHER, `接龙${count}号`)
  const readOn = ({ messages }) =>
    toolCall('recall_chat', JSON.parse(/recall_chat (\{.*?\})/.exec(messages.map(({ text }) => text).join())[1]))
  const { calls } = await ask(MEMBER, '接龙统计下', [readOn])
  expect(model.requests[1].raw).toMatch(/还有 76 条消息没有列出.*接龙77号/)
  expect(calls[0].result.match(/接龙\d+号/g)).toEqual(range(76).map((count) => `接龙${count}号`))
  say(OTHER, '没了')
  await ask(MEMBER, '谢谢')
  expect(model.requests.at(-1).raw.match(/没有列出/g)).toHaveLength(1)
})

test('a clock that runs a year ahead deletes nothing, and every job returns to its true time', async () => {
  const { say, ask, run, text, heard, until, account, sim } = await testChat()
  const remind = async (time, message) => (await run('set_reminder', { time, message }, speaker(MEMBER))).id
  const ids = [await remind('30天后', '交房租'), await remind('每天8点', '吃药')]
  const planned = () => ids.map((id) => [jobOf(account, id).status, jobOf(account, id).dueAt])
  const before = planned()
  say(OTHER, '今年的话')
  await heard()

  const realNow = Date.now
  const spy = vi.spyOn(Date, 'now')
  onTestFinished(() => spy.mockRestore())
  const setClock = async (ahead) => {
    spy.mockImplementation(() => realNow() + ahead)
    while (pruneHistory(account));
    account.use(jobs).changed.emit()
    await heard()
  }
  await setClock(365 * DAY)
  const soon = account.use(jobs).add({ ...jobOf(account, ids[0]), text: '现在的事', dueAt: realNow() })
  await until(() => jobOf(account, soon).status === 'delivered')
  expect([planned(), sim.sent.length]).toEqual([before, 1])
  // A host that starts while the clock is wrong is no more trusting.
  expect(new Clock(account).forRetention()).toBeLessThan(realNow() + HOUR)

  await setClock(365 * DAY + 3 * MINUTE)
  await until(() => sim.sent.length === 3 && planned()[1][1] > before[1][1] && planned()[0][0] === 'delivered')
  await setClock(0)
  await expect.poll(planned).toEqual(before)
  expect(await text('recall_chat', { group_id: GROUP, query: '今年' })).toContain('今年的话')
  expect((await ask(MEMBER, '在吗')).end).toBe('answered')

  await setClock(365 * DAY)
  await setClock(365 * DAY + 2 * HOUR)
  expect(await text('recall_chat', { group_id: GROUP, query: '今年' })).not.toContain('今年的话')
})
