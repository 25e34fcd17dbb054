import { expect, test } from 'vitest'
import { auditTables } from '../../src/audit/audit-log.ts'
import { memories } from '../../src/features/memory/memories.ts'
import { modelUsage } from '../../src/llm/usage.ts'
import { pipeline } from '../../src/runtime/pipeline.ts'
import { GROUP, MANAGER, MEMBER, OTHER, OWNER } from '../support/chat.ts'
import { toolCall } from '../support/model-server.ts'
import { TOKEN, testPanel } from './support.ts'

test('a half-refused undo says who is left, is tried again for them, and cannot itself be undone', async () => {
  const { api, sim } = await testPanel()
  const mutes = { [MEMBER]: 600, [OTHER]: 600 }
  await api.post('/tools/test', { toolName: 'mute_member', arguments: { group_id: GROUP, mutes } })
  const rows = async () => (await api.get('/audit')).rows
  await expect.poll(rows).toHaveLength(1)
  const [{ id }] = await rows()
  sim.inject({ action: 'set_group_ban', fault: { type: 'refuse', retcode: 100, wording: '不行' } })
  await expect(api.post('/audit/undo', { id })).rejects.toThrow(new RegExp(`只撤销了一部分.*\n${MEMBER}：[^[]`))
  expect((await rows()).at(-1)).toMatchObject({ isUndone: false, undo: `禁言 ${MEMBER}` })
  await api.post('/audit/undo', { id })
  expect([MEMBER, OTHER].map((user) => sim.world.member(GROUP, user).mutedUntil)).toEqual([0, 0])
  await expect.poll(rows).toHaveLength(3)
  expect((await rows()).map(({ undo, isUndone }) => undo ?? isUndone)).toEqual([false, false, true])
})

test('an undo in chat is stored with its row, and the playground’s rows never undo a real call', async () => {
  const { api, ask, command, account } = await testPanel()
  await ask(MANAGER, '把小明禁言十分钟', [toolCall('mute_member', { user_id: '小明', duration: 600 }), '好了'])
  await api.post('/playground/restart')
  const headers = { authorization: `Bearer ${TOKEN}`, 'x-baibao-account': 'playground' }
  const [{ id }] = (await api.get('/audit')).rows
  expect((await api.ask('POST', '/audit/undo', { id }, headers)).message).toContain('不能撤销')
  expect(await command(MANAGER, '#撤销')).toContain('已撤销')
  const row = (await api.get('/audit')).rows.at(-1)
  expect([row.id, row.isUndone, row.undo]).toEqual([id, true, undefined])
  expect(account.use(auditTables).all('SELECT id FROM audit WHERE is_undone')).toEqual([{ id }])
})

test('a call is found by its target, its group, an alias or its purpose, however it named them', async () => {
  const { api, ask, account } = await testPanel()
  await ask(MANAGER, '把小明禁言十分钟', [toolCall('mute_member', { user_id: '小明', duration: 600 }), '好了'])
  const inPrivate = { via: 'chat', userId: OWNER, chat: { type: 'private', id: OWNER } }
  await account.use(pipeline).run('mute_member', { group_id: GROUP, user_id: OTHER, duration: 60 }, inPrivate)
  const alias = account.use(pipeline).registry.find('mute_member').entry.forms[1].name
  const count = async (filter) => (await api.get('/audit', filter)).rows.length
  await expect.poll(() => count({})).toBe(2)
  const finding = [{ person: OTHER }, { person: '小明' }, { chat: `group:${GROUP}` }, { tool: alias }, { tool: '禁言' }]
  expect(await Promise.all(finding.map(count))).toEqual([2, 2, 2, 2, 2])
  expect(await Promise.all([{ person: MANAGER }, { person: 2000 }, { tool: '踢' }].map(count))).toEqual([1, 0, 0])
  expect(await Promise.all(['２０００４', `小明（${OTHER}）`].map((person) => count({ person })))).toEqual([2, 2])
  expect(await api.get('/qq/people', { query: 'carol' })).toMatchObject([{ name: 'Carol' }])
  expect(await api.get('/qq/names', { ids: `${MEMBER},99999` })).toEqual({ [MEMBER]: '红红' })
})

test('what a person can do takes in the bot’s rank, their own and their quota', async () => {
  const { api, sim, account } = await testPanel()
  const why = async (user, name) => {
    const tool = (await api.get('/permissions/person', { group: GROUP, user })).tools.find((each) => each.name === name)
    return tool.isAllowed || tool.why
  }
  expect([await why(MANAGER, 'mute_member'), await why(MANAGER, 'set_group_admin')]).toEqual([
    true,
    expect.stringContaining('需要群主'),
  ])
  sim.world.member(GROUP, (await api.get('/status')).accounts[0].selfId).role = 'member'
  expect(await why(MANAGER, 'mute_member')).toContain('机器人的权限不足')
  const relay = () => account.use(pipeline).call('send_to_master', { message: '在吗' }, { via: 'chat', userId: MEMBER })
  for (let used = 0; used < 3; used++)
    expect([await why(MEMBER, 'send_to_master'), (await relay()).ok]).toEqual([true, true])
  expect([await why(MEMBER, 'send_to_master'), await why(OTHER, 'send_to_master')]).toEqual([
    (await relay()).failure.message,
    true,
  ])
  await api.edit([['models', 'daily_tokens_per_user'], 100])
  account.use(modelUsage).record({ userId: MEMBER }, 'main/model', { input: 100, cached: 0, output: 0 })
  expect(await why(MEMBER, 'tool_search')).toContain('额度用完了')
})

test('a search finds every memory, a password in an address is hidden, and errors are plain', async () => {
  const { api, account, configText } = await testPanel()
  for (let number = 0; number < 260; number++) {
    const place = { group_id: GROUP, user_id: 0 }
    account.use(memories).save(place, `猫/${number}`, { content: `第 ${number} 只猫` }, { author: 0, reason: '' })
  }
  const { rows, total } = await api.get('/memories', { query: '猫', page: 13 })
  expect([total, rows.at(-1).content]).toEqual([260, '第 0 只猫'])

  const path = ['models', 'providers', 'proxy']
  const { values } = await api.edit([path, { protocol: 'openai', base_url: 'http://me:pw@127.0.0.1:1/v1' }])
  expect(values.models.providers.proxy.base_url).toBe('http://me:***@127.0.0.1:1/v1')
  await expect(api.edit([[...path, 'base_url'], 'http://me:***@127.0.0.1:1/v2'])).rejects.toThrow('被隐去的密钥')
  expect(configText()).toContain('me:pw@')

  await expect(api.edit([['mcp_tokens'], [{ name: '', token: 'a-token-of-the-tests' }]])).rejects.toThrow(
    'name：不能为空',
  )
  await expect(api.get('/audit', { limit: 500 })).rejects.toThrow('limit：不能大于 200')
})
