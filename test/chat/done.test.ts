import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { expect, test } from 'vitest'
import { exchanges } from '../../src/conversation/exchanges.ts'
import { groupChat } from '../../src/qq/chat.ts'
import { GROUP, MEMBER, OTHER, OWNER, testChat } from '../support/chat.ts'
import { toolCall } from '../support/model-server.ts'

const closing = (name, args, done) => toolCall('call_tool', { name, arguments: args, done })

test('a plain job takes one request, and the host adds what the model could not know', async () => {
  const { ask, sentTo, sim, account, model } = await testChat()
  const mute = closing('mute_member', { user_id: MEMBER, duration: 600 }, '**好**，已禁言')
  expect(await ask(OWNER, `把 ${MEMBER} 禁言十分钟`, [mute])).toMatchObject({ steps: 1, outcome: 'spoke' })
  expect(sim.received('set_group_ban')).toHaveLength(1)
  await ask(OWNER, '明早八点提醒我带伞', [closing('set_reminder', { time: '明早八点', message: '带伞' }, '记下了')])
  await ask(OWNER, '掷个骰子', [closing('send_dice', {}, '[不回复]')])
  expect(sentTo(GROUP)).toEqual([
    '好，已禁言',
    expect.stringMatching(/^记下了\n时间是 \S+月\d+日（周.）08:00。$/),
    expect.not.stringContaining('不回复'),
  ])
  expect(model.requests).toHaveLength(3)
  expect(JSON.stringify(account.use(exchanges).load(groupChat(GROUP)))).toMatch(/"done":"记下了".*08:00/)
})

test('the fixed tool definitions stay under 1,000 tokens, and a plain job under 1,750', async () => {
  const { ask, model } = await testChat()
  await ask(OWNER, '把小明禁言十分钟')
  const [{ body }] = model.requests
  expect(countTokens(JSON.stringify(body.tools))).toBeLessThan(1000)
  expect(countTokens(JSON.stringify([body.tools, body.messages]))).toBeLessThan(1750)
})

test('after anything but whole writes, the words are dropped and the model sees the results', async () => {
  const { ask, sentTo, model } = await testChat()
  const claim = (name, args = {}) => closing(name, args, '全办好了')
  const steps = {
    'a read': [claim('get_group_info')],
    'a tool that only read this time': [claim('scene_control', { action: 'status' })],
    'a write beside a read': [claim('send_like', { user_id: OTHER }), toolCall('get_group_info')],
    'a read beside the end of the turn': [claim('get_group_info'), toolCall('say', { content: '嗯', end_turn: true })],
    'a failure': [claim('mute_member', { user_id: '没这个人' })],
    'part of a batch': [claim('mute_member', { mutes: { [MEMBER]: 60, 没这个人: 60 } })],
    'a script, which may hide a failure': [claim('run_script', { code: 'return 1' })],
  }
  for (const [what, calls] of Object.entries(steps)) {
    const trace = await ask(OWNER, `把 ${MEMBER} 禁言一分钟`, [{ calls }, what])
    expect([trace.steps, sentTo(GROUP).at(-1)]).toEqual([2, what])
    expect(model.requests.at(-1).raw, what).not.toContain('全办好了')
  }
  expect(sentTo(GROUP).join()).not.toContain('全办好了')
}, 20_000)
