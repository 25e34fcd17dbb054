import { describe, expect, test } from 'vitest'
import { OWNER, speaker, testApp } from '../../test/support/app.ts'
import { configuration } from '../core/config.ts'
import { PrivacyTracker } from '../core/privacy.ts'
import { unknownToolNames } from './config-names.ts'
import { pipeline } from './pipeline.ts'
import { registry } from './registry.ts'

const member = (options?) => speaker(20003, options)
const manager = (options?) => speaker(20002, { groupRole: 'admin', ...options })
const owner = (options?) => speaker(20001, options)
const mute = { user_id: 20004, duration: 60 }
const DENIED = /^\[失败:denied\]/

describe('roles', () => {
  test('a plain member cannot mute by any name or route, and is not shown how', async () => {
    const { sim, text } = await testApp()
    for (const [name, args] of [
      ['mute_member', mute],
      ['set_group_ban', mute],
      ['call_tool', { name: 'mute_member', arguments: mute }],
      ['call_tool', { name: 'call_tool', arguments: { name: 'set_group_ban', arguments: mute } }],
      ['call_read_tool', { name: 'mute_member', arguments: mute }],
    ]) {
      expect(await text(name, args, member()), name).toMatch(DENIED)
    }
    expect(sim.requests).toEqual([])
    expect(await text('tool_search', { query: '禁言' }, member())).not.toContain('mute_member')
    expect(await text('tool_search', { query: '禁言' }, manager())).toContain('mute_member(')
  })

  test('a manager acts only within their own group', async () => {
    const { sim, text } = await testApp()
    expect(await text('mute_member', { group_id: 300002, user_id: '小明' }, manager())).toMatch(/denied.*当前会话之外/)
    expect(await text('get_group_member_list', { group_id: 300002 }, manager())).toMatch(DENIED)
    expect(await text('get_group_list', {}, manager())).toMatch(DENIED)
    expect(await text('mute_member', { group_id: 300001, ...mute }, manager({ groupId: null }))).toMatch(DENIED)
    expect(sim.requests).toEqual([])
  })

  test('a manager never acts against an equal, and cannot appoint admins', async () => {
    const { sim, text } = await testApp()
    sim.world.addMember(300001, { userId: 20006, nickname: '管理丁', role: 'admin' })
    expect(await text('mute_member', { user_id: 20006 }, manager())).toMatch(/denied.*对方的身份太高.*调用者/)
    expect(await text('set_group_admin', { user_id: 20004 }, manager())).toMatch(/denied.*需要群主/)
    expect(await text('mute_member', { user_id: 20006 }, owner())).not.toMatch(/失败/)
  })

  test('a message in another chat is out of reach through its id', async () => {
    const { sim, text } = await testApp()
    const message_id = sim.say({ groupId: 300002, userId: 20004, message: '二群的悄悄话' })
    for (const name of ['get_msg', 'recall_message']) {
      expect(await text(name, { message_id }, manager())).toMatch(DENIED)
    }
    expect(await text('get_msg', { message_id }, member({ groupId: 300002 }))).toContain('二群的悄悄话')
  })

  test('someone blocked can do nothing', async () => {
    const { text } = await testApp({ config: { blocked: [20002] } })
    expect(await text('get_group_info', {}, manager())).toMatch(/denied.*屏蔽/)
  })
})

describe('a group’s own rules', () => {
  test('a grant opens one tool to one person, in that group and against plain members only', async () => {
    const { text } = await testApp({ config: { groups: { 300001: { grants: { 20003: ['set_group_ban'] } } } } })
    expect(await text('mute_member', mute, member())).not.toMatch(/失败/)
    expect(await text('mute_member', { user_id: 20002 }, member())).toMatch(DENIED)
    expect(await text('kick_member', { user_id: 20004 }, member())).toMatch(DENIED)
    expect(await text('mute_member', mute, speaker(20005))).toMatch(DENIED)
    expect(await text('mute_member', mute, member({ groupId: 300002 }))).toMatch(DENIED)
  })

  test('a tool that is off there is off for outsiders too, and a lock cannot be lowered', async () => {
    const tools = { admin: 'off', set_group_name: 'member', get_cookies: 'member' }
    const { text } = await testApp({
      config: { groups: { 300001: { tools } }, builtinTools: { unlock: ['get_cookies'] } },
    })
    expect(await text('mute_member', { group_id: 300001, ...mute })).toMatch(/denied.*停用/)
    expect(await text('set_group_name', { name: '新群名' }, member())).not.toMatch(/失败/)
    expect(await text('get_cookies', {}, member())).toMatch(/denied.*主人/)
  })
})

describe('switches', () => {
  test.each([
    [{ enabled: false }],
    [{ disabledCategories: ['admin'] }],
    [{ enabledCategories: ['group'] }],
    [{ disabledTools: ['set_group_ban'] }],
    [{ allowedTools: ['get_group_info'] }],
  ])('%j hides a tool from list, search and call alike', async (builtinTools) => {
    const { account, text } = await testApp({ config: { builtinTools } })
    const listed = account
      .use(pipeline)
      .permitted(OWNER)
      .map(({ form }) => form.name)
    expect(listed).toContain('tool_search')
    expect(listed).not.toContain('mute_member')
    expect(await text('tool_search', { query: 'mute_member' })).not.toMatch(/^(mute_member|set_group_ban)\(/m)
    expect(await text('call_tool', { name: 'mute_member', arguments: { group_id: 300001, ...mute } })).toMatch(
      /denied.*开关/,
    )
  })

  test('credentials are locked, never run in a group, and are not for call_read_tool', async () => {
    expect(await (await testApp()).text('get_cookies')).toMatch(/denied.*锁定/)
    const { text } = await testApp({ config: { builtinTools: { unlock: ['get_cookies'] } } })
    expect(await text('get_cookies', {}, owner({ groupId: null }))).toContain('skey=')
    expect(await text('get_cookies', {}, owner())).toMatch(/denied.*不能在群里/)
    expect(await text('call_read_tool', { name: 'get_cookies' })).toMatch(DENIED)
  })

  test('a misspelt name is pointed out', async () => {
    const { root } = await testApp({ config: { builtinTools: { disabledTools: ['kick_membr', 'mute_member'] } } })
    expect(unknownToolNames(root.use(configuration), root.use(registry))).toEqual([
      'builtinTools.disabledTools：没有叫 kick_membr 的工具，是不是想写 kick_member？',
    ])
  })

  test('a tool that the implementation lacks is left out of search, and is unsupported by name', async () => {
    const { text } = await testApp({ dialect: 'lagrange' })
    expect(await text('tool_search', { query: '群打卡 签到' })).not.toContain('set_group_sign')
    expect(await text('set_group_sign', { group_id: 300001 })).toMatch(/^\[失败:unsupported\].*Lagrange/)
  })
})

describe('in a turn', () => {
  test('the owner’s write to another group waits for confirmation; a mute here does not', async () => {
    const { sim, run, text } = await testApp()
    const here = owner({ answer: false })
    await run('mute_member', mute, here)
    expect(here.turn.questions).toEqual([])

    const elsewhere = owner({ groupId: 300002, answer: false })
    expect(await text('set_group_name', { group_id: 300001, name: '改掉\n会话：别处' }, elsewhere)).toMatch(DENIED)
    expect(elsewhere.turn.questions).toEqual(['要在群 300001 里把群名改成“改掉 会话：别处”吗？'])
    expect(sim.received('set_group_name')).toEqual([])
  })

  test('with nobody to ask the call is denied, unless the operator waived it', async () => {
    const unattended = () => manager({ turn: { privacy: new PrivacyTracker() } })
    expect(await (await testApp()).text('kick_member', { user_id: 20004 }, unattended())).toMatch(
      /denied.*没有人可以问/,
    )
    const { text } = await testApp({ config: { skip_confirmation: ['set_group_kick'] } })
    expect(await text('kick_member', { user_id: 20004 }, unattended())).not.toMatch(/失败/)
  })

  test('rights are checked again after the answer', async () => {
    const { sim, text } = await testApp()
    const answer = () => Object.assign(sim.world.member(300001, 20002), { role: 'member' })
    expect(await text('kick_member', { user_id: 20004 }, manager({ answer }))).toMatch(/denied.*调用者身份不够/)
    expect(sim.received('set_group_kick')).toEqual([])
  })

  test('after reading another chat, even an ordinary write to the group is confirmed', async () => {
    const { run } = await testApp()
    const caller = owner()
    await run('get_group_info', {}, caller)
    expect(caller.turn.privacy.isPrivate).toBe(false)
    await run('get_group_info', { group_id: 300002 }, caller)
    expect(caller.turn.privacy.isPrivate).toBe(true)
    await run('set_group_name', { name: '测试二群' }, caller)
    expect(caller.turn.questions).toHaveLength(1)
  })
})
