import { expect, test } from 'vitest'
import { testApp } from '../../../test/support/app.ts'
import { groupAdmin } from '../../../test/support/qq.ts'

test('a batch authorises each member alone, and reports every outcome', async () => {
  const { sim, run, text } = await testApp({ dialect: 'napcat' })
  sim.world.addMember(300001, { userId: 20006, nickname: '另一位管理', role: 'admin' })
  const result = await run('mute_member', { mutes: { 红红: 60, 20006: 60, 29999: 60, 小红: 5 } }, groupAdmin())
  expect(result).toEqual({
    succeeded: 1,
    failed: 3,
    results: [
      { user_id: '20006', error: expect.stringMatching(/^\[失败:denied\] 对方的身份太高/) },
      { user_id: '29999', error: expect.stringMatching(/^\[失败:onebot\] 目标不存在/) },
      { user_id: 20003, muted_seconds: 60 },
      { user_id: '小红', error: expect.stringContaining('重复') },
    ],
  })
  expect(sim.received('set_group_ban')).toEqual([{ group_id: 300001, user_id: 20003, duration: 60 }])

  expect(await text('set_group_card', { user_id: 20003 }, groupAdmin())).toContain('缺少 card')

  // NapCat would answer each of these `ok`.
  const group_id = 300001
  expect(await text('set_group_admin', { group_id, user_ids: [20009, 10001] })).toMatch(/目标不存在[\s\S]*是群主/)
  expect(await text('set_group_special_title', { group_id, user_id: 20009, title: '龙王' })).toContain('目标不存在')

  const asking = groupAdmin()
  expect(await text('kick_member', { user_ids: [20006, 20002] }, asking)).toMatch(/^\[失败:denied\] 2 项都没有成功/)
  expect(asking.turn.questions).toEqual([])
  await run('kick_member', { user_ids: ['小明', 'carol'], reject_add: true }, asking)
  expect(asking.turn.questions).toEqual([expect.stringMatching(/小明（20004）、Carol（20005）踢出群，并且不许再加/)])
  expect([...sim.world.group(300001).members.keys()]).toEqual([10001, 20002, 20003, 20006])
})

test('a batch goes on after QQ refuses one member, and stops at a rate limit', async () => {
  const { sim, run, text } = await testApp()
  const args = { group_id: 300001, cards: { 20003: '甲', 20004: '乙', 20005: '' } }
  const refuse = (wording) => sim.inject({ action: 'set_group_card', fault: { type: 'refuse', retcode: 100, wording } })
  refuse('名片含敏感词')
  expect(await run('set_group_card', args)).toMatchObject({ succeeded: 2, failed: 1 })
  expect(sim.world.member(300001, 20004).card).toBe('乙')
  refuse('操作频繁')
  expect(await text('set_group_card', args)).toMatch(/^\[失败:onebot\] 3 项都没有成功[\s\S]*20005：没有执行/)
  expect(sim.received('set_group_card')).toHaveLength(4)
})

test('titles and admins go in batches too, and none expires', async () => {
  const { sim, run, text } = await testApp()
  await run('set_group_special_title', { group_id: 300001, titles: { 小明: '龙王', 20005: '学霸' }, duration: -1 })
  await run('set_group_admin', { group_id: 300001, user_ids: [20004, 20005], enable: true })
  expect(sim.world.member(300001, 20004)).toMatchObject({ title: '龙王', role: 'admin' })
  expect(sim.world.member(300001, 20005)).toMatchObject({ title: '学霸', role: 'admin' })
  const timed = { group_id: 300001, user_id: 20003, title: '今日之星', duration: 60 }
  expect(await text('set_group_special_title', timed)).toMatch(/^\[失败:unsupported\]/)
  expect(await text('set_group_card', { group_id: 300001, user_id: 20003 })).toMatch(/^\[失败:param\]/)
  expect(await text('mute_member', { group_id: 300001, user_id: 20003, mutes: { 20004: 1 } })).toMatch(
    /^\[失败:param\]/,
  )
})
