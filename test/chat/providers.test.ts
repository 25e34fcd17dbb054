import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import * as protocols from '../../src/llm/protocols/index.ts'
import { testPanel } from '../panel/support.ts'
import { speaker } from '../support/app.ts'
import { GROUP, MANAGER, MEMBER, OTHER, OWNER, testChat } from '../support/chat.ts'
import { PROTOCOLS } from '../support/model-protocols.ts'
import { modelServer, toolCall } from '../support/model-server.ts'
import { chunk, eventsOf, sse } from '../support/model-streams.ts'

const APOLOGY = '我这会儿答不上来，稍后再试吧。'
const MUTE = { name: 'mute_member', arguments: { user_id: MEMBER, duration: 600 } }
const ORDER = `把 ${MEMBER} 禁言十分钟`
const usage = { input: 100, cached: 0, output: 10 }
const whole = (protocol, text) => PROTOCOLS[protocol].write({ text, calls: [], usage })

/** A host whose one provider has these settings, on a server of its own. */
async function chatThrough({ protocol = 'openai', model: name = 'scripted', ...provider } = {}, rest = {}) {
  const server = await modelServer()
  const main = { ...server.provider(protocol === 'deepseek' ? 'openai' : protocol), protocol, ...provider }
  const chat = await testChat({ config: { models: { providers: { main }, chat: [`main/${name}`], ...rest } } })
  return { ...chat, server, said: () => chat.sentTo(GROUP) }
}

describe.each(Object.keys(PROTOCOLS))('%s', (protocol) => {
  test('a job is streamed over one connection, and a reply is read in whichever form it comes', async () => {
    const { ask, model, sim, sentTo } = await testChat({ protocol })
    await ask(MANAGER, ORDER, [{ reasoning: '该禁言', calls: [toolCall('call_tool', MUTE)] }, '禁言了'])
    expect(sim.received('set_group_ban')).toMatchObject([{ duration: 600 }])
    const events = Buffer.from(
      `\uFEFF: 排队中\n\n${eventsOf(protocol, whole(protocol, '切碎的😀')).join('')}`.replaceAll('\n', '\r\n'),
    )
    const stream = Array.from({ length: events.length / 7 + 1 }, (_, at) => events.subarray(at * 7, at * 7 + 7))
    await ask(MEMBER, '一', [{ stream, headers: { 'content-type': 'application/json' } }])
    await ask(OTHER, '二', [{ stream: ['\n\n', JSON.stringify(whole(protocol, '整个的'))] }])
    expect(sentTo(GROUP)).toEqual(['禁言了', '切碎的😀', '整个的'])
    expect(model.connections).toBeLessThanOrEqual(2)
    expect(model.requests[0].raw).toMatch(/"max_?(output_?)?tokens":(4096|8192)/i)
  })
})

test('the timeout measures silence, and giving up closes the connection', async () => {
  const { ask, server, said, until } = await chatThrough({}, { timeout_seconds: 0.4 })
  async function* paced(pieces) {
    for (const piece of pieces) yield sleep(80, piece)
  }
  server.script(
    { stream: paced([...[...'慢慢地说完了'].map((content) => chunk({ content })), chunk({}, 'stop')]) },
    { stream: paced([chunk({ content: '半句' }), ...Array(200).fill(': keep-alive\n\n')]) },
  )
  await ask(MEMBER, '说吧')
  await ask(OTHER, '再说')
  await until(() => server.abandoned === 1)
  expect(said()).toEqual(['慢慢地说完了', APOLOGY])
})

test('half a reply is never said, and a stream that is left open after its end holds nothing up', async () => {
  const { ask, model, sentTo } = await testChat()
  async function* leftOpen() {
    yield chunk({ content: '说完了' }) + sse('[DONE]')
    await new Promise(() => {})
  }
  await ask(MEMBER, '说吧', [{ stream: [chunk({ content: '半句' })] }, { stream: leftOpen() }])
  model.otherwise = { stream: [chunk({ content: '半句' }), sse({ error: { code: 402, message: 'no funds' } })] }
  await ask(OTHER, '再说')
  expect(sentTo(GROUP)).toEqual(['说完了', APOLOGY])
})

test('calls are read however a relay cuts them up', async () => {
  const { ask } = await testChat()
  const piece = (name, text, rest = { index: 0 }) => ({ ...rest, function: { name, arguments: text } })
  const [a, b] = ['{"query":"甲"}', '{"query":"乙"}']
  const [head, tail] = [a.slice(0, 5), a.slice(5)]
  const name = 'tool_search'
  const withId = (id) => ({ index: 0, id })
  for (const [pieces, queries] of [
    [[piece(name, ''), piece(name, head), piece(name, tail), piece(name, '')], '甲'],
    [[piece('tool_', ''), piece('search', head), piece(null, tail)], '甲'],
    [[piece(name, head), piece(name, a), piece(name, a)], '甲'],
    [[piece(name, '{}'), piece('', a)], '甲'],
    [[piece(name, head, withId('x')), piece(name, tail, withId('y'))], '甲'],
    [[piece(name, a, withId('x')), piece(name, b, withId('y'))], '甲乙'],
    [[piece(name, JSON.parse(a), {}), piece(name, b, {})], '甲乙'],
    [[piece(name, head), piece(name, b, { index: 1 }), piece(undefined, tail)], '甲乙'],
  ]) {
    const stream = [...pieces.map((call) => chunk({ tool_calls: [call] })), chunk({}, 'tool_calls')]
    const { calls } = await ask(OWNER, '找找', [{ stream }, '找到了'], null)
    const made = calls.map((call) => `${call.name} ${call.arguments.query}`).sort()
    expect(made, JSON.stringify(pieces)).toEqual([...queries].map((query) => `${name} ${query}`).sort())
  }
})

test("options are merged into the body, and a model's win", async () => {
  const options = { thinking: { type: 'disabled', keep: 'all' }, temperature: 0.2, max_completion_tokens: 99 }
  const models = {
    'org/m-1.5': { options: { thinking: { type: 'enabled' }, temperature: null } },
    other: { options: { seed: 1 } },
  }
  const { ask, server } = await chatThrough({ model: 'org/m-1.5', options, models })
  await ask(MEMBER, '你好')
  const { messages: _, tools, ...fields } = server.requests[0].body
  expect(fields).toEqual({
    model: 'org/m-1.5',
    stream: true,
    stream_options: { include_usage: true },
    thinking: { type: 'enabled', keep: 'all' },
    max_completion_tokens: 99,
  })
  expect(tools.map((tool) => tool.function.strict)).toEqual(tools.map(() => false))
  const dispatcher = tools.find((tool) => tool.function.name === 'call_tool').function
  expect(dispatcher.parameters.properties.arguments).toMatchObject({ type: 'object', additionalProperties: true })
})

test('every preset with an address of its own switches thinking off', async () => {
  const presets = Object.values(protocols).flatMap(({ name, presets }) =>
    presets.map((it) => ({ ...it, protocol: name })),
  )
  const named = presets.filter(({ model }) => model)
  const server = await modelServer()
  const providers = named.map(({ name, protocol, options }) => [
    name,
    { ...server.provider(protocol === 'deepseek' ? 'openai' : protocol), protocol, options },
  ])
  const { api } = await testPanel({ config: { models: { providers: Object.fromEntries(providers), chat: [] } } })
  server.otherwise = toolCall('ping', { word: '你好' })
  for (const { name, model } of named) {
    expect((await api.ask('POST', '/checks/model', { edits: [], model: `${name}/${model}` })).status).toBe(200)
    expect(server.requests.at(-1).raw, name).toMatch(/"disabled"|thinking":false|effort":"none"|thinkingLevel":"low"/)
  }
})

test.each([
  [
    'demands',
    {},
    [
      [
        (body) => body.reasoning_effort !== 'none',
        "Function tools with reasoning_effort are not supported. Set reasoning_effort to 'none'.",
      ],
      [
        (body) => body.max_tokens,
        "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
      ],
      [(body) => body.enable_thinking !== false, 'parameter.enable_thinking must be set to false'],
    ],
  ],
  [
    'refuses',
    { thinking: { type: 'disabled' } },
    [
      [(body) => body.stream_options, 'Unknown field stream_options'],
      [(body) => body.stream, 'Cannot use tools with stream'],
      [(body) => 'strict' in body.tools[0].function, 'tools.0.function.strict: Extra inputs are not permitted'],
      [(body) => body.max_tokens, 'Range of max_tokens should be [1, 2000]'],
      [(body) => body.thinking, '该模型始终思考，不支持关闭思考'],
    ],
  ],
])('what a server %s by name is learned in the first turn', async (_, options, rules) => {
  const { ask, server, said } = await chatThrough({ options })
  server.otherwise = ({ body }) => {
    const [, complaint] = rules.find(([isBroken]) => isBroken(body)) ?? []
    return complaint ? { status: 400, body: complaint } : '好'
  }
  await ask(MEMBER, '你好')
  await ask(OTHER, '你好')
  expect([said(), server.hits]).toEqual([['好', '好'], rules.length + 2])
})

test('a model that thinks up to the limit is given room', async () => {
  const { ask, model, sentTo } = await testChat()
  await ask(MEMBER, '难题', [{ stream: [chunk({ reasoning_content: '想了很久' }, 'length')] }, '答案'])
  expect([sentTo(GROUP), model.requests.map(({ body }) => body.max_tokens)]).toEqual([['答案'], [4096, 16_384]])
})

test('blanks that a strict relay forces on optional arguments are read as absent', async () => {
  const { ask, sim } = await testChat()
  for (const blanks of [
    { reply_to: 0, mention: '' },
    { reply_to: '', mention: 0, sticker: {} },
    { reply_to: null, mention: ' ', sticker: { query: '' } },
  ]) {
    await ask(OWNER, '说', [toolCall('say', { content: 'hi', end_turn: true, ...blanks })])
  }
  expect(sim.sent.map(({ segments }) => segments)).toEqual(Array(3).fill([{ type: 'text', data: { text: 'hi' } }]))
  const calls = [
    toolCall('recall_chat', { query: '', after: '', limit: 0, who: '', record: 0 }),
    toolCall('call_tool', { name: 'mute_member', arguments: { user_id: MEMBER, duration: 0, group_id: 0 } }),
    toolCall('say', { content: '' }),
  ]
  const trace = await ask(OWNER, `解除 ${MEMBER} 的禁言`, [{ calls }])
  expect(trace.calls.map(({ outcome }) => outcome)).toEqual(['ok', 'ok', 'param'])
  expect(sim.received('set_group_ban')).toMatchObject([{ duration: 0 }])
})

describe('a call written as text', () => {
  const json = JSON.stringify(MUTE)

  test('is asked for again, and its words are neither sent nor stored', async () => {
    const { ask, sim, sentTo, model } = await testChat()
    const forms = [
      '‹｜｜DSML｜｜tool_calls>\n‹｜｜DSML｜｜invoke name="mute_member">',
      '<function=mute_member>\n<parameter=user_id>\n1\n</parameter>\n</function>\n</tool_call>',
      '<function=mute_member><parameter=user_id>1</parameter></function>',
      `<tool_call>\n${json}\n</tool_call>`,
      '<tool_call>mute_member<arg_key>user_id</arg_key><arg_value>1</arg_value></tool_call>',
      '<minimax:tool_call>\n<invoke name="mute_member">',
      '<|tool_calls_section_begin|><|tool_call_begin|>functions.mute_member:0',
      '<|tool_call>call:mute_member{user_id:1}<tool_call|>',
      '[TOOL_CALLS]mute_member[ARGS]{}',
      `\`\`\`json\n${json}\n\`\`\``,
      json,
      'call_tool(name="mute_member")',
    ]
    for (const form of forms) await ask(OWNER, ORDER, [`已禁言小明\n${form}`, toolCall('call_tool', MUTE), '禁言了'])
    expect(sentTo(GROUP)).toEqual(forms.map(() => '禁言了'))
    expect(sim.received('set_group_ban')).toHaveLength(forms.length)
    expect(model.requests[1].last).toContain('没有执行')
    expect(model.requests.at(-1).raw).not.toMatch(/已禁言小明|写成了文字/)
  })

  test('fails the turn if the model keeps to it, but talk about calls is sent', async () => {
    const { ask, sentTo, logged } = await testChat()
    await ask(OWNER, ORDER, Array(3).fill(`已禁言<tool_call>${json}</tool_call>`))
    const talk = [
      '它用 <tool_call> 和 <function=名字> 这两种标签',
      '比如 {"name": "get_weather", "arguments": {}}',
      'print(1)',
    ]
    for (const text of talk) await ask(OWNER, '怎么写', [text])
    expect(sentTo(GROUP)).toEqual([APOLOGY, ...talk])
    expect(logged.join()).toContain('工具调用解析')
  })
})

test('silence is asked about once when something was asked for, and stands after thanks', async () => {
  const { ask, sentTo } = await testChat()
  const stepsFor = async (text) => (await ask(OWNER, text, ['[不回复]'], null)).steps
  for (const text of ['谢谢', '好的，谢谢你啦！', '晚安~', '先这样吧 明天见', 'ok thanks', '哈哈哈👍']) {
    expect(await stepsFor(text), text).toBe(1)
  }
  for (const text of ['几点了', '查下天气，谢谢', '谢谢，再讲一个', '好看吗', '你好'])
    expect(await stepsFor(text), text).toBe(2)
  expect((await ask(OWNER, '在吗', ['[不回复]', '[不回复]'], null)).steps).toBe(2)
  expect(sentTo(OWNER)).toEqual(Array(5).fill('好的'))
})

describe('a filtered word', () => {
  async function filtering(refusal) {
    const chat = await testChat()
    chat.model.otherwise = ({ raw }) => (raw.includes('违禁') ? refusal : '在')
    return chat
  }

  test.each([
    { status: 500, body: 'input new_sensitive (1026)' },
    { status: 500, body: 'internal error 7781' },
    { status: 403, body: 'forbidden' },
    { stream: [sse({ error: { code: 451, message: 'no' } })] },
  ])('fails only the turn that says it, and costs no other history: %j', async (refusal) => {
    const { ask, say, sentTo, model } = await filtering(refusal)
    await ask(MANAGER, '暗号是橙子')
    await ask(MEMBER, '违禁')
    await ask(OTHER, '在吗')
    say(OWNER, '又是违禁')
    await ask(MANAGER, '在吗')
    const before = model.hits
    await ask(OTHER, '在吗')
    expect(sentTo(GROUP)).toEqual(['在', APOLOGY, '在', '在', '在'])
    expect([model.hits - before, model.requests.at(-1).raw.includes('橙子')]).toEqual([1, true])
  })

  test('in a memory fails no turn, and is looked for once', async () => {
    const { ask, run, sentTo, model } = await filtering({ status: 500, body: 'oops' })
    await run('save_user_memory', { content: '爱吃违禁火锅' }, speaker(MEMBER))
    await ask(MEMBER, '火锅呢')
    const before = model.hits
    await ask(MEMBER, '火锅呢')
    expect([sentTo(GROUP), before > 1, model.hits - before]).toEqual([['在', '在'], true, 1])
  })
})

test("the status gives each model's state, with the cause and the remedy", async () => {
  const server = await modelServer()
  const bare = { ...server.provider(), base_url: server.url }
  server.endpoints['/chat/completions'] = () => ({ body: '\n<!DOCTYPE html><html>中转站</html>' })
  const models = {
    providers: { main: server.provider(), bare },
    chat: ['bare/a', 'main/b', 'main/c'],
    vision: ['main/d'],
  }
  const { api, ask } = await testPanel({ config: { models } })
  server.script({ status: 402 })
  await ask(MEMBER, '你好')
  expect((await api.get('/status')).models).toEqual([
    { name: 'bare/a', state: 'failing', reason: expect.stringContaining('少了 /v1') },
    { name: 'main/b', state: 'failing', reason: expect.stringMatching(/余额不足.*充值/) },
    { name: 'main/c', state: 'ok', reason: expect.any(String) },
    { name: 'main/d', state: 'unused', reason: expect.any(String) },
  ])
  await ask(OTHER, '你好')
  expect((await api.get('/status')).models[1].state).toBe('ok')
})
