import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { configFile } from '../../src/core/config-file.ts'
import { mandateOf } from '../../src/features/tasks/rights.ts'
import { lapseOf } from '../../src/runtime/standing-rights.ts'
import { speaker, testApp } from '../support/app.ts'
import { GROUP, MEMBER, OTHER, OWNER, testChat } from '../support/chat.ts'
import { groupAdmin, PIXEL } from '../support/qq.ts'
import { fallDue, jobOf } from '../support/reminders.ts'

const inGroup = (rules) => ({ config: { groups: { [GROUP]: rules } } })

test.each([
  { tools: { group: 'manager', admin: 'manager', bot: 'manager' } },
  { grants: { 20002: ['group', 'admin', 'bot'] } },
])('a category in %j does not open what reaches beyond the group', async (rules) => {
  const { text } = await testApp(inGroup(rules))
  expect(await text('get_group_list', {}, groupAdmin())).toContain('身份不够')
  expect(await text('delete_friend', { user_id: MEMBER }, groupAdmin())).toContain('身份不够')
  expect(await text('host_manage', { action: 'status' }, groupAdmin())).toContain('身份不够')
})

test('a tool that a group opens by name is still confirmed, and still answers in private', async () => {
  const { run } = await testApp(
    inGroup({ grants: { [MEMBER]: ['get_friend_list'] }, tools: { set_self_longnick: 'member' } }),
  )
  const [reader, writer] = [speaker(MEMBER), speaker(OWNER)]
  await run('get_friend_list', {}, reader)
  await run('set_self_longnick', { content: '新签名' }, writer)
  expect(reader.turn.privacy.isPrivate).toBe(true)
  expect(writer.turn.questions).toHaveLength(1)
})

test('a group’s rule for a category covers the aliases in that category', async () => {
  const { text } = await testApp(inGroup({ tools: { extra: 'off' } }))
  expect(await text('roll_dice', { expression: 'd6' }, speaker(MEMBER))).toContain('已停用')
  expect(await text('dice_roll', { dice: 'd6' }, speaker(MEMBER))).toContain('total')
})

test('naming its own group does not take a confined token to what all groups share', async () => {
  const { run, text, sim } = await testApp({ files: { 'data/files/a.txt': '本地的' } })
  await run('save_emoji', { image_url: PIXEL })
  const { entity_id } = await run('kg_save_entity', { name: '甲', type: 'person', scope_id: `group:${GROUP}` })
  const token = { via: 'http', name: 'desk', role: 'owner', groups: [GROUP] }
  for (const [name, args] of [
    ['upload_group_file', { group_id: GROUP, file_url: 'a.txt' }],
    ['download_group_file_to_file', { group_id: GROUP, file_id: '/file-1', save_path: 'b.txt' }],
    ['delete_saved_emoji', { group_id: GROUP, index: 0 }],
    ['kg_save_relation', { from_entity: entity_id, to_entity: entity_id, relation_type: '是', scope_id: 'global' }],
  ]) {
    expect(await text(name, args, token), name).toContain('超出了这个令牌限定的群')
  }
  expect(sim.received('upload_group_file')).toEqual([])
})

test('a message to every owner is confirmed, even for an owner', async () => {
  const { text, sim } = await testApp({ config: { owners: [OWNER, MEMBER] } })
  const caller = speaker(OWNER, { answer: false })
  expect(await text('send_to_master', { message: '转账', all_masters: true }, caller)).toContain('没有确认')
  expect(sim.sent).toEqual([])
})

test('a question shows characters that would be invisible', async () => {
  const { text } = await testApp()
  const caller = speaker(OWNER, { answer: false })
  caller.turn.privacy.markPrivate()
  await text('web_search', { query: '❤️👨‍👩‍👧天气\u{e0041}\u200b\ufe01\u3164' }, caller)
  expect(caller.turn.questions[0]).toContain('❤️👨‍👩‍👧天气\\u{e0041}\\u{200b}\\u{fe01}\\u{3164}')
})

test('agreeing to a new file is not agreeing to replace one', async () => {
  const { text, home } = await testApp()
  const answer = () => !writeFileSync(join(home, 'data/files/a.txt'), '别人写的')
  expect(await text('write_file', { file_path: 'a.txt', content: '新的' }, speaker(OWNER, { answer }))).toContain(
    '变了',
  )
  expect(await text('read_file', { file_path: 'a.txt' })).toContain('别人写的')
})

const desk = { name: 'desk', token: 'token-of-the-desk', role: 'owner', read_only: false }
const reminder = ['set_reminder', { time: '1h', message: '开会', group_id: GROUP, user_id: OTHER }]
const task = ['schedule_task', { time: '1h', task: '看看群列表' }]

test.each([
  ['is unchanged', reminder, {}, 'delivered'],
  ['now manages that group alone', reminder, { role: 'manager', groups: [GROUP] }, 'delivered'],
  ['is gone', reminder, { name: 'another' }, 'blocked'],
  ['only reads', reminder, { read_only: true }, 'blocked'],
  ['is for other groups', reminder, { groups: [300002] }, 'blocked'],
  ['may not remind others', reminder, { role: 'member', groups: [GROUP] }, 'blocked'],
  ['is still an owner’s', task, {}, 'delivered'],
  ['is no longer an owner’s', task, { role: 'admin' }, 'blocked'],
  ['has fewer tools', task, { tools: 'schedule' }, 'blocked'],
])('a job set with a token that %s', async (_what, [name, args], change, status) => {
  const { run, root, account, until, sim } = await testChat({ config: { mcp_tokens: [desk] } })
  const { id } = await run(name, args, { via: 'http', name: 'desk', role: 'owner' })
  root.use(configFile).save([{ path: ['mcp_tokens'], value: [{ ...desk, ...change }] }])
  fallDue(account, id)
  await until(() => jobOf(account, id).status !== 'pending')
  expect([jobOf(account, id).status, sim.sent.length]).toEqual([status, status === 'blocked' ? 0 : 1])
})

test.each([
  [{}, undefined],
  [{ role: 'member' }, expect.stringMatching(/令牌已经失效（desk）.*身份不够/)],
  [{ groups: [GROUP] }, expect.stringMatching(/令牌已经失效（desk）.*限定的群/)],
])('a background task whose token has changed by %j', async (change, lapse) => {
  const { account } = await testApp({ config: { mcp_tokens: [{ ...desk, ...change }] } })
  expect(await lapseOf(account, mandateOf({ creator: { token: 'desk' } }))).toEqual(lapse)
})

test('two tokens cannot share a name, or one would inherit the other’s jobs', async () => {
  const { root } = await testApp({ config: { mcp_tokens: [desk] } })
  const namesake = { ...desk, token: 'another-long-secret' }
  expect(() => root.use(configFile).save([{ path: ['mcp_tokens'], value: [desk, namesake] }])).toThrow('同一个名字')
})
