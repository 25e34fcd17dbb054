import { expect, test } from 'vitest'
import { speaker, testApp } from '../../../test/support/app.ts'

const names = (rows) => rows.map(({ name }) => name)

async function withChain(scope_id?) {
  const app = await testApp()
  const ids = {}
  for (const name of '甲乙丙丁戊')
    ids[name] = (await app.run('kg_save_entity', { name, type: 'person', scope_id })).entity_id
  const links = []
  for (const [from_entity, to_entity] of ['甲乙', '丙乙', '丙丁', '丁戊']) {
    links.push(
      (await app.run('kg_save_relation', { from_entity, to_entity: ids[to_entity], relation_type: '朋友', scope_id }))
        .relationship_id,
    )
  }
  return { ...app, ids, links }
}

test('the default scope is the narrowest that the chat gives', async () => {
  const { run } = await testApp()
  const scopeFor = async (caller?) => (await run('kg_save_entity', { name: '猫', type: 'thing' }, caller)).scope_id
  expect(await scopeFor()).toBe('user:20001')
  expect(await scopeFor(speaker(20003))).toBe('group:300001:user:20003')
  expect(await scopeFor(speaker(20003, { groupId: null }))).toBe('user:20003')
  expect((await run('kg_stats', {}, speaker(undefined))).scope_id).toBe('group:300001')
  expect(await run('kg_stats', { scope_id: null })).toMatchObject({ entities: 3, types: { thing: 3 } })
  expect((await run('kg_stats', { scope_id: null }, speaker(20004))).entities).toBe(0)
})

test('the question before a rollback says which version comes back', async () => {
  const { run, text } = await testApp()
  const caller = speaker(20003, { answer: false })
  caller.turn.privacy.markPrivate()
  const { entity_id } = await run('kg_save_entity', { name: '猫', type: 'thing', scope_id: 'group:300001:user:20003' })
  for (const version of [undefined, 1]) await text('kg_rollback', { entity_id, version }, caller)
  expect(caller.turn.questions).toEqual([expect.stringContaining('到上一版'), expect.stringContaining('到第 1 版')])
})

test('saving merges on the name, updating replaces, and any version can come back', async () => {
  const { run } = await testApp()
  const { entity_id } = await run('kg_save_entity', { name: 'Carol', type: 'person', properties: { age: 20 } })
  expect(await run('kg_save_entity', { name: 'carol', type: 'person', properties: { job: '学生' } })).toMatchObject({
    entity_id,
    version: 2,
    properties: { age: 20, job: '学生' },
  })
  expect((await run('kg_update_entity', { entity_id, name: '卡罗', properties: { age: 21 } })).properties).toEqual({
    age: 21,
  })
  expect(await run('kg_rollback', { entity_id, version: 1 })).toMatchObject({
    name: 'Carol',
    version: 4,
    properties: { age: 20 },
  })
  expect((await run('kg_entity_history', { entity_id })).items.map(({ action }) => action)).toEqual([
    'rollback',
    'update',
    'update',
    'create',
  ])
  expect(names((await run('kg_search_entities', { query: 'ARO' })).items)).toEqual(['Carol'])
  expect((await run('kg_search_entities', { query: '%' })).total).toBe(0)
  expect((await run('kg_list_entities', { type: 'place' })).total).toBe(0)
})

test('a subgraph follows relations both ways, to the depth asked', async () => {
  const { run, text, ids } = await withChain()
  const around = async (depth) =>
    names((await run('kg_query_subgraph', { entity_id: ids.甲, depth })).entities).join('')
  expect([await around(1), await around(2), await around(3)]).toEqual(['甲乙', '甲乙丙', '甲乙丙丁'])
  expect(await text('kg_query_subgraph', { entity_id: ids.甲, depth: 4 })).toMatch(/param/)
  expect((await run('kg_get_knowledge', { max_entities: 1 })).relations).toMatchObject([{ from: '丁', to: '戊' }])
})

test('deleting an entity takes its relations with it, and rolling back returns them', async () => {
  const { run, ids, links } = await withChain()
  const friendsOf丙 = async () => (await run('kg_entity_relations', { entity_id: ids.丙 })).items.map(({ to }) => to)
  await run('kg_delete_entity', { entity_id: ids.乙 })
  expect([await friendsOf丙(), await run('kg_stats')]).toMatchObject([['丁'], { entities: 4, relations: 2 }])
  await run('kg_rollback', { entity_id: ids.乙 })
  await run('kg_delete_relation', { relationship_id: links[2] })
  expect(await friendsOf丙()).toEqual(['乙'])
  await run('kg_rollback', { entity_id: links[2] })
  expect(await friendsOf丙()).toEqual(['乙', '丁'])
})

test('someone else’s scope is refused by id and by name, and is never walked into', async () => {
  const { run, text, ids } = await withChain('global')
  const inPrivate = () => speaker(20003, { groupId: null })
  const { entity_id } = await run('kg_save_entity', { name: '暗恋对象', type: 'person' }, inPrivate())
  await run('kg_save_relation', { from_entity: '暗恋对象', to_entity: '甲', relation_type: '就是' }, inPrivate())

  for (const caller of [speaker(20004), speaker(20003), speaker(20004, { groupId: null })]) {
    for (const [name, args] of [
      ['kg_entity_history', { entity_id }],
      ['kg_query_subgraph', { entity_id }],
      ['kg_delete_entity', { entity_id }],
      ['kg_list_entities', { scope_id: 'user:20003' }],
      ['kg_get_knowledge', { user_id: 20005 }],
      ['kg_save_relation', { from_entity: entity_id, to_entity: '甲', relation_type: '偷看' }],
      ['kg_save_entity', { name: '谣言', type: 'event', scope_id: 'global' }],
      ['kg_save_entity', { name: '谣言', type: 'event', scope_id: 'group:300001' }],
      ['kg_update_entity', { entity_id: ids.甲, name: '改掉' }],
    ]) {
      expect(await text(name, args, caller), name).toMatch(/^\[失败:denied\]/)
    }
    expect(await text('kg_query_subgraph', { entity_id: ids.甲, depth: 3 }, caller)).not.toMatch(/暗恋|就是|失败/)
  }
  expect(await text('kg_query_subgraph', { entity_id: ids.甲 }, inPrivate())).toContain('暗恋对象')
})

test('a rollback doubles no relation, a cut list says so, and a question names what it is about', async () => {
  const { run, text, ids, links } = await withChain()
  await run('kg_delete_relation', { relationship_id: links[0] })
  await run('kg_save_relation', { from_entity: '甲', to_entity: '乙', relation_type: '朋友' })
  expect(await text('kg_rollback', { entity_id: links[0] })).toContain('已经有同样的关系（r5）')
  expect(await text('kg_rollback', { entity_id: 'r5' })).toContain('没有更早的版本')

  for (const relation_type of ['同学', '邻居']) {
    expect((await run('kg_get_knowledge', { max_entities: 1 })).note).toBeUndefined()
    await run('kg_save_relation', { from_entity: '甲', to_entity: '戊', relation_type })
  }
  expect((await run('kg_get_knowledge', { max_entities: 1 })).note).toContain('一部分')

  const owner = speaker(20001)
  await run('kg_delete_entity', { entity_id: ids.甲 }, owner)
  expect(owner.turn.questions[0]).toMatch(/删除一个条目.*\n条目：“甲”/)
})

test('a full scope still merges into the relations that it has', async () => {
  const { run, text } = await testApp({ config: { memory: { max_entries: 1 } } })
  await run('kg_save_entity', { name: '我', type: 'person' }, speaker(20003))
  const save = (relation_type) =>
    text('kg_save_relation', { from_entity: '我', to_entity: '我', relation_type }, speaker(20003))
  expect([await save('爱'), await save('爱'), await save('恨')].map((it) => it.includes('limit'))).toEqual([
    false,
    false,
    true,
  ])
})
