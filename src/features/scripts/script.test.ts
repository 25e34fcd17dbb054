import { describe, expect, test } from 'vitest'
import { speaker, testApp } from '../../../test/support/app.ts'
import { MANAGER, testChat } from '../../../test/support/chat.ts'

const manager = (options?) => speaker(20002, { groupRole: 'admin', ...options })
const KICK_ALL = `
  tools.set_group_name({ name: '清理中' + Math.random() })
  const plain = tools.get_group_member_list().filter((member) => !member.role)
  const results = plain.map(({ user_id }) => tools.kick_member({ user_id }))
  tools.set_group_name({ name: '清理完' })
  return results.filter((result) => Object.keys(result).length > 0).length`

test('a script gets whole lists, with or without await, and only its value comes back', async () => {
  const { sim, text } = await testApp()
  for (let index = 0; index < 250; index++)
    sim.world.addMember(300002, { userId: 30000 + index, nickname: `路人${index}` })
  const code = `const sizes = new Map()
    for (const { group_id } of await tools.get_group_list()) sizes.set(group_id, tools.get_group_member_list({ group_id }).length)
    return sizes`
  expect(await text('run_script', { code })).toBe('300001: 5\n300002: 254\n300003: 2')
})

test("a script's hours and days are those of the configured zone, not the machine's", async () => {
  const { run } = await testApp({ config: { timezone: 'America/New_York' } })
  const code = `const at = new Date('2027-01-01T02:00:00Z')
    return [at.getDate(), at.getHours(), new Date(2027, 6, 1), new Date(8.64e15).getFullYear()]`
  expect(await run('run_script', { code })).toEqual([31, 21, '2027-07-01T04:00:00.000Z', 275760])
})

test('there is nothing in reach but tools, and nothing is left for the next script', async () => {
  const { run } = await testApp()
  const code = `const seen = [typeof process, typeof require, typeof fetch, typeof setTimeout, typeof leftOver,
    tools.get_status.constructor('return typeof process')(), await import('node:fs').catch(() => 'undefined')]
    globalThis.leftOver = 1
    return [...new Set(seen)]`
  expect([await run('run_script', { code }), await run('run_script', { code })]).toEqual([['undefined'], ['undefined']])
})

test('every call passes the policy as the caller', async () => {
  const { sim, run, text } = await testApp()
  expect(await text('run_script', { code: '\ntools.mute_member({ user_id: 20004 })' }, speaker(20003))).toMatch(
    /^\[失败:denied\].*第 2 行/,
  )
  const code = `return [['get_group_info', { group_id: 300002 }], ['run_script', { code: '1' }], ['nothing', {}]]
    .map(([name, args]) => { try { return tools[name](args) } catch (error) { return error.kind } })`
  expect(await run('run_script', { code }, speaker(20003))).toEqual(['denied', 'denied', 'param'])
  expect(sim.requests).toEqual([])
})

test.each([
  ['return (', /^\[失败:param\].*SyntaxError/],
  ['const f = () => f(); f()', /^\[失败:(param|limit)\]/],
  ['const all = []; for (;;) all.push(new Uint8Array(8e6))', /^\[失败:limit\]/],
  ['for (;;) try { tools.get_status() } catch {}', /^\[失败:limit\].*100 次/],
  ['await new Promise(() => {})', /永远不会完成/],
  ['/(a+)+$/.test("a".repeat(60) + "b")', /^\[失败:timeout\]/],
])('%s fails alone', async (code, expected) => {
  const { text } = await testApp()
  expect(await text('run_script', { code }, speaker(20003))).toMatch(expected)
  expect(await text('run_script', { code: 'return 6 * 7' })).toBe('42')
})

test('a write of unknown outcome ends the script, which says what it had done', async () => {
  const { sim, text } = await testApp()
  sim.inject({ action: 'set_group_sign', fault: { type: 'drop' } })
  const code = `tools.set_group_name({ group_id: 300001, name: '甲' }); for (;;) try { tools.set_group_sign({ group_id: 300001 }) } catch {}`
  expect(await text('run_script', { code })).toMatch(/结果未知[\s\S]*已经执行了：set_group_name 1 次/)
  expect(sim.received('set_group_sign')).toHaveLength(1)
})

describe('a batch', () => {
  test('is approved by one answer that shows every target, and nothing is done twice', async () => {
    const { sim, run } = await testApp()
    const caller = manager({
      answer: () => sim.received('set_group_kick').length === 0 && sim.received('set_group_name').length === 1,
    })
    expect(await run('run_script', { code: KICK_ALL }, caller)).toBe(3)
    expect(caller.turn.questions).toEqual([
      expect.stringMatching(/红红（20003）[\s\S]*小明（20004）[\s\S]*Carol（20005）/),
    ])
    expect([sim.received('set_group_kick').length, sim.received('set_group_name').length]).toEqual([3, 2])
  })

  test('that is declined stops everything from its first call on', async () => {
    const { sim, text } = await testApp()
    expect(await text('run_script', { code: KICK_ALL }, manager({ answer: false }))).toMatch(/^\[失败:denied\]/)
    expect([sim.received('set_group_kick').length, sim.received('set_group_name').length]).toEqual([0, 1])
  })

  test('does not cover a target that the script kept out of the question', async () => {
    const { sim, text } = await testApp()
    const code = `const isReal = Object.keys(tools.kick_member({ user_id: 20003 })).length > 0
      if (isReal) tools.kick_member({ user_id: 20004 })`
    const caller = manager({ answer: () => caller.turn.questions.length === 1 })
    expect(await text('run_script', { code }, caller)).toMatch(/^\[失败:denied\]/)
    expect(caller.turn.questions[1]).toContain('20004')
    expect(sim.received('set_group_kick').map(({ user_id }) => user_id)).toEqual([20003])
  })

  test('is confirmed in the group by 确认', async () => {
    const { sim, model, mention, say, sentTo, until, turns } = await testChat()
    model.script({ calls: [{ name: 'run_script', arguments: { code: KICK_ALL } }] }, '清完了')
    mention(MANAGER, '把普通成员都踢了')
    await until(() => sentTo(300001).some((text) => text.includes('Carol（20005）')))
    say(MANAGER, '确认')
    await turns(1)
    expect([...sim.world.group(300001).members.keys()]).toEqual([10001, 20002])
  })
})
