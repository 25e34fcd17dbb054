import { expect, test } from 'vitest'
import { testPanel } from '../../../test/panel/support.ts'
import { MEMBER } from '../../../test/support/chat.ts'
import { toolCall } from '../../../test/support/model-server.ts'

test('a reminder is listed and cancelled', async () => {
  const { api, ask } = await testPanel()
  await ask(MEMBER, '提醒我', [toolCall('set_reminder', { time: '每天8点', message: '吃药' })])
  const { rows } = await api.get('/reminders', { status: 'pending' })
  expect(rows).toMatchObject([{ text: '吃药', creator: { userId: MEMBER } }])
  await api.post('/reminders/cancel', { id: rows[0].id })
  await expect(api.post('/reminders/cancel', { id: rows[0].id })).rejects.toThrow('已经变了')
  expect((await api.get('/reminders', { status: 'cancelled' })).rows).toHaveLength(1)
})
