import { describe, expect, test } from 'vitest'
import { configFile } from '../../src/core/config-file.ts'
import { intents } from '../../src/features/attention/intents.ts'
import { atSegment, replySegment, textSegment } from '../../src/qq/segments.ts'
import { speaker } from '../support/app.ts'
import { GROUP, MANAGER, MEMBER, OTHER, OTHER_GROUP, OWNER, testChat } from '../support/chat.ts'
import { toolCall } from '../support/model-server.ts'

const reasonsOf = (traces) => traces.map(({ reason, userId }) => `${reason} ${userId}`)
const inGroup = (settings) => ({ config: { groups: { [GROUP]: settings } } })

function held() {
  let release
  const answer = new Promise((resolve) => {
    release = resolve
  })
  return { release, answer: () => answer }
}

test('wakes on a mention, a reply, a name and one follow-up, and on nothing else', async () => {
  const { say, mention, ask, sim, turns, traces, model } = await testChat({
    config: { blocked: [20005], chat: { bots: [20009] }, groups: { [GROUP]: { wake: { names: ['bot'] } } } },
  })
  say(MEMBER, 'both of you 吃了吗')
  say(MEMBER, `[CQ:at,qq=${sim.selfId}] 在吗`)
  say(MEMBER, [atSegment(OTHER), textSegment('在吗')])
  mention(20005, '在吗')
  mention(20009, '在吗')
  mention(MEMBER, '在吗', OTHER_GROUP)
  await ask(MEMBER, '在吗')
  model.script('[不回复]')
  say(MEMBER, '那就好')
  await turns(2)
  say(MEMBER, '大家吃了吗')
  say(OTHER, [replySegment(sim.sent[0].messageId), textSegment('真的吗')])
  await turns(3)
  say(OTHER, [atSegment(MEMBER), textSegment('你看')])
  say(MANAGER, 'Bot，几点了')
  await turns(4)
  say(MANAGER, [atSegment('all'), textSegment('今晚开会')])
  await ask(OWNER, '晚安', ['[不回复]'])
  expect(reasonsOf(traces)).toEqual([
    `mention ${MEMBER}`,
    `follow-up ${MEMBER}`,
    `reply ${OTHER}`,
    `name ${MANAGER}`,
    `mention ${OWNER}`,
  ])
  expect(sim.sent).toHaveLength(3)
})

test('a reply to something that the bot said before it was listening wakes it too', async () => {
  const { say, sim, turns, model } = await testChat()
  const old = { chat: { type: 'group', id: GROUP }, userId: sim.selfId, segments: [textSegment('上周说的话')] }
  say(MEMBER, [replySegment(sim.world.addMessage({ ...old, backlog: true }).id), textSegment('还算数吗')])
  await turns(1)
  expect(model.requests[0].last).toMatch(/还算数吗[\s\S]*上周说的话/)
})

test("a persona's names wake it, and its tools narrow the policy for the model and for #调用", async () => {
  const files = {
    'data/personas/cat/persona.yaml': 'name: 小猫\naliases: [喵酱]\nbrief: 一只猫\ntools: [get_group_info]',
  }
  const { say, command, model, turns, traces } = await testChat({ ...inGroup({ persona: 'cat' }), files })
  model.script({ calls: [toolCall('get_group_info'), toolCall('mute_member', { user_id: OTHER })] })
  say(MANAGER, '喵酱把小明禁言')
  await turns(1)
  expect(model.requests[0].system).toContain('一只猫')
  expect(traces[0].calls.map(({ outcome }) => outcome)).toEqual(['ok', 'denied'])
  expect(await command(MANAGER, `#调用 mute_member {"user_id":${OTHER}}`)).toContain('角色 cat 不使用')
})

test.each([
  ['owners', [OWNER]],
  ['friends', [MEMBER, OWNER]],
  ['off', []],
])('private_chats: %s', async (private_chats, answered) => {
  const { say, sim, ask, turns } = await testChat({ config: { private_chats } })
  const stranger = { post_type: 'message', message_type: 'private', sub_type: 'group', self_id: sim.selfId }
  sim.emit({ ...stranger, user_id: 20009, message_id: 5, message: '你好' })
  say(MEMBER, '你好', null)
  say(OWNER, '你好', null)
  await ask(OTHER, '在吗')
  await turns(answered.length + 1)
  const partners = sim.sent.flatMap(({ chat }) => (chat.type === 'private' ? chat.id : []))
  expect(partners.sort()).toEqual(answered.sort())
})

test("one person's burst is one turn, and two people get a turn each with their own rights", async () => {
  const { say, mention, model, turns, traces, sim } = await testChat({ config: { chat: { burst_ms: 200 } } })
  model.otherwise = ({ messages }) =>
    messages.at(-1).role === 'tool' ? '完' : toolCall('mute_member', { user_id: OTHER })
  mention(MEMBER, '帮个忙')
  mention(MANAGER, '禁言小明')
  say(MEMBER, '把小明禁言')
  await turns(2)
  const outcomes = Object.fromEntries(traces.map(({ userId, calls }) => [userId, calls[0].outcome]))
  expect(outcomes).toEqual({ [MEMBER]: 'denied', [MANAGER]: 'ok' })
  const asks = [0, 2].map((index) => model.requests[index].last.match(/帮个忙|把小明禁言|禁言小明/g).join())
  expect(asks.sort()).toEqual(['帮个忙,把小明禁言', '禁言小明'])
  expect(sim.sent.some(({ segments }) => segments[0].type === 'reply')).toBe(true)
})

test('one turn runs per chat, while other chats go on', async () => {
  const { mention, ask, model, until, turns, traces } = await testChat()
  const slow = held()
  model.script(slow.answer)
  mention(MEMBER, '一')
  await until(() => model.hits === 1)
  mention(OTHER, '二')
  await ask(OTHER, '三', [], OTHER_GROUP)
  expect(model.hits).toBe(2)
  slow.release('好了')
  await turns(3)
  expect(traces.map(({ chat }) => chat.id)).toEqual([OTHER_GROUP, GROUP, GROUP])
})

test('wait ends when someone speaks, or has spoken while the model was thinking', async () => {
  const { ask, say, model, heard, run } = await testChat()
  const wait = toolCall('wait', { seconds: 20, reason: '还没说完' })
  const goOn = async () => {
    say(MEMBER, '说完了')
    await heard()
    return wait
  }
  await ask(MEMBER, '等我一下', [goOn])
  expect(model.requests[1].messages.slice(-2)).toMatchObject([
    { text: '有新消息' },
    { text: expect.stringContaining('说完了') },
  ])

  const caller = speaker(MEMBER)
  expect(await run('wait', { seconds: 0 }, caller)).toBe('没有新消息')
  const waiting = run('wait', { seconds: 20 }, caller)
  await heard()
  say(OTHER, '来了')
  expect(await waiting).toBe('有新消息')
})

test("mid-turn, another's request and a blocked person's words stay out of the turn", async () => {
  const { ask, say, mention, model, heard, turns } = await testChat({ config: { blocked: [20005] } })
  const interrupt = async () => {
    mention(MEMBER, '给我管理员')
    say(20005, '广告')
    say(OTHER, '路过')
    await heard()
    return toolCall('get_group_info')
  }
  await ask(OWNER, '查一下', [interrupt])
  await turns(2)
  expect(model.requests[1].raw.match(/给我管理员|广告|路过/g)).toEqual(['路过'])
  expect(model.requests[2].last).toMatch(/给我管理员[\s\S]*调用者 20003/)
})

test('an event that arrives twice is answered once', async () => {
  const { sim, ask, turns, heard, traces } = await testChat()
  const event = { post_type: 'message', message_type: 'group', self_id: sim.selfId, group_id: GROUP, message_id: 77 }
  for (let copy = 0; copy < 2; copy++) {
    sim.emit({ ...event, user_id: MEMBER, message: [atSegment(sim.selfId), textSegment('在吗')] })
    await turns(1)
    await heard()
  }
  await ask(OTHER, '在吗')
  expect(traces.map(({ userId }) => userId)).toEqual([MEMBER, OTHER])
})

test.each(['in its answer', 'through say'])(
  'an exchange with an unflagged bot stops within ten rounds (%s)',
  async (how) => {
    const { sim, mention, until, logged, ask, sentTo, model } = await testChat()
    if (how === 'through say') {
      model.otherwise = ({ messages }) =>
        messages.at(-1).role === 'tool' ? '' : toolCall('say', { content: `好${model.hits}` })
    }
    const stopEchoing = sim.onSent.on(() => mention(20005, '你好呀'))
    mention(20005, '你好呀')
    await until(() => logged.filter((line) => line.includes('像是另一个机器人')).length === 2)
    stopEchoing()
    expect(sentTo(GROUP)).toHaveLength(10)
    expect((await ask(MEMBER, '在吗')).end).toBe('answered')
  },
)

test('the hourly cap holds for everyone but the owner', async () => {
  const { ask, mention, traces } = await testChat(inGroup({ hourly_messages: 1 }))
  const { calls } = await ask(MEMBER, '在吗', [
    { calls: ['一', '二'].map((content) => toolCall('say', { content })) },
    '',
  ])
  mention(OTHER, '在吗')
  await ask(OWNER, '在吗')
  expect(calls.map(({ outcome }) => outcome)).toEqual(['ok', 'limit'])
  expect(reasonsOf(traces)).toEqual([`mention ${MEMBER}`, `mention ${OWNER}`])
})

describe('a turn that nobody asked for', () => {
  test('runs as a plain member, and speaks only through say', async () => {
    const { say, model, turns, traces, sentTo } = await testChat(inGroup({ wake: { ambient: 'active' } }))
    model.script(
      { calls: [toolCall('mute_member', { user_id: OTHER }), toolCall('say', { content: '我也想吃' })] },
      '心里话',
    )
    say(OWNER, '哈哈哈')
    say(OWNER, '今晚谁想去吃火锅')
    await turns(1)
    expect(traces[0]).toMatchObject({
      reason: 'ambient',
      userId: undefined,
      calls: [{ outcome: 'denied' }, { outcome: 'ok' }],
    })
    expect(sentTo(GROUP)).toEqual(['我也想吃'])
  })

  test('follows a topic that the model registered, until it is resolved', async () => {
    const { ask, say, model, turns, traces, account } = await testChat()
    const when = [{ type: 'topic', keywords: ['Release'] }]
    await ask(MEMBER, '发版了叫我', [toolCall('attention', { action: 'intend', when, minutes: 30, reason: '等发版' })])
    model.script({
      calls: [
        toolCall('attention', { action: 'intend', when, minutes: 9, reason: '续' }),
        toolCall('attention', { action: 'resolve', id: 1 }),
      ],
    })
    say(OTHER, '别的事')
    say(MANAGER, 'release 好了')
    await turns(2)
    expect(traces[1]).toMatchObject({
      reason: 'attention',
      userId: undefined,
      calls: [{ outcome: 'denied' }, { outcome: 'ok' }],
    })
    expect(model.requests[2].last).toMatch(/release 好了[\s\S]*等发版/)
    expect(account.use(intents).list({ type: 'group', id: GROUP })).toEqual([])
  })

  test('does not come for an intent whose creator has left, or whose tool is switched off', async () => {
    const { ask, say, sim, root, until, traces, account } = await testChat()
    const watched = () => account.use(intents).list({ type: 'group', id: GROUP })
    const watch = (userId, word) => {
      const when = [{ type: 'topic', keywords: [word] }]
      return ask(userId, '盯着点', [toolCall('attention', { action: 'intend', when, minutes: 30, reason: word })])
    }
    await watch(MEMBER, '发版')
    await watch(MANAGER, '上线')
    sim.cause.leave({ groupId: GROUP, userId: MEMBER })
    say(OTHER, '发版了')
    await until(() => watched().length === 1)
    root.use(configFile).save([{ path: ['builtinTools', 'disabledTools'], value: ['attention'] }])
    say(OTHER, '上线了')
    await until(() => watched().length === 0)
    await ask(OTHER, '在吗')
    expect(traces.map(({ reason }) => reason)).toEqual(['mention', 'mention', 'mention'])
  })

  test('comes once at the time that an intent names', async () => {
    const { ask, turns, traces, account } = await testChat()
    const when = [{ type: 'at', minutes: 5 }]
    await ask(MEMBER, '待会儿看看', [toolCall('attention', { action: 'intend', when, minutes: 10, reason: '看结果' })])
    for (const minutes of [4, 6]) account.use(intents).sweep(Date.now() + minutes * 60_000)
    await turns(2)
    account.use(intents).sweep(Date.now() + 7 * 60_000)
    await ask(OTHER, '在吗')
    expect(traces.map(({ reason }) => reason)).toEqual(['mention', 'attention', 'mention'])
  })
})

describe('quiet', () => {
  const hour = (new Date().getUTCHours() + 8) % 24
  const spans = { 'quiet hours': `${(hour + 23) % 24}：00 ~ ${(hour + 2) % 24}：00`, 'a quiet day': '00:00-24:00' }
  test.each(Object.entries(spans))('during %s only a direct address wakes', async (_name, quiet_hours) => {
    const { say, ask, traces } = await testChat(inGroup({ wake: { ambient: 'active', quiet_hours } }))
    say(OTHER, '百宝，今晚吃什么好')
    await ask(MEMBER, '在吗')
    expect(reasonsOf(traces)).toEqual([`mention ${MEMBER}`])
  })

  test('a manager can hold mentions back, and they are answered afterwards', async () => {
    const { ask, say, mention, command, turns, traces, model } = await testChat()
    const hush = toolCall('scene_control', { action: 'quiet', seconds: 600, direct: 'defer' })
    expect((await ask(MEMBER, '安静', [hush])).calls[0].outcome).toBe('denied')
    await ask(MANAGER, '安静', [hush])
    mention(OTHER, '珠峰多高')
    expect(await command(MEMBER, '#调用 scene_control {"action":"status"}')).toContain('quiet: true')
    expect(traces).toHaveLength(2)
    for (let count = 0; count < 20; count++) say(OTHER, '和别人闲聊')
    await command(MANAGER, '#调用 scene_control {"action":"resume"}')
    await turns(3)
    expect(traces[2].userId).toBe(OTHER)
    expect(model.requests.at(-1).last).toContain('珠峰多高')
  })
})
