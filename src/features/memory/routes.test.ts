import { expect, test } from 'vitest'
import { testPanel } from '../../../test/panel/support.ts'
import { GROUP, MEMBER } from '../../../test/support/chat.ts'

test('memories are edited and forgotten', async () => {
  const { api } = await testPanel()
  const { id, updated } = await api.post('/memories', { place: `user:${MEMBER}`, content: '喜欢猫' })
  await expect(api.put('/memories', { id, updated: updated - 1, content: '喜欢狗' })).rejects.toThrow('被改过')
  await api.put('/memories', { id, updated, content: '喜欢狗' })
  expect((await api.get('/memories', { query: '狗' })).total).toBe(1)
  expect(await api.get('/memories/history', { id })).toHaveLength(2)
  const inGroup = await api.post('/memories', { place: `group:${GROUP}:user:${MEMBER}`, content: '养狗' })
  const within = async (place) => (await api.get('/memories', { place, query: '狗' })).total
  expect([await within(`user:${MEMBER}`), await within(`group:${GROUP}`), await within('global')]).toEqual([2, 1, 0])
  await api.remove('/memories', { id: inGroup.id })
  await api.remove('/memories', { id })
  expect((await api.get('/memories')).total).toBe(0)
})
