import { expect, test } from 'vitest'
import { speaker, testApp } from '../../../test/support/app.ts'
import { member, PIXEL } from '../../../test/support/qq.ts'

const ids = (page) => page.items.map(({ user_id, group_id }) => user_id ?? group_id)

test.each(['snowluma', 'napcat'])('groups, members and people on %s', async (dialect) => {
  const { sim, run, text } = await testApp({ dialect })
  sim.world.addMember(300001, { userId: 20006, nickname: '明' })
  expect(await run('get_current_group', {}, member())).toMatchObject({ group_name: '测试一群', member_count: 6 })
  expect(await run('get_group_admins', {}, member())).toMatchObject([{ user_id: 10001 }, { user_id: 20002 }])
  expect(ids(await run('search_group_member', { keyword: '明' }, member()))).toEqual([20006, 20004])
  expect(ids(await run('search_group_member', { keyword: 'ＣＡＲ' }, member()))).toEqual([20005])
  expect(sim.received('get_group_member_list')).toHaveLength(1)
  expect(ids(await run('search_group', { keyword: '二群' }))).toEqual([300002])
  expect(ids(await run('search_friend', { keyword: '老甲' }))).toEqual([20001])

  expect(await run('check_in_group', { user_id: 20004 }, member())).toMatchObject({ in_group: true })
  expect(await run('check_in_group', { user_id: 20009 }, member())).toEqual({ in_group: false, user_id: 20009 })
  expect(await text('check_in_group', { user_id: 20004, group_id: 399999 })).toMatch(/^\[失败:onebot\]/)

  expect(await run('get_user_profile', {}, member())).toMatchObject({ user_id: 20003, nickname: '小红' })
  expect(await run('get_stranger_info', { user_id: '老甲' })).toMatchObject({ user_id: 20001 })
  expect(await text('get_user_info', { user_id: 29999 })).toMatch(/^\[失败:onebot\].*目标不存在/)
  expect((await run('get_avatar', { type: 'user', id: '小明', size: 100 }, member())).url).toMatch(/nk=20004&s=100$/)
  expect((await run('get_avatar', { type: 'group', id: 300002 })).url).toBe('https://p.qlogo.cn/gh/300002/300002/640')
  expect(await run('get_sender_info', {}, speaker(20002, { groupRole: 'admin' }))).toMatchObject({ role: 'manager' })
  expect(await run('get_self_info')).toMatchObject({ user_id: 10001, online: true, friend_count: 2, group_count: 3 })
  expect(await text('get_bot_info', {}, member())).not.toContain('count')
})

test('a name is read as people see it and as results write it, and look-alikes are never guessed', async () => {
  const { sim, run, text } = await testApp()
  const names = ['666', '阿花❤️', '张  三', '\u3164', '小明\u3164', '20003', '红红(20003)']
  for (const [index, nickname] of names.entries()) sim.world.addMember(300001, { userId: 20010 + index, nickname })
  const meant = { 666: 20010, '阿花❤': 20011, '张 三': 20012, '\u3164': 20013, 20003: 20003, '@小明（20004）': 20004 }
  for (const [user_id, number] of Object.entries(meant)) {
    expect((await run('get_group_member_info', { user_id }, member())).user_id, user_id).toBe(number)
  }
  for (const user_id of ['小明', '红红(20003)']) {
    expect(await text('at_user', { user_id }, member())).toContain('有 2 个成员叫')
  }
  expect(await text('at_user', { user_id: '小明(20005)' }, member())).toContain('没有叫')
  expect(ids(await run('search_group_member', { keyword: '@阿花' }, member()))).toEqual([20011])
  expect(ids(await run('search_group_member', { keyword: '\u200b' }, member()))).toEqual([])
})

test('a member learns nothing of the bot’s friends, and has it like only those in the chat', async () => {
  const { sim, run, text } = await testApp()
  expect(await run('check_is_friend', {}, member())).toEqual({ user_id: 20003, is_friend: true })
  expect(await text('check_is_friend', { user_id: 20001 }, member())).toMatch(/^\[失败:denied\]/)
  expect(await text('get_user_info', { user_id: '老甲' }, member({ groupId: 0 }))).toMatch(/^\[失败:denied\]/)
  expect(await text('send_like', { user_id: 20009 }, member())).toMatch(/^\[失败:denied\]/)
  await run('send_like', { user_id: '小明', times: 10 }, member())
  expect(sim.received('send_like')).toEqual([{ user_id: 20004, times: 10 }])
})

test('the account’s avatar, and what only go-cqhttp knows of it', async () => {
  const [current, old] = await Promise.all([testApp({ dialect: 'napcat' }), testApp({ dialect: 'go-cqhttp' })])
  await current.run('set_qq_avatar', { file: PIXEL })
  expect(current.sim.received('set_qq_avatar')).toEqual([{ file: PIXEL }])
  for (const name of ['get_online_clients', 'get_model_show']) {
    expect(await current.text(name)).toMatch(/^\[失败:unsupported\]/)
    expect(await old.text(name)).toContain('模拟器')
  }
})
