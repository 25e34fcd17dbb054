import { expect, test } from 'vitest'
import { testPanel } from '../../../test/panel/support.ts'
import { GROUP, MEMBER } from '../../../test/support/chat.ts'
import { toolCall } from '../../../test/support/model-server.ts'
import { jobs } from './jobs.ts'

test('a reminder is listed, changed and cancelled', async () => {
  const { api, ask } = await testPanel()
  await ask(MEMBER, '提醒我', [toolCall('set_reminder', { time: '每天8点', message: '吃药' })])
  const { rows } = await api.get('/reminders', { status: 'pending' })
  expect(rows).toMatchObject([{ text: '吃药', creator: { userId: MEMBER } }])
  const change = (changes) => api.post('/reminders/change', { id: rows[0].id, ...changes })
  const listed = async () => (await api.get('/reminders', { status: 'pending' })).rows
  await change({ text: '吃两片' })
  await expect(change({ text: '不吃了', time: '随便哪天' })).rejects.toThrow('随便哪天')
  expect(await listed()).toEqual([{ ...rows[0], text: '吃两片' }])
  const { dueAt } = await change({ time: '3小时后' })
  expect(await listed()).toEqual([{ ...rows[0], text: '吃两片', phrase: '3小时后', dueAt, repeat: undefined }])
  expect(dueAt - Date.now()).toBeCloseTo(3 * 3600_000, -5)

  await api.post('/reminders/cancel', { id: rows[0].id })
  await expect(change({ text: '晚了' })).rejects.toThrow('已经变了')
  await expect(api.post('/reminders/cancel', { id: rows[0].id })).rejects.toThrow('已经变了')
  expect((await api.get('/reminders', { status: 'cancelled' })).rows).toHaveLength(1)
})

test('a repeat shows its last delivery', async () => {
  const { api, run, account } = await testPanel()
  const { id } = await run('set_reminder', { time: '每天8点', message: '打卡', group_id: GROUP })
  const listed = async () => (await api.get('/reminders', { status: 'pending' })).rows[0]
  expect((await listed()).deliveredAt).toBeUndefined()
  const before = Date.now()
  account.use(jobs).advance(id, before - 1)
  await expect.poll(async () => (await listed()).deliveredAt ?? 0, { timeout: 5000 }).toBeGreaterThan(before - 1000)
})
