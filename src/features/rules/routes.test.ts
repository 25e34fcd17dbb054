import { expect, test } from 'vitest'
import { testPanel } from '../../../test/panel/support.ts'
import { GROUP, MEMBER } from '../../../test/support/chat.ts'

test('a rule is tried, created, fired, paused and deleted', async () => {
  const { api, sim } = await testPanel()
  const say = (text) => sim.say({ groupId: GROUP, userId: MEMBER, message: text })
  const listed = async () => (await api.get('/rules')).rows
  const rule = { group_id: GROUP, on: 'message', words: ['加微信'], recall: true }
  const { fields } = await api.get('/rules/form')
  expect([fields.message.includes('at'), fields.time.includes('at')]).toEqual([false, true])

  say('加微信领红包')
  await expect.poll(async () => (await api.post('/rules/try', rule)).trial.hits).toBe(1)
  await expect(api.post('/rules', { ...rule, recall: false })).rejects.toThrow('没有说要做什么')
  expect(await listed()).toEqual([])
  const { id } = await api.post('/rules', rule)
  say('快加微信')
  await expect
    .poll(async () => (await api.get('/rules/firings', { id })).rows)
    .toMatchObject([{ user_id: MEMBER, outcome: expect.stringContaining('撤回') }])
  await api.post('/rules/pause', { id, paused: true })
  expect(await listed()).toMatchObject([{ label: '已暂停', fired: 1 }])
  await api.post('/rules/cancel', { id })
  expect(await listed()).toEqual([])
})
