import { describe, expect, test } from 'vitest'
import { MODEL_KEY, modelServer, toolCall } from '../../test/support/model-server.ts'
import { hello, payer, using } from '../../test/support/models.ts'
import { ConfigSchema } from '../core/config-schema.ts'
import { modelSettings } from './settings.ts'
import { modelUsage } from './usage.ts'

const PROTOCOLS = ['openai', 'responses', 'anthropic', 'gemini']
const stored = ({ message }) =>
  JSON.parse(JSON.stringify({ ...message, calls: message.calls.map((call) => ({ ...call, result: '完成' })) }))

describe.each(PROTOCOLS)('%s', (protocol) => {
  test('reasoning and signatures come back from storage, after a restart too', async () => {
    const server = await modelServer()
    server.script(
      { reasoning: '先查一下', calls: [toolCall('look', { id: 1 }), toolCall('look', { id: 2 })] },
      '看完了',
    )
    const first = await using(server.settings(protocol)).reply([hello])
    expect(first.message.calls.map((call) => call.arguments)).toEqual([{ id: 1 }, { id: 2 }])
    expect(first.tokens).toEqual({ input: 100, cached: 60, output: 10 })
    const second = await using(server.settings(protocol)).reply([hello, stored(first)])
    expect(second.message.text).toBe('看完了')
    expect(server.requests[1].raw).toContain('signed:先查一下')
  })

  test('takes a history written by another model, with bad ids and names, and without its private fields', async () => {
    const server = await modelServer()
    const calls = ['', 'functions.a:0', 'functions.a:0', 'call_1', ...[1, 2].map((n) => 'x'.repeat(45) + n)].map(
      (id) => ({
        id,
        name: '禁言 他',
        arguments: {},
        result: ' ',
        native: { openaiCompatible: { mark: 'foreign' }, google: { thoughtSignature: 'foreign' } },
      }),
    )
    const history = [hello, { role: 'assistant', text: '', calls, model: 'other/x' }]
    const cut = { role: 'user', text: '😀'.slice(0, 1) }
    await using(server.settings(protocol)).reply([...history, { role: 'assistant', text: '', calls: [] }, cut])
    expect(server.requests[0].raw).not.toMatch(/foreign|x{41}|" "/)
  })

  test('rewrites schemas that a strict provider refuses', async () => {
    const server = await modelServer()
    const node = { type: 'object', properties: { children: { type: 'array', items: { $ref: '#/$defs/node' } } } }
    const schemas = [
      { type: 'object', properties: {} },
      { type: 'object', properties: { a: { type: 'array' }, b: { type: 'object' }, c: { examples: [1] }, d: true } },
      { type: 'object', properties: { tree: { $ref: '#/$defs/node' } }, $defs: { node } },
      { type: 'object', properties: { n: { type: ['string', 'integer', 'null'] }, e: { enum: [1, 'a'] } } },
      {
        oneOf: ['x', 'y'].map((kind) => ({
          properties: { kind: { const: kind }, [kind]: {} },
          required: ['kind', kind],
        })),
      },
    ]
    const tools = schemas.map((inputSchema, index) => ({ name: `tool_${index}`, description: '工具', inputSchema }))
    await using(server.settings(protocol)).reply([hello], tools)
    expect(server.requests[0].tools[4].schema).toMatchObject({
      properties: { kind: { enum: ['x', 'y'] }, x: {}, y: {} },
      required: ['kind'],
    })
  })

  test('answers a question about an image from the vision list', async () => {
    const server = await modelServer()
    const { llm } = using({ ...server.settings(protocol), vision: ['main/eyes'] })
    await llm.ask({ text: '这是什么', images: [{ bytes: Uint8Array.of(1), mediaType: 'image/png' }] }, { payer })
    expect(server.requests[0]).toMatchObject({ model: 'eyes', messages: [{ images: ['image/png'] }] })
  })
})

test.each([
  ['', {}],
  [null, {}],
  ['null', {}],
  [{ a: 1 }, { a: 1 }],
  ['```json\n{"a":1}\n```', { a: 1 }],
  [JSON.stringify('{"a":1}'), { a: 1 }],
  ['{"a":', undefined],
  ['[1]', undefined],
  [`{"a":${'['.repeat(20_000)}${']'.repeat(20_000)}}`, undefined],
])('reads or marks odd arguments (%#)', async (rawArguments, expected) => {
  const server = await modelServer()
  server.script({ calls: [{ name: 'look', rawArguments }] })
  const { reply } = using(server.settings())
  const first = await reply([hello])
  const [call] = first.message.calls
  expect([call.arguments, call.malformed]).toEqual(expected ? [expected, undefined] : [{}, true])
  await reply([hello, stored(first)])
})

test('learns that a model wants reasoning even on messages it did not write', async () => {
  const server = await modelServer()
  server.otherwise = ({ body }) =>
    body.messages[2].reasoning_content && 'reasoning_content' in body.messages[4]
      ? '好'
      : { status: 400, body: 'reasoning_content is missing' }
  const { reply } = using(server.settings())
  const looked = { role: 'assistant', text: '', calls: [{ id: 'a', ...toolCall('look'), result: '晴' }] }
  const history = [hello, looked, { role: 'assistant', text: '早', calls: [] }, hello]
  await reply(history)
  await reply(history)
  expect(server.hits).toBe(3)
})

describe('the native APIs', () => {
  test('Gemini is asked again after a call that it could not write, but not before the delay that it names', async () => {
    const server = await modelServer()
    server.script(
      { status: 200, body: { candidates: [{ finishReason: 'MALFORMED_FUNCTION_CALL' }] } },
      { status: 429, headers: {}, body: { error: { details: [{ retryDelay: '41s' }] } } },
    )
    await expect(using(server.settings('gemini')).ask()).rejects.toThrow('HTTP 429')
    expect(server.hits).toBe(2)
  })

  test('a Claude that binds thinking to its history is told to drop what no longer fits', async () => {
    const server = await modelServer()
    server.otherwise = ({ body }) =>
      body.thinking?.block_binding?.prefix_mismatch_behavior === 'drop_block'
        ? '好'
        : { status: 400, body: 'The block is bound to a different conversation' }
    const { ask } = using(server.settings('anthropic'))
    expect([await ask(), await ask(), server.hits]).toEqual(['好', '好', 3])
  })
})

test('records use and holds people and groups, but not owners, to their quotas', async () => {
  const server = await modelServer()
  const { scope, ask } = using(
    { ...server.settings(), daily_turns_per_user: 2 },
    { owners: [10000], groups: { 300001: { daily_tokens: 150 } } },
  )
  await ask()
  await ask()
  await expect(ask()).rejects.toThrow('你今天的模型额度用完了')
  await ask({ ...payer, userId: 10002 })
  await expect(ask({ ...payer, userId: 10003 })).rejects.toThrow('本群今天的模型额度用完了')
  await ask({ ...payer, userId: 10000 })
  await ask({ groupId: 300002, userId: 10003 })
  const usage = scope.use(modelUsage)
  expect(usage.today('user_id', 10001)).toEqual({
    turns: 2,
    requests: 2,
    input: 200,
    cached: 120,
    output: 20,
    charged: 112,
  })
  expect(usage.breakdown('group_id').map(({ key, turns }) => [key, turns])).toEqual([
    [300001, 4],
    [300002, 1],
  ])
})

test("transcribes and speaks, with each model's own options", async () => {
  const server = await modelServer()
  server.endpoints['/v1/audio/transcriptions'] = async ({ headers, bytes }) => {
    const form = await new Response(bytes, { headers }).formData()
    return {
      body: {
        text: `${headers.authorization} ${form.get('model')} ${form.get('language')} ${await form.get('file').text()}`,
      },
    }
  }
  server.endpoints['/v1/audio/speech'] = ({ bytes }) => ({
    body: `mp3 of ${JSON.parse(bytes).input}${JSON.parse(bytes).gain}`,
  })
  const models = { ears: { options: { language: 'zh' } }, mouth: { options: { gain: 2 } } }
  const { llm } = using({
    providers: { main: { ...server.provider(), models } },
    transcribe: ['main/ears'],
    speech: ['main/mouth'],
  })
  const heard = await llm.transcribe({ bytes: Buffer.from('RIFF'), mediaType: 'audio/wav' }, { payer })
  expect(heard).toBe(`Bearer ${MODEL_KEY} ears zh RIFF`)
  expect(Buffer.from((await llm.speak({ text: '早' }, { payer })).bytes).toString()).toBe('mp3 of 早2')
})

test('speaks WAV where MP3 is refused, and reads the errors that speech endpoints send with status 200', async () => {
  const server = await modelServer()
  const { llm } = using({ ...server.settings(), transcribe: ['main/ears'], speech: ['main/mouth'] })
  const speak = () => llm.speak({ text: '早' }, { payer })
  server.endpoints['/v1/audio/speech'] = ({ bytes }) => ({ status: bytes.includes('"wav"') ? 200 : 400, body: 'RIFF' })
  expect(await speak()).toEqual({ bytes: Buffer.from('RIFF'), mediaType: 'audio/wav' })
  for (const path of ['speech', 'transcriptions'])
    server.endpoints[`/v1/audio/${path}`] = () => ({ body: { msg: '余额不足' } })
  await expect(speak()).rejects.toMatchObject({ reason: 'balance' })
  const audio = { bytes: Buffer.from('RIFF'), mediaType: 'audio/wav' }
  await expect(llm.transcribe(audio, { payer })).rejects.toMatchObject({ reason: 'balance' })
})

test('refuses a model list that names no provider', () => {
  const result = new ConfigSchema([modelSettings]).validate({
    models: { providers: { main: { protocol: 'openai' } }, chat: ['mian/x'] },
  })
  expect(result.problems).toEqual([{ path: ['models', 'chat', 0], message: expect.stringContaining('没有 mian') }])
})

test('embeds in batches, in order, with one model throughout, and counts the use', async () => {
  const server = await modelServer()
  const asked = []
  server.endpoints['/v1/embeddings'] = ({ bytes }) => {
    const { input, ...rest } = JSON.parse(bytes)
    asked.push(rest)
    const data = input.map((text, index) => ({ index, embedding: [Number(text), 0.5] })).reverse()
    return { body: { data: rest.model === 'broken' ? data.slice(1) : data, usage: { prompt_tokens: input.length } } }
  }
  const main = { ...server.provider(), options: { thinking: {} }, models: { sound: { options: { dimensions: 2 } } } }
  const { llm, scope } = using({ providers: { main }, embedding: ['main/broken', 'main/sound'] })
  const numbers = Array.from({ length: 12 }, (_, index) => index)
  const made = await llm.embed(numbers.map(String), { payer })
  expect(made).toEqual({ model: 'main/sound', vectors: numbers.map((number) => Float32Array.of(number, 0.5)) })
  expect(asked.slice(1)).toEqual(Array(2).fill({ model: 'sound', encoding_format: 'float', dimensions: 2 }))
  expect(scope.use(modelUsage).today('user_id', payer.userId)).toMatchObject({ requests: 2, input: 12 })
})
