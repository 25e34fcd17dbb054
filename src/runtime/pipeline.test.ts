import { describe, expect, test } from 'vitest'
import * as z from 'zod'
import { OWNER, speaker, testApp } from '../../test/support/app.ts'
import { auditTables } from '../audit/audit-log.ts'
import { describeTool } from './describe-tool.ts'
import { groupId } from './fields/chats.ts'
import { pipeline } from './pipeline.ts'
import { chargeDaily } from './quota.ts'
import { registry } from './registry.ts'
import { defineTool } from './tool.ts'

/** An app with one more tool, called `probe` unless `tool` says otherwise. */
async function appWith(tool) {
  const app = await testApp()
  const base = {
    name: 'probe',
    category: 'custom',
    description: '测试',
    effect: 'read',
    role: 'member',
    input: z.object({}),
  }
  const definition = defineTool({ ...base, ...tool })
  return { ...app, remove: app.root.use(registry).add(describeTool(definition, 'custom'), definition) }
}

describe('arguments', () => {
  test('are read as meant: numbers as text, null for omitted, a structure as JSON', async () => {
    const input = z.object({
      group_id: groupId,
      id: z.string(),
      on: z.boolean(),
      list: z.array(z.int()),
      note: z.string().optional(),
    })
    const { run } = await appWith({ input, run: (args) => args })
    expect(await run('probe', { group_id: ' ３００００１', id: 7, on: 'False', list: '["1", 2]', note: null })).toEqual(
      {
        group_id: 300001,
        id: '7',
        on: false,
        list: [1, 2],
      },
    )
  })

  test.each([
    [{ groupId: 300001, user_id: 20003 }, 'groupId：没有这一项，是不是想写 group_id？'],
    [{ group_id: 300001 }, 'user_id：缺少这一必填项'],
    [{ user_id: 20003 }, 'group_id：缺少这一必填项'],
    [{ group_id: '', user_id: 20003 }, 'group_id：应为数字'],
    [{ group_id: true, user_id: 20003 }, 'group_id：应为数字'],
    [{ group_id: 300001.5, user_id: 20003 }, 'group_id：应为整数'],
    [{ group_id: 300001, user_id: 2 ** 60 }, 'user_id：应为文本'],
    [[], '应为对象'],
  ])('%j is refused before OneBot hears of it', async (args, problem) => {
    const { sim, text } = await testApp()
    const result = await text('get_group_member_info', args)
    expect(result).toMatch(/^\[失败:param\]/)
    expect(result).toContain(problem)
    expect(sim.requests).toEqual([])
  })

  test('that name several members do nothing and list them', async () => {
    const { sim, text } = await testApp()
    sim.world.addMember(300001, { userId: 20006, nickname: '另一个', card: '小明' })
    expect(await text('mute_member', { group_id: 300001, user_id: '小明' })).toMatch(/param.*20004.*20006/)
    expect(sim.received('set_group_ban')).toEqual([])
  })

  test('a group may be left out in chat', () => {
    const tool = defineTool({
      name: 'probe',
      description: '测试',
      keywords: [],
      effect: 'read',
      role: 'member',
      input: z.object({ group_id: groupId }),
      run: (args) => args,
    })
    expect(describeTool(tool, 'custom').forms[0].chatDefaults).toEqual(['group_id'])
  })
})

test('an unknown name gets a guess', async () => {
  expect(await (await testApp()).text('get_grop_list')).toMatch(/^\[失败:param\][\s\S]*是不是想用 get_group_list/)
})

test('a bug is an internal failure, logged with its stack and without secrets', async () => {
  const { sim, text, logged } = await appWith({ run: () => Promise.reject(new TypeError(`bad ${sim.token}`)) })
  expect(await text('probe')).toMatch(/^\[失败:internal\] .*bad \*\*\*/)
  expect(logged.join()).toMatch(/TypeError: bad \*\*\*\n\s+at /)
})

test('a write that overruns its deadline has an unknown outcome, and sends nothing afterwards', async () => {
  let late
  const run = (_args, { signal, qq }) => {
    late = new Promise((resolve) => signal.addEventListener('abort', resolve)).then(() => qq.api.signIn(300001))
    late.catch(() => {})
    return new Promise(() => {})
  }
  const { sim, text } = await appWith({ effect: 'write', timeoutMs: 20, run })
  expect(await text('probe')).toMatch(/^\[失败:timeout\].*结果未知/)
  await expect(late).rejects.toMatchObject({ kind: 'timeout' })
  expect(sim.requests).toEqual([])
})

test('a long result can be read to its end, by its caller alone', async () => {
  const whole = Array.from({ length: 9000 }, (_, index) => `${index}😀`).join('')
  const { text } = await appWith({ run: () => whole })
  const caller = speaker(20003)
  let [part, read] = [await text('probe', {}, caller), '']
  expect(await text('read_result', JSON.parse(/\{.*\}/.exec(part)[0]), speaker(20004))).toMatch(/^\[失败:param\]/)
  for (let cut = part.lastIndexOf('\n[已截断'); cut > 0; cut = part.lastIndexOf('\n[已截断')) {
    expect(part.length).toBeLessThanOrEqual(16_000)
    read += part.slice(0, cut)
    part = await text('read_result', JSON.parse(/\{.*\}/.exec(part)[0]), caller)
  }
  expect(read + part).toBe(whole)
})

test('a quota binds each member, and not the owner', async () => {
  const prepare = (_args, plan) => chargeDaily(plan, { name: 'probe', label: '测试', limit: 1 })
  const { text } = await appWith({ prepare, run: () => '好' })
  const results = []
  for (const userId of [20003, 20003, 20004, 20001, 20001])
    results.push((await text('probe', {}, speaker(userId))).slice(0, 10))
  expect(results).toEqual(['好', '[失败:limit]', '好', '好', '好'])
})

test('an added tool that takes a built-in’s name keeps its role, until it is removed', async () => {
  const { text, remove } = await appWith({ name: 'get_group_list', run: () => '替身' })
  expect([await text('get_group_list'), await text('get_group_list', {}, speaker(20003))]).toEqual([
    '替身',
    expect.stringMatching(/denied/),
  ])
  expect(await text('tool_search', { query: 'get_group_list' })).toMatch(/^get_group_list\(\) 测试/)
  remove()
  expect(await text('get_group_list')).toContain('测试一群')
})

test('a cancelled call does not run', async () => {
  const { sim, account } = await testApp()
  const outcome = await account
    .use(pipeline)
    .call('set_group_sign', { group_id: 300001 }, OWNER, { signal: AbortSignal.abort() })
  expect([outcome.ok, sim.received('set_group_sign')]).toEqual([false, []])
})

test('every call is audited once, as the tool that ran and for whom', async () => {
  const { sim, account, text } = await testApp()
  await text('get_group_info', { group_id: 300001 })
  await text('call_tool', { name: 'set_group_ban', arguments: { user_id: 20004 } }, speaker(20003))
  await text('set_group_name', { group_id: 300001, name: sim.token })
  expect(
    account.use(auditTables).all('SELECT via, caller, chat, tool, arguments, outcome FROM audit').map(Object.values),
  ).toEqual([
    ['cli', '', null, 'get_group_info', '{"group_id":300001}', 'ok'],
    ['chat', '20003', 'group:300001', 'set_group_ban', '{"user_id":20004}', 'denied'],
    ['cli', '', null, 'set_group_name', '{"group_id":300001,"name":"***"}', 'ok'],
  ])
})
