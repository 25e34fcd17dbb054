import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { atSegment, textSegment } from '../../src/qq/segments.ts'
import { registry } from '../../src/runtime/registry.ts'
import { GROUP, MANAGER, MEMBER, OTHER, OTHER_GROUP, OWNER, testChat } from '../support/chat.ts'
import { toolCall } from '../support/model-server.ts'

const withoutModel = { config: { models: { chat: [] } } }

test('help, search and status need no model, and show each person what is theirs', async () => {
  const { command, root } = await testChat(withoutModel)
  root.use(registry).reloaders.add(async () => '自定义工具：2 个')
  expect(await command(MEMBER, '＃帮助')).toMatch(/^(?![\s\S]*#状态)[\s\S]*#调用/)
  for (const typed of ['#帮助', '＃ 帮助？', '#帮 助。', '\u200b#帮助', '#️⃣帮助']) {
    expect(await command(OWNER, typed)).toContain('#状态')
  }
  expect(await command(MANAGER, '#工具 禁言')).toContain('mute_member(')
  expect(await command(MEMBER, '#工具 禁言')).not.toContain('mute_member(')
  expect(await command(OWNER, '#状态', null)).toContain('在线')
  expect(await command(OWNER, '#重载工具')).toContain('自定义工具：2 个')
  for (const name of ['状态', '停用', '重载工具', 'AI调试开启', 'ＡＩ 调试关闭']) {
    expect(await command(MANAGER, `#${name}`)).toContain('只有机器人的主人')
  }
})

test('#调用 runs a tool as its sender, however the JSON was typed', async () => {
  const { command, sim } = await testChat(withoutModel)
  expect(await command(MEMBER, `#调用 mute_member {"user_id":${OTHER}}`)).toMatch(/^\[失败:denied\]/)
  expect(await command(MANAGER, '#调用 mute_member {user_id')).toMatch(/^参数的格式不对。照这样写/)
  await command(MANAGER, '#调用：set_group_card｛“user_id”：20004，“card”：“甲，乙”｝。')
  expect(sim.received('set_group_card')).toEqual([{ group_id: GROUP, user_id: OTHER, card: '甲，乙' }])
  expect(await command(MANAGER, `#调用 kick_member {"user_id":${OTHER}}`)).toContain('回复“确认”')
  expect(await command(MANAGER, '确认')).toContain(`kicked: ${OTHER}`)
})

test('#用量 counts tokens, cached ones included', async () => {
  const { ask, command } = await testChat()
  await ask(MEMBER, '早')
  await ask(OTHER, '早')
  expect(await command(MEMBER, '#用量')).toMatch(
    /你今天：1 轮，共 110 token.*缓存 60.*还剩 299 轮.*\n本群今天：2 轮，共 220/,
  )
})

test('debug mode shows each call with its time and result', async () => {
  const { ask, command, sentTo, until } = await testChat()
  await command(OWNER, '#ai调试开启')
  await ask(MEMBER, '群名', [toolCall('call_tool', { name: 'get_group_info' })])
  await until(() => sentTo(GROUP).length === 3)
  expect(sentTo(GROUP)[2]).toMatch(/get_group_info \{\}（\d+ ms）\n→ [\s\S]*测试一群/)
  await command(OWNER, '#ai调试关闭')
  await ask(MEMBER, '早')
  expect(sentTo(GROUP).at(-1)).toBe('好的')
})

test("only the owner's #启用 is heard in an unlisted group, and #停用 keeps a group's settings", async () => {
  const { say, mention, command, ask, home, logged, sentTo, sim, until } = await testChat({
    config: { groups: { [GROUP]: { hourly_messages: 50 } } },
  })
  const groups = () => parse(readFileSync(join(home, 'config.yaml'), 'utf8')).groups
  say(MEMBER, '#启用', OTHER_GROUP)
  say(OWNER, '#帮助', OTHER_GROUP)
  mention(MEMBER, '在吗', OTHER_GROUP)
  await command(OWNER, '#启用', OTHER_GROUP)
  await ask(MEMBER, '在吗', [], OTHER_GROUP)
  expect(sentTo(OTHER_GROUP)).toEqual([expect.stringContaining('已在本群启用'), '好的'])
  expect(logged.join()).toMatch(/300002.*#启用/)

  await command(OWNER, '#停用', OTHER_GROUP)
  const mute = toolCall('mute_member', { user_id: OTHER })
  await ask(MANAGER, '禁言小明', [() => command(OWNER, '#停用').then(() => mute)])
  await until(() => sentTo(GROUP).length > 0)
  expect([sim.received('set_group_ban'), sentTo(GROUP)]).toEqual([[], [expect.stringContaining('已在本群停用')]])
  expect(groups()).toEqual({ [GROUP]: { hourly_messages: 50, enabled: false } })
  mention(MEMBER, '在吗')
  expect(await command(OWNER, '#启用')).toContain('已在本群启用')
  expect(groups()).toEqual({ [GROUP]: { hourly_messages: 50 } })
})

test('commands sent faster than they are answered still count against the hourly cap', async () => {
  const { say, until, sentTo } = await testChat({ config: { groups: { [GROUP]: { hourly_messages: 4 } } } })
  for (let count = 0; count < 8; count++) say(MEMBER, '#用量')
  say(OWNER, '#状态')
  await until(() => sentTo(GROUP).at(-1)?.includes('在线'))
  expect(sentTo(GROUP)).toHaveLength(4)
})

test('an undo names the person who was mentioned, where the bot has no member list', async () => {
  const { sim, model, say, turns, sentTo, mention, until } = await testChat({ qq: 'qq_official' })
  const args = { user_id: sim.shownId(MEMBER), duration: 600 }
  model.script(toolCall('call_tool', { name: 'mute_member', arguments: args, done: '好' }))
  say(MANAGER, [atSegment(sim.selfId), atSegment(MEMBER), textSegment(' 禁言十分钟')])
  await turns(1)
  mention(MANAGER, '#撤销')
  await until(() => sentTo(GROUP).length === 2)
  expect(sentTo(GROUP)[1]).toMatch(/^已撤销：禁言.红（/)
})
