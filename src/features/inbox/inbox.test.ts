import { expect, test } from 'vitest'
import { speaker, testHost } from '../../../test/support/app.ts'
import { GROUP, MEMBER, OTHER, OTHER_GROUP, OWNER, testChat } from '../../../test/support/chat.ts'
import { configuration } from '../../core/config.ts'
import { pruneHistory } from '../../history/retention.ts'
import { qqAccount } from '../../qq/account.ts'
import { groupChat } from '../../qq/chat.ts'
import { atSegment, replySegment, textSegment } from '../../qq/segments.ts'

const texts = ({ messages }) => messages.map(({ text }) => text)
const cursorIn = (text) => /\ncursor: (\S+)$/.exec(text)[1]
const token = (rest) => ({ via: 'stdio', role: 'member', ...rest })

test.each(['onebot', 'milky', 'qq_official'])('on %s, a wait ends with the message that it is for', async (qq) => {
  const { run, say, sim } = await testChat({ qq, ...(qq === 'qq_official' && { switches: { hears: 'all' } }) })
  say(MEMBER, '早')
  const { cursor } = await run('get_new_messages', { wait_seconds: 10 })
  const waiting = run('get_new_messages', { cursor, words: ['开会', 'PR'], wait_seconds: 10 })
  say(MEMBER, '吃了吗')
  say(OTHER, '看下ｐｒ')
  const group_id = sim.shownId(GROUP)
  expect((await waiting).messages).toMatchObject([{ group_id, user_id: sim.shownId(OTHER), text: '看下ｐｒ' }])
  expect((await run('list_recent_chats', { cursor })).chats).toMatchObject([{ group_id, new: 2 }])
})

test('a cursor skips and repeats nothing through short pages, recalls, an outage and pruning', async () => {
  const { run, text, say, sim, heard, account, until } = await testChat()
  const start = (await run('get_new_messages')).cursor
  const said = Array.from({ length: 130 }, (_, index) => `第${index}条${'长'.repeat(index % 3 ? 0 : 900)}`)
  for (const [index, words] of said.entries()) say(MEMBER, words, index % 2 ? GROUP : OTHER_GROUP)
  const message_id = say(OTHER, '发错了')
  await run('send_group_message', { group_id: GROUP, message: '我自己说的' })
  await run('recall_message', { message_id })

  let [cursor, all] = [start, '']
  const readOn = async () => {
    for (let page = '还有更多'; page.includes('还有更多'); cursor = cursorIn(page)) {
      page = await text('get_new_messages', { cursor })
      all += page
    }
  }
  await readOn()
  sim.dropConnections()
  sim.world.addMessage({ chat: groupChat(GROUP), userId: MEMBER, segments: [textSegment('第130条')] })
  await until(() => !account.use(qqAccount).online)
  await until(() => account.use(qqAccount).online)
  await heard()
  await readOn()
  await readOn()
  expect(all.match(/第\d+条|发错了|我自己说的/g)).toEqual([...Array(131).keys()].map((index) => `第${index}条`))

  account
    .use(configuration)
    .replace({ groups: { [GROUP]: {} }, onebot: sim.config.onebot, history: { max_messages: 1 } })
  while (pruneHistory(account));
  expect(await text('get_new_messages', { cursor: start })).toMatch(/第130条\n.*已过保留期/)
  expect(await run('get_new_messages', { cursor })).toMatchObject({ messages: [], cursor, note: undefined })
  for (const wrong of ['昨天', '99999-a', cursor.replace(/-.*/, '-zzzzz')])
    expect(await text('get_new_messages', { cursor: wrong })).toMatch(/^\[失败:param\].*cursor/)
})

test('each caller reads only their own chats, in the inbox, the list and a search', async () => {
  const groups = { [GROUP]: {}, [OTHER_GROUP]: {}, 300003: { tools: { message: 'off' } } }
  const { run, text, sim } = await testHost({ config: { groups, private_chats: 'friends' } })
  sim.world.addGroup({ id: 300003, name: '三群' })
  sim.world.addMember(300003, sim.world.person(MEMBER))
  for (const groupId of [300003, GROUP, OTHER_GROUP]) sim.say({ userId: MEMBER, groupId, message: `暗号${groupId}` })
  sim.say({ userId: MEMBER, message: '暗号0' })
  await run('get_status')

  const seenBy = async (caller, ...tools) => {
    const results = await Promise.all(
      tools.map((tool) => text(tool, tool === 'recall_chat' ? { query: '暗号' } : {}, caller)),
    )
    return [...new Set(results.map((result) => String(result.match(/(?<=暗号|失败:)\w+/g)?.sort())))]
  }
  const inbox = ['get_new_messages', 'list_recent_chats']
  const all = [...inbox, 'recall_chat']
  expect(await seenBy(token({ role: 'admin' }), ...all)).toEqual(['0,300001,300002'])
  expect(await seenBy(token({ role: 'owner', groups: [OTHER_GROUP, 300003] }), ...all)).toEqual(['300002'])
  expect(await seenBy(token({ role: 'manager' }), ...all)).toEqual(['denied'])
  const [member, owner] = [speaker(MEMBER), speaker(OWNER)]
  expect(await seenBy(member, ...all)).toEqual(['300001'])
  expect(await seenBy(owner, ...inbox)).toEqual(['0,300001,300002'])
  expect([member, owner].map(({ turn }) => turn.privacy.isPrivate)).toEqual([false, true])
  expect(await text('get_new_messages', { user_id: OTHER }, member)).toMatch(/^\[失败:denied\]/)
  expect(await text('get_new_messages', { group_id: 300009 })).toContain('群 300009 没有启用')
  expect(await text('recall_chat', { who: MEMBER, query: '暗号0' })).toContain('【与 20003 的私聊】')
})

test('mentions_only keeps mentions, replies and private messages', async () => {
  const { run, sim } = await testHost({ config: { groups: { [GROUP]: {} }, private_chats: 'friends' } })
  const { message_id } = await run('send_group_message', { group_id: GROUP, message: '在吗' })
  const say = (lead, text) => sim.say({ userId: MEMBER, groupId: GROUP, message: [lead, textSegment(text)] })
  const other = say(atSegment(OTHER), '甲')
  say(replySegment(other), '乙')
  say(atSegment(sim.selfId), '丙')
  say(replySegment(message_id), '丁')
  sim.say({ userId: MEMBER, message: '戊' })
  await run('get_status')
  const found = texts(await run('get_new_messages', { mentions_only: true }))
  expect(found.map((text) => text.at(-1))).toEqual(['丙', '丁', '戊'])
  expect(texts(await run('get_new_messages', { user_id: MEMBER, words: '戊' }))).toEqual(['戊'])
})
