import { expect, test } from 'vitest'
import { testPanel } from '../../../test/panel/support.ts'
import { GROUP, MANAGER, MEMBER, OTHER, OTHER_GROUP, OWNER } from '../../../test/support/chat.ts'
import { toolCall } from '../../../test/support/model-server.ts'
import { pipeline } from '../../runtime/pipeline.ts'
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

test('a reminder goes to someone else only if its creator could have set it so, and is found by them', async () => {
  const { api, run, account, sim } = await testPanel()
  const remind = (userId, groupRole, more) =>
    account
      .use(pipeline)
      .run(
        'set_reminder',
        { time: '明天8点', message: '吃药', ...more },
        { via: 'chat', userId, groupRole, chat: { type: 'group', id: GROUP } },
      )
  await remind(MEMBER, 'member')
  await remind(MANAGER, 'admin', { message: '开会' })
  await remind(MANAGER, 'admin', { target: 'user' })
  await run('set_reminder', { time: '明天8点', message: '交费' })
  const send = (id, recipient) => api.post('/reminders/change', { id, recipient: String(recipient) })
  const found = async (filter) =>
    (await api.get('/reminders', { status: 'pending', ...filter })).rows.map(({ id }) => id)

  await expect(send(1, OTHER)).rejects.toThrow('不能改发给别人')
  await expect(send(1, 'group')).rejects.toThrow('不能改发给别人')
  await expect(send(2, 29999)).rejects.toThrow('不在群')
  await expect(send(2, '小')).rejects.toThrow('不是 QQ 号')
  await expect(send(3, OTHER)).rejects.toThrow('不能改发给别人')
  await expect(send(4, 'group')).rejects.toThrow('要写明发给谁')
  expect([await found({ place: `user:${OTHER}` }), await found({ place: `user:${OWNER}` })]).toEqual([[], [4]])
  await send(2, OTHER)
  await send(4, OTHER)
  expect(await found({ place: `user:${OTHER}` })).toEqual([2, 4])
  expect(await found({ place: `group:${GROUP}`, query: '吃药' })).toEqual([1, 3])
  expect(await found({ place: `group:${OTHER_GROUP}` })).toEqual([])

  account.use(jobs).advance(2, Date.now() - 1)
  await expect.poll(() => JSON.stringify(sim.sent.at(-1))).toMatch(new RegExp(`${OTHER}.*开会`))
})
