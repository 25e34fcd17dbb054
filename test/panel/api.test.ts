import { expect, test } from 'vitest'
import { BUILTIN_CATEGORIES } from '../../src/runtime/categories.ts'
import { GROUP, MANAGER, MEMBER, OTHER, OWNER } from '../support/chat.ts'
import { toolCall } from '../support/model-server.ts'
import { testPanel } from './support.ts'

test('the switches keep chatai-plugin’s fields, report what is in effect and apply at once', async () => {
  const { api, text, configText } = await testPanel({
    config: { builtinTools: { enabledCategories: ['basic', 'utils'] } },
  })
  const { code, data } = await api.ask('GET', '/tools/builtin/config')
  expect({ code, ...data }).toEqual({
    code: 0,
    enabled: true,
    enabledCategories: ['basic', 'utils'],
    allowedTools: [],
    disabledTools: [],
    allowDangerous: false,
    dangerousTools: expect.arrayContaining(['call_api']),
  })
  expect(await api.put('/tools/builtin/config', data)).toEqual({ success: true, config: data })
  expect(await text('get_group_list')).toMatch(/^\[失败:denied\]/)

  await api.put('/tools/builtin/config', { enabledCategories: BUILTIN_CATEGORIES.filter((key) => key !== 'admin') })
  expect(configText()).not.toContain('enabledCategories')
  expect(await text('get_group_list')).toContain('测试一群')
  await api.post('/tools/builtin/tool/toggle', { toolName: 'get_group_list', enabled: false })
  expect(await api.post('/tools/test', { toolName: 'get_group_list' })).toMatchObject({
    success: false,
    kind: 'denied',
  })
  await expect(api.put('/tools/builtin/config', { allowDangerous: true })).rejects.toThrow('builtinTools.unlock')
  await expect(api.put('/tools/builtin/config', { enabledCategories: ['basik'] })).rejects.toThrow('basic')
})

test('a locked tool says why it is unavailable, and opens only when unlocked by name', async () => {
  const { api } = await testPanel()
  const callApi = async () =>
    (await api.get('/tools/builtin/categories')).flatMap(({ tools }) => tools).find(({ name }) => name === 'call_api')
  expect(await api.get('/tools/builtin/categories')).toHaveLength(25)
  await api.post('/tools/builtin/tool/toggle', { toolName: 'call_api', enabled: true })
  expect(await callApi()).toMatchObject({ enabled: false, unavailable: expect.stringContaining('默认锁定') })
  await api.post('/tools/builtin/tool/toggle', { toolName: 'call_api', enabled: true, unlock: true })
  expect(await callApi()).toMatchObject({ enabled: true })
  expect(await callApi()).not.toHaveProperty('unavailable')
})

test('it says what a person can do in a group, and why', async () => {
  const groups = { [GROUP]: { tools: { web: 'off' }, grants: { [MEMBER]: ['mute_member'] } } }
  const { api } = await testPanel({ config: { groups } })
  const verdict = async (user, name) =>
    (await api.get('/permissions/person', { group: GROUP, user })).tools.find((tool) => tool.name === name)
  expect(await verdict(MEMBER, 'mute_member')).toMatchObject({ isAllowed: true, why: '在本群被单独准许' })
  expect(await verdict(MANAGER, 'mute_member')).toMatchObject({
    isAllowed: true,
    why: expect.stringContaining('身份足够'),
  })
  expect(await verdict(OTHER, 'mute_member')).toMatchObject({
    isAllowed: false,
    why: expect.stringContaining('身份不够'),
  })
  expect(await verdict(OWNER, 'fetch_url')).toMatchObject({ isAllowed: false, why: expect.stringContaining('已停用') })
})

test('calls and messages are counted, filtered and undone', async () => {
  const { api, ask, sim } = await testPanel()
  const mute = toolCall('mute_member', { user_id: OTHER, duration: 600 })
  await ask(MEMBER, '禁言他', [mute, '不行'])
  await ask(MANAGER, '把小明禁言十分钟', [mute, '好了'])
  expect((await api.get('/overview/days', { days: 7 })).at(-1)).toMatchObject({
    messages: 2,
    calls: 2,
    failures: 1,
    tokens: 440,
  })
  expect(await api.get('/overview/leaders', { days: 1, by: 'user', measure: 'failures' })).toEqual([
    { id: MEMBER, value: 1 },
  ])

  const callers = async (filter) => (await api.get('/audit', filter)).rows.map(({ caller }) => Number(caller))
  expect(await callers({ tool: 'mute_member', chat: `group:${GROUP}` })).toEqual([MANAGER, MEMBER])
  expect(await callers({ only: 'failed' })).toEqual([MEMBER])
  expect(await callers({ day: '2020-01-01' })).toEqual([])
  const first = await api.get('/audit', { limit: 1 })
  expect(await callers({ before: first.next })).toEqual([MEMBER])

  const [{ id, undo }] = first.rows
  expect(undo).toContain(String(OTHER))
  await api.post('/audit/undo', { id })
  expect(sim.world.member(GROUP, OTHER).mutedUntil).toBe(0)
  await expect(api.post('/audit/undo', { id })).rejects.toThrow('不能撤销')
})

test('the simulator’s groups and people are never offered for saving', async () => {
  const { api } = await testPanel()
  expect(await api.get('/qq/members', { group: GROUP, query: '红' })).toEqual([
    { userId: MEMBER, name: '红红', role: 'member' },
  ])
  await api.edit([['onebot', 0], undefined])
  expect((await api.get('/status')).isSimulated).toBe(true)
  expect([await api.get('/qq/groups'), await api.get('/qq/members', { group: GROUP })]).toEqual([[], []])
})
