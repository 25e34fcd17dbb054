import { expect, test } from 'vitest'
import { speaker, testApp } from '../support/app.ts'
import { GROUP, MEMBER, OTHER, OTHER_GROUP, OWNER, testChat } from '../support/chat.ts'
import { toolCall } from '../support/model-server.ts'
import { groupAdmin, listeningHost } from '../support/qq.ts'
import { fallDue, jobOf } from '../support/reminders.ts'

const inPrivate = (userId, options?) => speaker(userId, { groupId: null, ...options })
const aboutGroups = [toolCall('get_group_list'), '有一个叫测试三群的']

test('a refusal does not say which chat an id belongs to', async () => {
  const { run, text, said } = await listeningHost()
  const { memory_id } = await run('save_user_memory', { content: '私事' }, inPrivate(OTHER))
  const beside = await run('save_user_memory', { content: '私事' }, speaker(OTHER))
  const { id } = await said('你好', { groupId: OTHER_GROUP })
  for (const caller of [speaker(MEMBER), { via: 'http', role: 'admin', groups: [300003] }]) {
    const refusals = [
      await text('update_user_memory', { memory_id, content: '改' }, caller),
      await text('update_user_memory', { memory_id: beside.memory_id, content: '改' }, caller),
      await text('get_msg', { message_id: id }, caller),
    ]
    for (const refusal of refusals) expect(refusal).toMatch(/^\[失败:denied\]\D*$/)
  }
})

test('a question about a recalled message is asked in private, without its words', async () => {
  const { run, said, sim, heard } = await listeningHost()
  const { id } = await said('说漏嘴了')
  sim.recall(id)
  await heard()
  const caller = speaker(OWNER, { answer: false })
  await run('recall_message', { message_id: id }, caller).catch(() => {})
  expect(caller.turn).toMatchObject({
    questions: [expect.not.stringContaining('说漏嘴了')],
    privacy: { isPrivate: true },
  })
})

test.each([
  ['copy_file', { source: 'missing.txt', destination: 'b.txt' }],
  ['delete_group_notice', { group_id: OTHER_GROUP, index: 9 }],
])('what a failed %s found out is private', async (name, args) => {
  const { text } = await testApp()
  const caller = speaker(OWNER)
  expect(await text(name, args, caller)).toContain('[失败:')
  expect(caller.turn.privacy.isPrivate).toBe(true)
})

test.each([
  ['at_role', { role: 'owner' }],
  ['poke_user', { user_id: 'random' }],
])('the names that %s draws in another group are private', async (name, args) => {
  const { run } = await testApp()
  const caller = speaker(OWNER)
  await run(name, { group_id: OTHER_GROUP, ...args }, caller)
  expect(caller.turn.privacy.isPrivate).toBe(true)
})

test('an undo does not name someone who was looked up in another group', async () => {
  const { ask, sim, say, until, sentTo, model, mention, turns, heard } = await testChat()
  sim.world.member(OTHER_GROUP, sim.selfId).role = 'admin'
  model.script(toolCall('mute_member', { group_id: OTHER_GROUP, user_id: '小明' }), '好了')
  mention(OWNER, '禁言二群的小明')
  await until(() => sentTo(OWNER).length > 0)
  say(OWNER, '确认')
  await turns(1)
  sim.cause.mute({ groupId: OTHER_GROUP, userId: OTHER, operatorId: OWNER, seconds: 0 })
  await heard()
  say(OWNER, '#撤销')
  await until(() => sentTo(GROUP).at(-1).includes('没有撤销'))
  await ask(MEMBER, '刚才是谁')
  expect(sentTo(GROUP).join()).not.toContain(OTHER)
})

test.each([
  ['in private', null],
  ['in a group', GROUP],
])('a private answer to a request %s is not shown to a later turn', async (_where, groupId) => {
  const { ask, model, sentTo } = await testChat()
  await ask(
    OWNER,
    '你在哪些群',
    [toolCall('get_group_list'), toolCall('echo', { message: '测试三群' }), aboutGroups[1]],
    groupId,
  )
  expect(sentTo(OWNER)).toEqual([aboutGroups[1]])
  await ask(OWNER, '读一下这个网页', [], null)
  expect(model.requests.at(-1).raw).not.toContain('测试三群')
})

test('nor is the answer to a command', async () => {
  const { ask, command, model } = await testChat()
  expect(await command(OWNER, '#调用 get_group_list', null)).toContain('测试三群')
  await ask(OWNER, '读一下这个网页', [], null)
  expect(model.requests.at(-1).raw).not.toContain('测试三群')
})

test('nor is a question, while it is open or afterwards', async () => {
  const { ask, mention, say, model, sentTo, until, turns } = await testChat()
  model.script(toolCall('set_group_admin', { group_id: GROUP, user_id: MEMBER }))
  mention(OWNER, '给他管理', null)
  await until(() => sentTo(OWNER).join().includes('红红'))
  await ask(OWNER, '先读一下这个网页', [], null)
  expect(model.requests.at(-1).raw).not.toContain('红红')
  say(OWNER, '取消', null)
  await turns(2)
  await ask(OWNER, '再读一个', [], null)
  expect(model.requests.at(-1).raw).not.toContain('红红')
})

test('reading a private answer back from the chat is a private read', async () => {
  const { ask, text, sim } = await testChat()
  await ask(OWNER, '你在哪些群', aboutGroups, null)
  const { messageId } = sim.sent.at(-1)
  for (const [name, args] of [
    ['recall_chat', { action: 'recent' }],
    ['get_chat_history', {}],
    ['get_msg', { count: 5 }],
    ['get_msg', { message_id: messageId }],
  ]) {
    const caller = inPrivate(OWNER)
    expect(await text(name, args, caller)).toContain('测试三群')
    expect(caller.turn.privacy.isPrivate, name).toBe(true)
  }
})

test('private data is not put by for a later turn unasked', async () => {
  const { run, text } = await testChat()
  const caller = inPrivate(OWNER, { answer: false })
  await run('get_group_list', {}, caller)
  expect(await text('save_user_memory', { content: '测试三群', importance: 9 }, caller)).toContain('没有确认')
  expect(await text('say', { content: '测试三群' }, caller)).toContain('已发送')
  expect(await text('send_private_message', { user_id: OWNER, message: '测试三群' }, caller)).toContain('message_id')
})

test('a task in someone else’s private chat has neither its creator’s rights nor their memories', async () => {
  const { run, account, model, turns, traces, sentTo } = await testChat({ config: { private_chats: 'friends' } })
  await run('save_user_memory', { content: '保险箱在床下', importance: 9 })
  const { id } = await run('schedule_task', { time: '1h', task: '问候一下', target_qq: MEMBER })
  model.script(toolCall('get_group_list'), '早上好')
  fallDue(account, id)
  await turns(1)
  expect(traces[0].calls[0].outcome).toBe('denied')
  expect(model.requests[0].raw).not.toContain('保险箱')
  expect(sentTo(MEMBER)).toEqual(['早上好'])
})

test('a reminder that may hold private data shows its text to nobody else', async () => {
  const { run, text, account } = await testChat()
  const owner = speaker(OWNER)
  await run('get_group_list', {}, owner)
  const { id } = await run('schedule_task', { time: '1h', task: '看看测试三群' }, owner)
  expect(jobOf(account, id).isPrivate).toBe(true)
  const manager = groupAdmin()
  manager.turn.privacy.markPrivate()
  const token = (role) => ({ via: 'http', name: 'desk', role, groups: [GROUP] })
  for (const caller of [manager, token('manager')]) {
    expect(await text('list_reminders', { group_id: GROUP }, caller)).toContain('不显示')
  }
  expect(await run('list_reminders', { group_id: GROUP }, token('member'))).toMatchObject({ total: 0 })
  expect(await text('list_reminders', { group_id: GROUP })).toContain('测试三群')
})
