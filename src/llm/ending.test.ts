import { describe, expect, test } from 'vitest'
import { PROTOCOLS as WIRE } from '../../test/support/model-protocols.ts'
import { modelServer, toolCall } from '../../test/support/model-server.ts'
import { hello, payer, using, withBackup } from '../../test/support/models.ts'
import { configuration } from '../core/config.ts'
import { connectionsOf } from './connection.ts'
import { connect } from './generate.ts'
import { modelHttp } from './http.ts'
import { modelUsage } from './usage.ts'

describe('how a reply ends', () => {
  /** An answer whose finish reason is `ending`, in any protocol. */
  const ends =
    (ending, step = {}) =>
    ({ protocol }) => {
      const body = WIRE[protocol].write({ calls: [], usage: { input: 100, cached: 0, output: 10 }, ...step })
      const reason = /("(?:finish_reason|stop_reason|finishReason)":)"\w+"/
      return { status: 200, body: JSON.stringify(body).replace(reason, `$1${JSON.stringify(ending)}`) }
    }
  const partial = { text: '前半句', calls: [{ id: 'a', ...toolCall('mute', { user_id: 1 }) }] }
  const each = (protocol, endings) => endings.split(' ').map((ending) => [protocol, ending])

  async function answering(protocol, answer) {
    const server = await modelServer()
    server.otherwise = answer
    return { server, ...using(server.settings(protocol)) }
  }

  test.each([
    ...each('openai', 'content_filter sensitive'),
    ...each('anthropic', 'refusal'),
    ...each('gemini', 'SAFETY RECITATION LANGUAGE OTHER BLOCKLIST PROHIBITED_CONTENT SPII IMAGE_OTHER'),
  ])('%s: what precedes %s is neither said nor run, and is paid for', async (protocol, ending) => {
    const { reply, scope } = await answering(protocol, ends(ending, partial))
    await expect(reply([hello])).rejects.toMatchObject({ reason: 'rejected', message: expect.stringContaining(ending) })
    expect(scope.use(modelUsage).today('user_id', payer.userId).charged).toBe(110)
  })

  test.each([
    ...each('openai', 'error aborted network_error insufficient_system_resource'),
    ...each('gemini', 'MALFORMED_FUNCTION_CALL UNEXPECTED_TOOL_CALL TOO_MANY_TOOL_CALLS'),
  ])('%s: %s may pass', async (protocol, ending) => {
    const { server, scope } = await answering(protocol, ends(ending, partial))
    const [connection] = connectionsOf(scope.use(configuration), 'chat')
    const generate = await connect(connection, scope.use(modelHttp))
    await expect(generate({ messages: [hello] })).rejects.toMatchObject({ reason: 'transient' })
    expect(server.hits).toBe(1)
  })

  test.each([
    ...each('openai', 'length model_context_window_exceeded'),
    ...each('anthropic', 'max_tokens model_context_window_exceeded'),
    ...each('gemini', 'MAX_TOKENS'),
  ])('%s: at %s text is marked, the last call is not run, and mere reasoning fails', async (protocol, ending) => {
    const { server, reply } = await answering(protocol, ends(ending, { reasoning: '想了很久' }))
    const calls = ['whole', 'cut'].map((id) => ({ id, ...toolCall('mute', { user_id: 1 }) }))
    server.script(ends(ending, { text: '前半句' }), ends(ending, { calls }))
    expect((await reply([hello])).message.text).toBe('前半句…（太长，没写完）')
    expect((await reply([hello])).message.calls.map(({ malformed }) => malformed)).toEqual([undefined, true])
    await expect(reply([hello])).rejects.toMatchObject({ reason: 'rejected', message: expect.stringContaining('上限') })
  })

  test.each(['eos', 'unheard_of', null])('words that end in %j stand', async (ending) => {
    expect(await (await answering('openai', ends(ending, { text: '好' }))).ask()).toBe('好')
  })

  test.each([
    ['rejected', 'PROHIBITED_CONTENT', { promptFeedback: { blockReason: 'PROHIBITED_CONTENT' } }],
    ['rejected', 'JAILBREAK', { promptFeedback: { blockReason: 'JAILBREAK' } }],
    ['rejected', 'NO_IMAGE', { candidates: [{ finishReason: 'NO_IMAGE' }] }],
    ['key', 'denied', { error: { code: 403, message: 'denied' } }],
  ])('an empty reply from Gemini is %s, not silence: %s', async (reason, cause, body) => {
    const { reply } = await answering('gemini', { status: 200, body })
    await expect(reply([hello])).rejects.toMatchObject({ reason, message: expect.stringContaining(cause) })
  })

  test('a model may be silent in a conversation, but a question goes to the next', async () => {
    const { main, reply, ask } = await withBackup()
    main.otherwise = ''
    expect([(await reply([hello])).message.text, await ask()]).toEqual(['', '备用'])
  })
})

test('an answer from Ollama counts only if the whole turn fitted its window', async () => {
  const server = await modelServer()
  const choices = [{ message: { content: '好' }, finish_reason: 'stop' }]
  server.otherwise = { status: 200, body: { system_fingerprint: 'fp_ollama', choices } }
  const { reply } = using(server.settings())
  const page = '字'.repeat(8000)
  const read = { role: 'assistant', text: '', calls: [{ id: 'a', ...toolCall('read'), result: page }] }
  const loaded = (context_length) => () => ({ body: { models: [{ name: 'scripted:latest', context_length }] } })
  await reply([hello, read])
  server.endpoints['/api/ps'] = loaded(32_768)
  await reply([hello, read])
  server.endpoints['/api/ps'] = loaded(4096)
  await reply([hello, read, { role: 'assistant', text: '读完了', calls: [] }, hello])
  await expect(reply([hello, read])).rejects.toThrow(/只有 4096.*OLLAMA_CONTEXT_LENGTH/)
  await expect(reply([hello, read, hello])).rejects.toThrow('只有 4096')
})
