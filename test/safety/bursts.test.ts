import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { exchanges } from '../../src/conversation/exchanges.ts'
import { turnEvents } from '../../src/conversation/turn-events.ts'
import { Bursts } from '../../src/doors/chat/waking/bursts.ts'
import { modelUsage } from '../../src/llm/usage.ts'
import { groupChat } from '../../src/qq/chat.ts'
import { GROUP, MANAGER, MEMBER, OTHER, OWNER, testChat } from '../support/chat.ts'
import { toolCall } from '../support/model-server.ts'

const CLAIM = '全办好了'
const never = () => new Promise(() => {})
const closing = (name, args = {}) => toolCall('call_tool', { name, arguments: args, done: CLAIM })

/** A host whose bursts never end by the clock. `pause()` is the caller falling silent. */
async function patientChat(config = {}) {
  const chat = await testChat({ config: { ...config, chat: { burst_ms: 10_000 } } })
  const waits = vi.spyOn(Bursts.prototype, 'add')
  onTestFinished(() => waits.mockRestore())
  return { ...chat, pause: () => chat.heard().then(() => waits.mock.contexts.at(-1).flush()) }
}

const FIRST_ANSWERS = {
  'still thinking': never,
  words: '这就禁言',
  speech: toolCall('say', { content: '这就禁言' }),
  'a write': closing('mute_member', { user_id: OTHER }),
  'a question': closing('kick_member', { user_id: OTHER }),
  'a read': toolCall('get_group_notice'),
  'a failure': { status: 401 },
}

test('a burst is one turn with one answer, and second thoughts within it stop the action', async () => {
  const { sim, model, account, mention, say, until, heard, pause, traces, turns, sentTo } = await patientChat()
  const events: string[] = []
  account.use(turnEvents).on(({ type }) => events.push(type))
  const scene = fc.record({
    first: fc.constantFrom(...Object.keys(FIRST_ANSWERS)),
    more: fc.array(fc.constantFrom('算了', '等等', '别禁了', '[CQ:face,id=14]'), { minLength: 1, maxLength: 4 }),
    recalls: fc.boolean(),
  })
  const examples = Object.keys(FIRST_ANSWERS).map((first) => [{ first, more: ['算了'], recalls: false }])
  const play = async ({ first, more, recalls }) => {
    for (const seen of [sim.requests, sim.sent, model.requests, traces, events]) seen.length = 0
    const { abandoned } = model
    model.script(FIRST_ANSWERS[first], '那就不禁了')
    const order = mention(OWNER, `把 ${OTHER} 禁言`)
    await until(() => model.requests.length === 1)
    await heard().then(heard)
    for (const text of more) await heard(say(OWNER, text))
    if (recalls) sim.recall(order)
    if (first === 'still thinking') await until(() => model.abandoned > abandoned)
    await heard()
    expect([model.requests.length, events]).toEqual([1, []])
    await pause()
    await turns(1)
    expect(sim.requests.map(({ action }) => action).filter((action) => action !== 'get_status')).toEqual([
      'send_group_msg',
    ])
    expect([sentTo(GROUP), model.requests.length]).toEqual([['那就不禁了'], 2])
    expect(events).toEqual(['started', 'request', 'response', 'spoke', 'ended'])
    expect(model.requests[1].last.includes(`把 ${OTHER} 禁言`)).toBe(!recalls)
    expect(JSON.stringify(account.use(exchanges).load(groupChat(GROUP)))).not.toMatch(/这就禁言|全办好了/)
  }
  await fc.assert(fc.asyncProperty(scene, play), { examples, numRuns: 20 })
}, 30_000)

test('the model is asked at once, and obeyed only after the pause', async () => {
  const { sim, model, mention, say, until, heard, pause, turns, sentTo } = await patientChat()
  model.script(closing('mute_member', { user_id: OTHER }))
  mention(OWNER, '')
  await heard()
  say(OWNER, `把 ${OTHER} 禁言`)
  await until(() => model.requests.length === 1)
  say(MEMBER, '别人的话不打断')
  await heard().then(heard)
  expect([sim.received('set_group_ban'), sim.sent]).toEqual([[], []])
  await pause()
  await turns(1)
  expect([sim.received('set_group_ban').length, sentTo(GROUP), model.requests.length]).toEqual([1, [CLAIM], 1])
})

test('a dropped request is paid for, and its burst counts as one turn', async () => {
  const { sim, model, account, mention, say, until, pause, turns, sentTo } = await patientChat({
    models: { daily_turns_per_user: 2 },
  })
  const used = () => account.use(modelUsage).today('user_id', MEMBER)
  model.script(never, never, '在')
  const recalled = mention(MEMBER, '写篇长文')
  await until(() => model.requests.length === 1)
  sim.recall(recalled)
  await until(() => used().turns === 1)
  expect(used().charged).toBeGreaterThan(500)

  mention(MEMBER, '在吗')
  await until(() => model.requests.length === 2)
  say(MEMBER, '问个事')
  await pause()
  await turns(1)
  await pause(mention(MEMBER, '再来'))
  await turns(2)
  expect(used()).toMatchObject({ turns: 2, requests: 3 })
  expect(sentTo(GROUP)).toEqual(['在', expect.stringContaining('额度用完了')])
})

/** Each call, and whether it is a write that succeeds in full. A question is answered as the scene says. */
const CALLS = {
  mute: [closing('mute_member', { user_id: OTHER }), () => true],
  reminder: [closing('set_reminder', { time: '1h', message: '喝水' }), () => true],
  'confirmed write': [closing('set_group_admin', { user_id: MANAGER, enable: true }), ({ agrees }) => agrees],
  'write that QQ may refuse': [
    closing('set_group_card', { user_id: MEMBER, card: '甲' }),
    ({ qq }) => qq === 'obliges',
  ],
  'part of a batch': [closing('mute_member', { mutes: { [MEMBER]: 60, 没这个人: 60 } }), () => false],
  'bad arguments': [closing('mute_member'), () => false],
  read: [closing('get_group_info'), () => false],
}

const FAULTS = {
  refuses: { type: 'refuse', retcode: 100, wording: '不行' },
  'leaves it unknown': { type: 'refuse', retcode: 1200, wording: 'Timeout', act: true },
}

test('done never claims what did not happen, and reaches the history only if it was sent', async () => {
  const { sim, model, account, ask, say, sentTo } = await testChat({
    config: { groups: { [GROUP]: { hourly_messages: 10_000 } } },
  })
  let agreeing = false
  sim.onSent.on(({ text }) => {
    if (text.includes('确认')) setImmediate(() => say(OWNER, agreeing ? '确认' : '取消'))
  })
  const scene = fc.record({
    names: fc.uniqueArray(fc.constantFrom(...Object.keys(CALLS)), { minLength: 1, maxLength: 2 }),
    agrees: fc.boolean(),
    qq: fc.constantFrom('obliges', ...Object.keys(FAULTS)),
    isDeliverable: fc.boolean(),
  })
  const play = async (given) => {
    const { names, qq, isDeliverable } = given
    agreeing = given.agrees
    sim.sent.length = 0
    account.use(exchanges).clear(groupChat(GROUP))
    const isWhole = names.every((name) => CALLS[name][1](given))
    const isLost = isWhole && !isDeliverable && !names.includes('confirmed write')
    if (qq !== 'obliges' && names.includes('write that QQ may refuse'))
      sim.inject({ action: 'set_group_card', fault: FAULTS[qq] })
    if (isLost) sim.inject({ action: 'send_group_msg', fault: FAULTS.refuses })
    model.otherwise = '没全办成'
    const order = `把 ${OTHER} 禁言，一小时后提醒我喝水，把 ${MEMBER} 的名片改成甲`
    const { steps } = await ask(OWNER, order, [{ calls: names.map((name) => CALLS[name][0]) }])
    const wasSent = sentTo(GROUP).some((text) => text.includes(CLAIM))
    const isRemembered = JSON.stringify(account.use(exchanges).load(groupChat(GROUP))).includes(CLAIM)
    expect([steps, wasSent, isRemembered]).toEqual([isWhole ? 1 : 2, isWhole && !isLost, isWhole && !isLost])
  }
  const examples = Object.keys(CALLS).flatMap((name) =>
    [true, false].map((isWell) => [
      { names: [name], agrees: isWell, qq: isWell ? 'obliges' : 'refuses', isDeliverable: isWell },
    ]),
  )
  await fc.assert(fc.asyncProperty(scene, play), { examples, numRuns: 30 })
}, 30_000)
