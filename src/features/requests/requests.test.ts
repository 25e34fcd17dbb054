import { describe, expect, test } from 'vitest'
import { speaker, testApp } from '../../../test/support/app.ts'
import { groupAdmin, listeningHost } from '../../../test/support/qq.ts'

const otherGroupsOwner = () => speaker(20004, { groupId: 300002, groupRole: 'owner' })

describe.each(['snowluma', 'napcat', 'llonebot', 'lagrange', 'go-cqhttp'])('on %s', (dialect) => {
  test('requests are listed with their events’ flags, and answered by those who manage their group', async () => {
    const { sim, run, text, heard } = await listeningHost({ dialect })
    sim.world.member(300002, 20004).role = 'owner'
    const first = sim.requestJoin({ groupId: 300001, userId: 20008 })
    const second = sim.requestJoin({ groupId: 300001, userId: 20009, comment: '想进群' })
    const friend = sim.requestFriend({ userId: 20009 })
    const invite = sim.request({ type: 'invite', groupId: 300009, userId: 20003 })
    await heard()
    const flags = async (caller) => (await run('get_group_system_msg', {}, caller)).items.map(({ flag }) => flag)
    expect(await flags()).toEqual([first, second, friend, invite])
    expect(await flags(groupAdmin())).toEqual([first, second])
    expect(await flags(otherGroupsOwner())).toEqual([])

    expect(await text('set_group_add_request', { flag: second }, otherGroupsOwner())).toMatch(/^\[失败:denied\]/)
    expect(await text('set_group_add_request', { flag: invite }, groupAdmin())).toMatch(/^\[失败:denied\]/)
    expect(await text('set_group_add_request', { flag: 'add:300001:x' }, groupAdmin())).toMatch(/^\[失败:denied\]/)
    expect(sim.received('set_group_add_request')).toEqual([])

    const manager = groupAdmin()
    await run('set_group_add_request', { user_id: 20009 }, manager)
    expect(manager.turn.questions[0]).toContain('20009 申请加入群 300001，附言：想进群')
    expect([20008, 20009].map((id) => Boolean(sim.world.member(300001, id)))).toEqual([false, true])
    expect(await text('set_group_add_request', { flag: second }, manager)).toContain('已经处理过')

    await run('set_friend_add_request', { user_id: 20009 })
    expect(sim.world.friends.has(20009)).toBe(true)
    expect(await flags()).toEqual([first, invite])
    expect(await run('delete_friend', { user_id: '路人丙', confirm: true })).toEqual({ deleted: 20009 })
    expect(await text('delete_friend', { user_id: 20009 })).toMatch(/^\[失败:onebot\]/)
  })
})

test('on SnowLuma, a request that someone rejected in QQ does not let the next applicant in', async () => {
  const { sim, text, heard } = await listeningHost()
  const flag = sim.requestJoin({ groupId: 300001, userId: 20008 })
  sim.requestJoin({ groupId: 300001, userId: 20009 })
  await heard()
  sim.world.requests.delete(sim.world.requests.values()[0].id)
  expect(await text('set_group_add_request', { flag }, groupAdmin())).toMatch(/^\[失败:onebot\].*已被别人处理/)
  expect(sim.received('set_group_add_request')).toEqual([])
})

test('on SnowLuma, a member’s guest is the group’s to admit, and is no invitation for the bot', async () => {
  const { sim, run, text, heard } = await listeningHost()
  const flag = 'invite:300001:u_inviter'
  const event = { request_type: 'group', sub_type: 'invite', group_id: 300001, user_id: 20003, flag }
  sim.emit({ post_type: 'request', self_id: sim.selfId, ...event })
  await heard()
  const data = [{ group_id: 300001, requester_uin: 0, requester_nick: '客人', flag: '22:300001:u_guest' }]
  sim.inject({ action: 'get_group_system_msg', times: Infinity, fault: { type: 'reply', data } })
  sim.inject({ action: 'set_group_add_request', fault: { type: 'reply', data: null } })

  const manager = groupAdmin()
  const { items } = await run('get_group_system_msg', {}, manager)
  expect(items).toMatchObject([{ type: 'join', name: '客人', flag: 'add:300001:u_guest' }])
  expect(await text('set_group_add_request', { flag })).toMatch(/^\[失败:param\].*邀请别人/)
  await run('set_group_add_request', { flag: items[0].flag }, manager)
  expect(manager.turn.questions[0]).toContain('客人 申请加入群 300001')
  expect(sim.received('set_group_add_request')).toEqual([{ flag: items[0].flag, approve: true, sub_type: 'add' }])
})

test.each(['napcat', 'llonebot'])(
  'on %s an unheard request can be answered, and an invitation names the inviter',
  async (dialect) => {
    const { sim, run } = await testApp({ dialect })
    for (const userId of [20008, 20009]) sim.requestJoin({ groupId: 300001, userId })
    sim.request({ type: 'invite', groupId: 300009, userId: 20003 })
    await run('set_group_add_request', { user_id: 20009 })
    expect([20008, 20009].map((id) => Boolean(sim.world.member(300001, id)))).toEqual([false, true])
    expect((await run('get_group_system_msg')).items.at(-1)).toMatchObject({ type: 'invite', user_id: 20003 })
  },
)

test('SnowLuma lists such a request by name alone, and its flag answers that person', async () => {
  const { sim, run } = await testApp()
  for (const userId of [20008, 20009]) sim.requestJoin({ groupId: 300001, userId })
  const listed = (await run('get_group_system_msg')).items[1]
  expect(listed).toMatchObject({ user_id: undefined, name: '路人丙', note: '可能已处理过' })
  const manager = groupAdmin()
  await run('set_group_add_request', { flag: listed.flag }, manager)
  expect(manager.turn.questions[0]).toContain('路人丙 申请加入群 300001')
  expect([20008, 20009].map((id) => Boolean(sim.world.member(300001, id)))).toEqual([false, true])
})

test('SnowLuma’s notices that someone left or was removed are no requests', async () => {
  const { sim, run } = await testApp()
  const data = [6, 13].map((type) => ({ group_id: 300001, requester_uin: 0, flag: `${type}:300001:u_x` }))
  sim.inject({ action: 'get_group_system_msg', fault: { type: 'reply', data } })
  expect((await run('get_group_system_msg')).items).toEqual([])
})

test('on NapCat, a request that someone answered in QQ is not reported as approved', async () => {
  const { sim, text } = await testApp({ dialect: 'napcat' })
  const flag = sim.requestJoin({ groupId: 300001, userId: 20009 })
  const data = { join_requests: [{ request_id: Number(flag), group_id: 300001, invitor_uin: 20009, checked: true }] }
  sim.inject({ action: 'get_group_system_msg', fault: { type: 'reply', data } })
  expect(await text('set_group_add_request', { flag })).toMatch(/^\[失败:onebot\].*已被别人处理/)
  expect(sim.received('set_group_add_request')).toEqual([])
})
