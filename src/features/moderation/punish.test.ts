import { describe, expect, test } from 'vitest'
import { speaker, testApp } from '../../../test/support/app.ts'
import { groupAdmin, listeningHost } from '../../../test/support/qq.ts'

describe.each(['snowluma', 'napcat'])('on %s', (dialect) => {
  test('a mute without a duration lasts half an hour', async () => {
    const { sim, run } = await testApp({ dialect })
    expect(await run('mute_member', { user_id: '红红' }, groupAdmin())).toEqual({ user_id: 20003, muted_seconds: 1800 })
    expect(sim.received('set_group_ban')).toEqual([{ group_id: 300001, user_id: 20003, duration: 1800 }])
    expect(sim.world.member(300001, 20003).mutedUntil).toBeGreaterThan(Date.now())
  })

  test('a kick waits for confirmation, and names whom it removes', async () => {
    const { sim, run, text } = await testApp({ dialect })
    const refusing = groupAdmin({ answer: false })
    expect(await text('kick_member', { user_id: 20004 }, refusing)).toMatch(/^\[失败:denied\]/)
    expect(refusing.turn.questions[0]).toContain('小明（20004）')
    expect(sim.received('set_group_kick')).toEqual([])

    await run('kick_member', { user_id: 20004 }, groupAdmin())
    expect(sim.world.member(300001, 20004)).toBeUndefined()
  })

  test('a bot that is a plain member says that its own rank is lacking', async () => {
    const { sim, text } = await testApp({ dialect })
    expect(await text('kick_member', { group_id: 300002, user_id: 20004 })).toMatch(/^\[失败:denied\] 机器人的权限不足/)
    expect(sim.received('set_group_kick')).toEqual([])
  })
})

test('a rank that a message still shows is not enough once it has been taken away', async () => {
  const { sim, text, heard } = await listeningHost()
  const silence = (caller) => text('set_group_whole_ban', {}, caller)
  expect(await silence(speaker(20003, { groupRole: 'owner' }))).toMatch(/^\[失败:denied\] 调用者身份不够/)

  sim.emit({
    post_type: 'notice',
    notice_type: 'group_admin',
    sub_type: 'unset',
    self_id: sim.selfId,
    group_id: 300001,
    user_id: 20002,
  })
  await heard()
  expect(await silence(groupAdmin())).toMatch(/^\[失败:denied\] 调用者身份不够/)
  expect(sim.received('set_group_whole_ban')).toEqual([])
})

test('nor does it add anything to a tool that the caller may use anyway', async () => {
  const { sim, run, text } = await listeningHost({
    config: { groups: { 300001: { grants: { 20003: ['mute_member'] } } } },
  })
  const formerOwner = () => speaker(20003, { groupRole: 'owner' })
  expect(await text('mute_member', { user_id: 20002 }, formerOwner())).toContain('对方的身份太高')
  expect(sim.received('set_group_ban')).toEqual([])

  await run('set_reminder', { time: '1小时后', message: '喝水' }, speaker(20004))
  expect((await run('list_reminders', {}, groupAdmin())).total).toBe(1)
  expect((await run('list_reminders', {}, formerOwner())).total).toBe(0)
})
