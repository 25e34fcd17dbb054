import { describe, expect, test } from 'vitest'
import { speaker, testApp } from '../../../../test/support/app.ts'
import { listeningHost, PIXEL } from '../../../../test/support/qq.ts'
import { qqAccount } from '../../account.ts'
import { groupChat, privateChat } from '../../chat.ts'
import { unfoldForward } from '../../forwards.ts'
import { QQ } from '../../qq.ts'
import { dialectOf } from '../dialects/index.ts'
import { toMessage } from '../events.ts'
import { ActionRefusal } from '../refusal.ts'
import { OPERATIONS } from './index.ts'

const group_id = 300001
/** The bot is a plain member here. */
const OTHER_GROUP = 300002

async function on(dialect) {
  const app = await testApp({ dialect })
  const answer = (action, data) => app.sim.inject({ action, fault: { type: 'reply', data } })
  return { ...app, answer, qq: new QQ(app.account.use(qqAccount)) }
}

describe('an `ok` for which nothing was done is no success', () => {
  test.each(['snowluma', 'napcat', 'llonebot'])('on %s, recalling what the bot may not', async (dialect) => {
    const { sim, text } = await on(dialect)
    const inGroup = sim.say({ groupId: OTHER_GROUP, userId: 20003, message: '广告' })
    expect(await text('delete_msg', { message_id: inGroup })).toMatch(/^\[失败:(denied|onebot)\].*权限不足/)
    const inPrivate = sim.say({ userId: 20001, message: '说错了' })
    expect(await text('delete_msg', { message_id: inPrivate })).toMatch(/^\[失败:(param|onebot)\]/)
  })

  test.each(['napcat', 'lagrange'])('on %s, leaving a group that the bot is not in', async (dialect) => {
    const { text } = await on(dialect)
    expect(await text('set_group_leave', { group_id: 399999 })).toContain('机器人不在群 399999 里')
  })

  test.each([
    ['lagrange', ''],
    ['go-cqhttp', { notice_id: '' }],
  ])('on %s, posting or deleting a notice that QQ refuses', async (dialect, blankId) => {
    const { run, text, answer } = await on(dialect)
    await run('send_group_notice', { group_id, content: '群规' })
    answer('_send_group_notice', blankId)
    expect(await text('send_group_notice', { group_id, content: '新群规' })).toContain('没有生效')
    answer('_del_group_notice', null)
    expect(await text('delete_group_notice', { group_id, index: 1 })).toContain('没有生效')
    expect(await run('delete_group_notice', { group_id, index: 1 })).toHaveProperty('deleted')
  })

  test('on NapCat, moving or renaming a file that QQ leaves as it is', async () => {
    const { run, text, answer } = await on('napcat')
    await run('upload_group_file', { group_id, file_url: PIXEL, name: '点.gif' })
    const { folder_id } = await run('create_group_folder', { group_id, name: '图' })
    const { file_id } = (await run('get_group_files', { group_id })).files.items.find(({ name }) => name === '点.gif')
    const changes = {
      rename_group_file: { group_id, file_id, new_name: '新.gif' },
      move_group_file: { group_id, file_id, target_directory: folder_id },
    }
    for (const [action, args] of Object.entries(changes)) {
      answer(action, { ok: true })
      expect(await text(action, args)).toContain('没有生效')
      expect(await run(action, args)).toMatchObject({ file_id })
    }
  })

  test('on go-cqhttp, a text over its limit, the owner’s card and the owner’s leaving', async () => {
    const { sim, run, text } = await on('go-cqhttp')
    for (const [tool, key, most] of [
      ['set_group_card', 'card', 20],
      ['set_group_special_title', 'title', 6],
      ['set_group_name', 'name', 19],
    ]) {
      const args = (length) => ({ group_id, ...(key !== 'name' && { user_id: 20003 }), [key]: '字'.repeat(length) })
      expect(await text(tool, args(most + 1))).toMatch(/^\[失败:limit\]/)
      await run(tool, args(most))
      expect({ ...sim.world.group(group_id), ...sim.world.member(group_id, 20003) }[key]).toHaveLength(most)
    }
    sim.cause.setAdmin({ groupId: OTHER_GROUP, userId: sim.selfId, admin: true })
    const { userId: user_id } = [...sim.world.group(OTHER_GROUP).members.values()].find(({ role }) => role === 'owner')
    expect(await text('set_group_card', { group_id: OTHER_GROUP, user_id, card: '甲' })).toContain('群主的名片')
    expect(await text('set_group_leave', { group_id })).toContain('不能让群主退群')
  })
})

describe('NapCat', () => {
  test('is not given the chance to post a private message to the group', async () => {
    const { sim, text } = await on('napcat')
    expect(await text('send_private_message', { user_id: 99999, group_id, message: '悄悄话' })).toContain('不在群')
    expect(sim.sent).toEqual([])
  })

  test('lists one group’s files at a time, and never passes on another’s', async () => {
    const { sim, run, text, answer } = await on('napcat')
    sim.inject({ action: 'get_group_root_files', fault: { type: 'late', ms: 50 } })
    const ended = []
    const list = (group_id) => run('get_group_files', { group_id }).then(() => ended.push(group_id))
    await Promise.all([list(group_id), list(OTHER_GROUP)])
    expect(ended).toEqual(sim.received('get_group_root_files').map(({ group_id }) => group_id))
    answer('get_group_root_files', { files: [{ group_id: OTHER_GROUP, file_name: '工资.xlsx' }], folders: [] })
    expect(await text('get_group_files', { group_id })).toMatch(/^\[失败:onebot\].*另一个群/)
  })

  test('is given QQ’s own handles to remove old essence by', async () => {
    const { sim, run, answer } = await on('napcat')
    answer('get_essence_msg_list', [{ message_id: 77, msg_seq: 12, msg_random: 3456, content: '旧' }])
    answer('delete_essence_msg', { errCode: 0 })
    await run('get_essence_msg_list', { group_id })
    await run('delete_essence_msg', { message_id: 77 })
    expect(sim.received('delete_essence_msg')).toEqual([
      { message_id: 77, group_id, msg_seq: '12', msg_random: '3456' },
    ])
  })
})

test.each(['snowluma', 'napcat'])('%s is asked for every page of those who reacted', async (dialect) => {
  const { sim, qq } = await on(dialect)
  const messageId = sim.say({ groupId: group_id, userId: 20003, message: '投票' })
  const voters = Array.from({ length: 120 }, (_, index) => 50000 + index)
  sim.world.messages.get(messageId).reactions = new Map([['76', new Set(voters)]])
  expect(await qq.api.listReactors(messageId, '76')).toEqual(voters)
})

test('SnowLuma clears a signature', async () => {
  const { sim, run } = await on('snowluma')
  sim.world.postings.signature = '旧签名'
  await run('set_self_longnick', { content: '' })
  expect(sim.world.postings.signature).toBe('')
})

describe('LLOneBot', () => {
  test('says whether everyone is muted, and never who the new sprouts are', async () => {
    const { qq, run, text } = await on('llonebot')
    expect(await qq.api.isEveryoneMuted(group_id)).toBe(false)
    await run('set_group_whole_ban', { group_id })
    expect(await qq.api.isEveryoneMuted(group_id)).toBe(true)
    expect(await text('get_group_honor', { group_id, type: 'strong_newbie' })).toMatch(/^\[失败:unsupported\]/)
  })

  test('does not show a member a recalled message from its cache', async () => {
    const { text, answer } = await on('llonebot')
    answer('get_msg', { message_type: 'group', group_id, user_id: 20004, message: '说错了', status: 'deleted' })
    expect(await text('get_msg', { message_id: 7 }, speaker(20003))).toMatch(/^\[失败:denied\].*已撤回/)
  })
})

describe('go-cqhttp', () => {
  test('is told a throw’s result and a song’s audio in its own way', async () => {
    const { sim, qq } = await on('go-cqhttp')
    const music = { type: 'music', data: { type: 'custom', audio: 'a.mp3' } }
    for (const segment of [{ type: 'dice', data: {} }, { type: 'rps', data: {} }, music])
      await qq.send(groupChat(group_id), [segment])
    expect(sim.sent.map(({ segments }) => segments[0].data)).toMatchObject([
      { value: expect.toBeOneOf([1, 2, 3, 4, 5, 6]) },
      { value: expect.toBeOneOf([0, 1, 2]) },
      { voice: 'a.mp3' },
    ])
  })

  test('tells when a mute ends', async () => {
    const { sim, qq } = await on('go-cqhttp')
    sim.cause.mute({ groupId: group_id, userId: 20003, seconds: 600 })
    expect(await qq.api.muteEndOf(group_id, 20003)).toBeGreaterThan(Date.now())
  })
})

describe('Lagrange', () => {
  test.each([
    ['set_group_leave', { is_dismiss: true, confirm: true }],
    ['set_group_special_title', { user_id: 20003, title: '今日之星', duration: 60 }],
    ['send_group_notice', { content: '群规', image: PIXEL }],
  ])('is not sent a %s that it would only half do', async (tool, args) => {
    const { sim, text } = await testApp({ dialect: 'lagrange' })
    expect(await text(tool, { group_id, ...args })).toMatch(/^\[失败:unsupported\]/)
    expect(sim.requests.filter(({ action }) => !action.startsWith('get_'))).toEqual([])
  })

  test('has its wordless refusal of a stranger explained', async () => {
    const { text } = await testApp({ dialect: 'lagrange' })
    expect(await text('get_group_member_info', { group_id, user_id: 99999 })).toContain('99999 不在群 300001 里')
  })

  test('is not asked for more of a group’s history than there is', async () => {
    const { sim, qq, answer } = await on('lagrange')
    const fifth = { message_id: (5 << 16) | 99, time: 5, user_id: 20003, message: '第五条' }
    for (const _page of [1, 2]) answer('get_group_msg_history', { messages: [fifth] })
    await qq.api.fetchHistory(groupChat(group_id), { count: 20 })
    expect(sim.received('get_group_msg_history').map(({ count }) => count)).toEqual([1, 5])
  })

  test('is not paged from the bot’s own private message, which would read another chat', async () => {
    const { sim, qq, answer } = await on('lagrange')
    answer('get_friend_msg_history', { messages: [{ message_id: 7, time: 5, user_id: sim.selfId, message: '好' }] })
    const { messages, failure } = await qq.api.fetchHistory(privateChat(20001), { count: 20 })
    expect([messages.length, failure.kind, sim.received('get_friend_msg_history').length]).toEqual([
      1,
      'unsupported',
      1,
    ])
  })

  test('has its link to no file, and its list that is never filled, taken for failures', async () => {
    const { text, answer } = await on('lagrange')
    answer('get_group_file_url', { url: 'https:///ftn_handler//?fname=abc' })
    expect(await text('get_file_url', { group_id, file_id: 'abc' })).toMatch(/^\[失败:onebot\]/)
    expect(await text('get_group_honor', { group_id, type: 'performer' })).toMatch(/^\[失败:unsupported\]/)
  })

  test('is not believed about when a message was sent', async () => {
    const { sim, run, said } = await listeningHost({ dialect: 'lagrange' })
    const { id, time } = await said('早')
    const data = { time: +time / 1000 - 8 * 3600, message_type: 'group', sender: { user_id: 20003 }, message: '早' }
    sim.inject({ action: 'get_msg', times: Infinity, fault: { type: 'reply', data } })
    expect((await run('get_msg', { message_id: id })).time).toEqual(time)
    expect((await run('get_msg', { message_id: id + 1 })).time).toBeUndefined()
  })

  test('reports a new avatar by its retcode alone', async () => {
    const answering = (retcode) => ({
      quirks: async () => dialectOf('Lagrange.OneBot').quirks,
      write: (action) => Promise.reject(new ActionRefusal(action, { status: '', retcode }, true)),
    })
    await expect(OPERATIONS.setAvatar(answering(0), PIXEL)).resolves.toBeUndefined()
    await expect(OPERATIONS.setAvatar(answering(1), PIXEL)).rejects.toThrow('retcode=1')
  })
})

test('go-cqhttp’s inner forwards are read', async () => {
  const item = (user_id, content) => ({ sender: { user_id, nickname: '甲' }, time: 1, content, group_id: 0 })
  const items = await unfoldForward(undefined, [toMessage(item(20003, [item(20004, '里层')]), 0)])
  expect(items).toMatchObject([
    { depth: 0, segments: [{ type: 'forward' }] },
    { depth: 1, sender: { userId: 20004 }, segments: [{ data: { text: '里层' } }] },
  ])
})
