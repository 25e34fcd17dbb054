import { describe, expect, test } from 'vitest'
import { turnContext } from '../../src/conversation/turn-context.ts'
import { turnEvents } from '../../src/conversation/turn-events.ts'
import { chatWaker } from '../../src/conversation/wake.ts'
import { groupChat } from '../../src/qq/chat.ts'
import { chatParts } from '../../src/runtime/chat-parts.ts'
import { GROUP, MANAGER, MEMBER, OTHER, OTHER_GROUP, OWNER, testChat } from '../support/chat.ts'
import { modelServer, toolCall } from '../support/model-server.ts'

const mute = toolCall('call_tool', { name: 'mute_member', arguments: { user_id: '小明', duration: 60 } })
const chat = groupChat(GROUP)

describe.each(['openai', 'anthropic', 'gemini'])('over %s', (protocol) => {
  test("a mention runs the model's call as its sender, and the answer reaches the group", async () => {
    const { ask, sim, sentTo, model } = await testChat({ protocol })
    await ask(MEMBER, '把小明禁言一分钟', [mute, '你没有权限'])
    expect(model.requests[1].last).toMatch(/^\[失败:denied\] 调用者身份不够/)
    expect(sim.received('set_group_ban')).toEqual([])

    await ask(MANAGER, '把小明禁言一分钟', [{ reasoning: '该禁言', calls: [mute] }, '**禁言**好了'])
    expect(model.requests[2].last).toContain('mute_member(')
    expect(sim.received('set_group_ban')).toEqual([{ group_id: GROUP, user_id: OTHER, duration: 60 }])
    expect(sentTo(GROUP)).toEqual(['你没有权限', '禁言好了'])
  })

  test('nothing that the model returns leaves a history that is refused', async () => {
    const { model, sentTo, ...chat } = await testChat({ protocol, config: { chat: { history_tokens: 600 } } })
    const ask = (userId, text, steps) => {
      // A request without tools is for a summary of the turns that left the window.
      model.otherwise = ({ tools }) => (tools.length > 0 && steps.shift()) || '好的'
      return chat.ask(userId, text)
    }
    const twins = [
      { id: 'same', ...toolCall('没有 这个') },
      { id: 'same', ...toolCall('say', { content: 7, x: [] }) },
    ]
    await ask(OWNER, '一', [{ calls: twins }, { text: '' }])
    await ask(OWNER, '二', [toolCall('say', { content: '再见', end_turn: true })])
    for (let turn = 0; turn < 4; turn++) {
      await ask(OWNER, '三', [{ calls: [toolCall('get_group_member_list'), toolCall('get_group_info')] }, '看了'])
    }
    expect(sentTo(GROUP)).toEqual([expect.stringContaining('答不上来'), '再见', '看了', '看了', '看了', '看了'])
  })
})

test("says that it is the bot's rank that is lacking", async () => {
  const { ask } = await testChat()
  const { calls } = await ask(OWNER, '禁言小明', [mute], OTHER_GROUP)
  expect(calls[0].result).toMatch(/^\[失败:denied\] 机器人/)
})

test('a write runs once, however the model respells it', async () => {
  const { ask, sim } = await testChat()
  const again = toolCall('set_group_ban', { duration: '1800', user_id: OTHER, group_id: GROUP })
  const first = toolCall('call_tool', { name: 'mute_member', arguments: `{"user_id":"${OTHER}"}` })
  await ask(MANAGER, '禁言', [{ calls: [first, first] }, again, '好了'])
  expect(sim.received('set_group_ban')).toHaveLength(1)
})

test('a message whose outcome is unknown is sent by neither the model nor the host again', async () => {
  const { ask, sim } = await testChat()
  sim.inject({ action: 'send_group_msg', fault: { type: 'refuse', retcode: 1200, wording: 'Timeout', act: true } })
  const say = toolCall('say', { content: '在的' })
  await ask(MEMBER, '在吗', [say, say, '在的'])
  expect(sim.received('send_group_msg')).toHaveLength(1)
})

describe('the prompt', () => {
  test('begins with the same bytes for any caller and for a scheduled turn; what changes comes last', async () => {
    const { ask, account, model } = await testChat()
    account.use(turnContext).add(({ userId }) => [`记得 ${userId} 爱喝茶`])
    await ask(MEMBER, '早')
    await ask(OWNER, '把小明禁言')
    await account.use(chatWaker).wake({ chat, via: 'schedule', userId: MEMBER, text: '提醒喝水' })
    const [first, second, third] = model.requests.map(({ body }) => body)
    expect([second.tools, third.tools]).toEqual([first.tools, first.tools])
    expect(second.messages[0]).toEqual(first.messages[0])
    expect(third.messages.slice(0, 3)).toEqual(second.messages.slice(0, 3))
    expect(JSON.stringify(third).match(/爱喝茶|【此刻】|mute_member/g)).toEqual(['【此刻】', '爱喝茶'])
  })

  test('is no larger for a greeting with every tool than with a few', async () => {
    async function greet(allowedTools) {
      const { ask, model } = await testChat({ config: { builtinTools: { allowedTools } } })
      await ask(OWNER, '早')
      const [{ raw, tools }] = model.requests
      return { size: raw.replace(/#-?\d+/, '').length, listed: tools.map(({ name }) => name) }
    }
    const withAll = await greet([])
    expect(withAll.listed.length).toBeLessThanOrEqual(10)
    expect(await greet(withAll.listed)).toEqual(withAll)
  })

  test('carries a long result in full for one turn only', async () => {
    const { ask, sim, model } = await testChat()
    for (let userId = 50_000; userId < 51_000; userId++)
      sim.world.addMember(GROUP, { userId, nickname: `路人${userId}` })
    await ask(MEMBER, '都有谁', [toolCall('get_group_member_list', { limit: 1000 })])
    await ask(MEMBER, '好的')
    const [, full, later] = model.requests.map(({ messages }) => messages[2]?.text)
    expect(full).toMatch(/offset/)
    expect([full.length > 3000, later.length < 500]).toEqual([true, true])
  })

  test("shows what was said since the last turn once, and nothing of another chat's", async () => {
    const { ask, say, model } = await testChat()
    say(OTHER, '今晚吃火锅')
    say(OTHER, '二群的秘密', OTHER_GROUP)
    await ask(MEMBER, '吃什么')
    await ask(MANAGER, '吃什么')
    expect(model.requests[1].raw.match(/今晚吃火锅|二群的秘密/g)).toEqual(['今晚吃火锅'])
  })

  test('forgets a recalled message, also one recalled during the turn', async () => {
    const { ask, say, sim, model, heard } = await testChat()
    const first = say(OTHER, '密码是 hunter2')
    await ask(MEMBER, '在吗')
    sim.recall(first)
    const second = say(OTHER, '新密码是 hunter3')
    const recallMeanwhile = async () => {
      sim.recall(second)
      await heard()
      return '在'
    }
    await ask(MEMBER, '在吗', [recallMeanwhile])
    await ask(MEMBER, '刚才说了什么')
    expect(model.requests.map(({ raw }) => raw.match(/hunter\d/g))).toEqual([['hunter2'], ['hunter3'], null])
  })

  test('forgets its own answer once that is recalled', async () => {
    const { ask, sim, model } = await testChat()
    await ask(MEMBER, '说点什么', ['不该说的话'])
    sim.cause.recall({ messageId: sim.sent[0].messageId, operatorId: sim.selfId })
    await ask(MEMBER, '再说一遍')
    expect(model.requests[1].raw).not.toContain('不该说的话')
  })

  test('starts afresh once the conversation is cleared, which in a group takes a manager', async () => {
    const { ask, model } = await testChat()
    const clear = toolCall('clear_conversation', { confirm: true })
    expect((await ask(MEMBER, '忘掉', [clear])).calls[0].outcome).toBe('denied')
    const { calls } = await ask(MANAGER, '清空对话', [toolCall('get_conversation_context'), clear])
    expect(calls.map(({ result }) => result)).toEqual([expect.stringContaining('turns: 1'), 'cleared_turns: 1'])
    await ask(MEMBER, '早')
    expect(model.requests.at(-1).messages).toHaveLength(1)
  })
})

describe('when a turn fails', () => {
  test('the group gets one neutral line, and the log the details', async () => {
    const { ask, sentTo, logged, model } = await testChat()
    await ask(MEMBER, '珠峰多高', [{ status: 401, body: 'account acme is suspended' }])
    await ask(MEMBER, '再试试')
    expect(model.requests[1].raw).toContain('珠峰多高')
    expect(sentTo(GROUP)).toEqual(['我这会儿答不上来，稍后再试吧。', '好的'])
    expect(logged.join()).toContain('acme is suspended')
  })

  test('nobody is left without a word, or told to repeat what was done', async () => {
    const { ask, say, turns, sentTo, model } = await testChat()
    await ask(MEMBER, '在吗', ['<think>想想</think>'])
    model.script(mute, { status: 401 })
    say(MANAGER, '百宝，禁言小明')
    await turns(2)
    expect(sentTo(GROUP)).toEqual([expect.stringContaining('答不上来'), expect.stringContaining('仍然有效')])
  })

  test('a history that the provider stops accepting is dropped', async () => {
    const { ask, say, model, sentTo } = await testChat()
    await ask(MEMBER, '敏感词')
    model.otherwise = ({ raw }) => (raw.includes('敏感词') ? { status: 400, body: 'Content Exists Risk' } : '恢复了')
    await ask(MEMBER, '在吗')
    say(OTHER, '又一个敏感词')
    await ask(MEMBER, '在吗')
    await ask(MEMBER, '在吗')
    expect(sentTo(GROUP)).toEqual(['好的', '恢复了', '恢复了', '恢复了'])
  })

  test('the history stays when the model that then answers had only been down', async () => {
    const backup = await modelServer()
    backup.otherwise = { status: 400, body: 'does not support tools' }
    const main = await modelServer()
    const models = { providers: { main: main.provider(), backup: backup.provider() }, chat: ['main/a', 'backup/b'] }
    const { ask } = await testChat({ config: { models } })
    await ask(MEMBER, '记住暗号')
    main.script({ status: 503 }, { status: 503 }, { status: 503 })
    await ask(MEMBER, '在吗')
    await ask(MEMBER, '还记得吗')
    expect([backup.hits, main.requests.at(-1).raw.includes('记住暗号')]).toEqual([1, true])
  })

  test.each([
    [{ max_steps: 2 }, [toolCall('get_group_info'), toolCall('get_login_info')], 'steps'],
    [{ turn_seconds: 0.05 }, [() => new Promise(() => {})], 'aborted'],
  ])('it stops at its limit %j and says so', async (limits, answers, end) => {
    const { ask, sentTo } = await testChat({ config: { chat: limits } })
    expect((await ask(MEMBER, '查一下', answers)).end).toBe(end)
    expect(sentTo(GROUP)).toEqual(['这件事我没能做完，先停在这里。'])
  })

  test('a spent quota costs no request', async () => {
    const { ask, sentTo, model } = await testChat({ config: { models: { daily_turns_per_user: 1 } } })
    await ask(MEMBER, '一')
    await ask(MEMBER, '二')
    expect([model.hits, sentTo(GROUP)[1]]).toEqual([1, '你今天的模型额度用完了，明天恢复。'])
  })

  test('without a model, a mention says how to add one', async () => {
    const { ask, sentTo } = await testChat({ config: { models: { chat: [] } } })
    await ask(MEMBER, '在吗')
    expect(sentTo(GROUP)).toEqual([expect.stringContaining('还没有接上模型')])
  })
})

describe('a scheduled turn', () => {
  test("runs with its creator's rights as they now stand, and cannot confirm", async () => {
    const { account, sim, model, traces } = await testChat()
    const wake = () =>
      account
        .use(chatWaker)
        .wake({ chat, via: 'schedule', userId: MANAGER, text: '清人', mention: MANAGER, approved: ['mute_member'] })
    model.script(toolCall('kick_member', { user_id: OTHER }), mute, '办了', mute, '办不了')
    expect(await wake()).toBe('spoke')
    sim.cause.setAdmin({ groupId: GROUP, userId: MANAGER, admin: false })
    await wake()
    expect(traces.map(({ calls }) => calls.map(({ outcome }) => outcome))).toEqual([['denied', 'ok'], ['denied']])
    expect(sim.sent[0].segments[0]).toMatchObject({ type: 'at', data: { qq: String(MANAGER) } })
    sim.cause.leave({ groupId: GROUP, userId: MANAGER })
    expect(await wake()).toBe('refused')
  })

  test('leaves the message to its sender when no model answers', async () => {
    const { account, sim, model, command } = await testChat()
    model.script(() => command(OTHER, '#用量').then(() => ({ status: 401 })))
    expect(await account.use(chatWaker).wake({ chat, via: 'schedule', userId: MEMBER, text: '喝水' })).toBe(
      'unavailable',
    )
    model.script({ text: '' })
    expect(await account.use(chatWaker).wake({ chat, via: 'schedule', userId: MEMBER, text: '喝水' })).toBe(
      'unavailable',
    )
    expect(sim.sent).toHaveLength(1)
  })
})

test('a tool that takes an id is offered with the tool that lists them', async () => {
  const { ask } = await testChat()
  expect((await ask(MEMBER, '取消提醒')).offered.slice(0, 2)).toEqual(['cancel_reminder', 'list_reminders'])
})

test('the host’s question to confirm never reaches the model', async () => {
  const { mention, say, model, sentTo, until, turns } = await testChat()
  model.script(toolCall('kick_member', { user_id: '小明' }), '踢了')
  mention(OWNER, '踢了小明')
  await until(() => sentTo(GROUP).length > 0)
  say(OWNER, '确认')
  await turns(1)
  expect(sentTo(GROUP)).toEqual([expect.stringContaining('秒内回复'), '踢了'])
  expect(model.requests.at(-1).raw).not.toContain('秒内回复')
})

test('a turn tells of each thing that happens in it, in order', async () => {
  const { account, model, mention, say, sentTo, until, turns } = await testChat()
  const events = []
  account.use(turnEvents).on((event) => events.push(event))
  model.script(toolCall('kick_member', { user_id: OTHER }), '踢了')
  mention(OWNER, '踢了小明')
  await until(() => events.some(({ type }) => type === 'question'))
  say(OWNER, '确认')
  await turns(1)
  expect(events).toMatchObject([
    { type: 'started', turn: { userId: OWNER, reason: 'mention' } },
    { type: 'request', prompt: { messages: [{ text: expect.stringContaining('踢了小明') }] } },
    { type: 'response', reply: { message: { calls: [{ name: 'kick_member' }] } } },
    { type: 'spoke', message: { chat: { id: GROUP } } },
    { type: 'question', text: expect.stringContaining('小明') },
    { type: 'answer', isConfirmed: true },
    { type: 'call', call: { name: 'kick_member', outcome: 'ok' } },
    { type: 'request' },
    { type: 'response' },
    { type: 'spoke', message: { chat: { id: GROUP } } },
    { type: 'ended', outcome: 'spoke', steps: 2 },
  ])
  expect([new Set(events.map(({ turn }) => turn)).size, sentTo(GROUP).at(-1)]).toEqual([1, '踢了'])
})

test('a mention gets an apology if its turn breaks before the model is asked', async () => {
  const { account, mention, sentTo, until } = await testChat()
  account.use(chatParts).add({ addendum: () => JSON.parse('not JSON') })
  mention(MEMBER, '在吗')
  await until(() => sentTo(GROUP).length > 0)
  expect(sentTo(GROUP)).toEqual(['我这会儿答不上来，稍后再试吧。'])
})
