import { expect, test } from 'vitest'
import { qqAccount } from '../../src/qq/account.ts'
import { groupChat } from '../../src/qq/chat.ts'
import { speaker, testApp } from '../support/app.ts'
import { GROUP, MANAGER, MEMBER, OTHER, OTHER_GROUP, OWNER, testChat } from '../support/chat.ts'
import { toolCall } from '../support/model-server.ts'
import { PIXEL } from '../support/qq.ts'

const KEY = 'sk-4f9Xq27LmZ0aB81c'
const unlocked = { builtinTools: { unlock: ['call_api'] } }

test('no part of any message holds a configured key, on the wire or in history', async () => {
  const { run, text, sim } = await testChat({ config: { ...unlocked, panel: { port: 0, token: KEY } } })
  const group_id = GROUP
  const said = `钥匙 ${KEY}`
  const calls = [
    ['send_card', { group_id, template: 'link', title: said, url: `https://example.com/?k=${KEY}` }],
    ['send_share', { group_id, title: said, url: 'https://example.com/' }],
    ['send_forward_msg', { group_id, messages: [{ user_id: OWNER, nickname: KEY, message: said }], prompt: said }],
    [
      'send_ai_voice',
      { group_id, text: said, character: (await run('get_ai_voice_characters', { group_id }))[0].character },
    ],
    ['call_api', { action: 'send_msg', params: { group_id, message: said } }],
    ['set_group_name', { group_id, name: said }],
  ]
  for (const [name, args] of calls) await run(name, args)
  const wire = JSON.stringify(sim.requests.map(({ params }) => params))
  expect(wire).not.toContain(KEY)
  expect(wire.split('钥匙 ***').length).toBeGreaterThan(calls.length)
  expect(JSON.stringify(await run('recall_chat', { group_id }))).not.toContain(KEY)
  expect(await text('recall_chat', { group_id, query: '钥匙' })).toContain('***')
})

test('every sender is counted against the hourly cap and held to it, also side by side', async () => {
  const { run, text, sim } = await testChat({ config: { ...unlocked, groups: { [GROUP]: { hourly_messages: 4 } } } })
  await run('call_api', { action: 'send_group_msg', params: { group_id: GROUP, message: '一' } })
  await run('upload_group_file', { group_id: GROUP, file_url: PIXEL, name: 'a.png' })
  const flood = [MEMBER, OTHER, MANAGER, MEMBER].map((userId) => text('send_dice', {}, speaker(userId)))
  expect((await Promise.all(flood)).filter((result) => result.includes('[失败:limit]'))).toHaveLength(2)

  const before = sim.sent.length
  const token = { via: 'http', name: 'desk', role: 'admin' }
  for (const [name, args, caller = speaker(MEMBER)] of [
    ['ai_mindmap', { prompt: '# 甲\n- 乙' }],
    ['send_share', { title: '甲', url: 'https://example.com/' }],
    ['send_image', { group_id: GROUP, url: PIXEL }, token],
  ]) {
    expect(await text(name, args, caller), name).toContain('hourly_messages')
  }
  await run('send_dice', {}, speaker(OWNER))
  expect(sim.sent).toHaveLength(before + 1)
})

test('an answer waits for a line that has dropped, and arrives once', async () => {
  const { sim, model, mention, sentTo, turns, until, heard, account } = await testChat()
  const qq = account.use(qqAccount)
  model.script(toolCall('mute_member', { user_id: OTHER, duration: 60 }), async () => {
    sim.setOnline(false)
    sim.dropConnections()
    await until(() => !qq.online)
    return '禁言了'
  })
  mention(MANAGER, `把 ${OTHER} 禁言一分钟`)
  await expect.poll(() => sim.received('send_group_msg').length, { timeout: 5000, interval: 20 }).toBeGreaterThan(0)
  await heard()
  sim.setOnline(true)
  await expect.poll(() => sentTo(GROUP), { timeout: 5000, interval: 20 }).toEqual(['禁言了'])
  await turns(1)
  expect(sim.received('set_group_ban')).toHaveLength(1)
})

test('a line that a tool has sent to the chat is not repeated as the closing words', async () => {
  const { ask, sentTo } = await testChat()
  await ask(MEMBER, '早', [toolCall('reply_current_message', { message: '**早上好**', at_sender: true }), '**早上好**'])
  await ask(OTHER, '午', [toolCall('send_group_message', { message: '中午好' }), '中午好'])
  await ask(MANAGER, '晚', [toolCall('send_image', { url: PIXEL, message: '晚上好' }), '晚上好'])
  await ask(OWNER, '转告', [toolCall('send_to_master', { message: '晚安' }), '晚安'])
  expect(sentTo(GROUP).map((text) => /..好|晚安/.exec(text)[0])).toEqual(['早上好', '中午好', '晚上好', '晚安'])
})

test('moderation in bulk is paced, and holds up nobody’s single action', async () => {
  const { run, sim } = await testApp({ config: { sending: { account_interval_ms: 100 } } })
  const started = performance.now()
  const code = `for (let n = 1; n <= 9; n++) await tools.mute_member({ group_id: ${GROUP}, user_id: ${OTHER}, duration: 60 * n })`
  const script = run('run_script', { code })
  await expect.poll(() => sim.received('set_group_ban').length, { interval: 5, timeout: 10_000 }).toBeGreaterThan(5)
  await run('mute_member', { user_id: MEMBER, duration: 60 }, speaker(MANAGER, { groupRole: 'admin' }))
  await script
  expect(sim.received('set_group_ban').at(-1).user_id).toBe(OTHER)
  expect(performance.now() - started).toBeGreaterThan(400)
})

test('the outbox says, without asking QQ, when an answer could not be delivered', async () => {
  const { account, sim, heard, run } = await testChat({ config: { groups: { [OTHER_GROUP]: { hourly_messages: 1 } } } })
  const obstacle = (groupId) => account.use(qqAccount).outbox.obstacle(groupChat(groupId), { askedBy: MEMBER })?.message
  expect([obstacle(GROUP), obstacle(OTHER_GROUP)]).toEqual([undefined, undefined])
  await run('send_dice', { group_id: OTHER_GROUP })
  sim.cause.mute({ groupId: GROUP, userId: sim.selfId, seconds: 60 })
  await heard()
  expect([obstacle(GROUP), obstacle(OTHER_GROUP)]).toEqual([
    expect.stringContaining('禁言'),
    expect.stringContaining('hourly_messages'),
  ])
})

test('a file that holds a key is not overwritten with the stars that were read from it', async () => {
  const files = { 'data/files/a.env': `KEY=${KEY}\n` }
  const { text, run } = await testApp({ config: { panel: { token: KEY } }, files })
  expect(await text('read_file', { file_path: 'a.env' })).toContain('KEY=***')
  expect(await text('write_file', { file_path: 'a.env', content: 'KEY=***\nB=1' })).toContain('被隐去的密钥')
  expect(JSON.stringify(await run('read_file', { file_path: 'a.env' }))).toContain(KEY)
})
