import { expect, test } from 'vitest'
import { testPanel } from '../../../test/panel/support.ts'

test('a deleted entity is rolled back with its relations', async () => {
  const { api, run } = await testPanel()
  for (const name of ['小红', '杭州']) await run('kg_save_entity', { name, type: 'thing' })
  await run('kg_save_relation', { from_entity: '小红', to_entity: '杭州', relation_type: '住在' })
  await api.remove('/graph/record', { id: 'e2' })
  expect([(await api.get('/graph')).edges, await api.get('/graph/deleted')]).toEqual([[], [{ id: 'e2', name: '杭州' }]])
  await api.post('/graph/rollback', { id: 'e2', version: 1 })
  expect((await api.get('/graph')).edges).toEqual([{ id: 'r1', from: 'e1', to: 'e2', type: '住在' }])
})

test('an edit is a new version, and is refused over a newer one or onto a namesake', async () => {
  const { api, run } = await testPanel()
  for (const name of ['小红', '杭州']) await run('kg_save_entity', { name, type: 'thing', properties: { 旧: 1 } })
  const edit = { id: 'e1', version: 1, name: '红姐', type: 'person', properties: { 年龄: 30 } }
  await expect(api.put('/graph/record', { ...edit, name: '杭州' })).rejects.toThrow('已经有叫')
  await api.put('/graph/record', edit)
  expect((await api.ask('PUT', '/graph/record', edit)).status).toBe(409)
  expect(await api.get('/graph/record', { id: 'e1' })).toMatchObject({
    name: '红姐',
    type: 'person',
    properties: '{"年龄":30}',
    version: 2,
  })
})

test('a drawing says when it leaves relations out', async () => {
  const { api, run } = await testPanel()
  for (const name of ['小红', '杭州']) await run('kg_save_entity', { name, type: 'thing' })
  const relate = (n) => run('kg_save_relation', { from_entity: '小红', to_entity: '杭州', relation_type: `关系${n}` })
  const isCut = () =>
    Promise.all([api.get('/graph'), api.get('/graph', { centre: 'e1' }), api.get('/graph/record', { id: 'e1' })]).then(
      (answers) => answers.map(({ hasMoreRelations }) => hasMoreRelations),
    )
  for (let n = 0; n < 200; n++) await relate(n)
  expect(await isCut()).toEqual([false, false, false])
  await relate(200)
  expect(await isCut()).toEqual([true, true, true])
  expect((await api.get('/graph/record', { id: 'r1' })).title).toBe('小红 关系0 杭州')
})
