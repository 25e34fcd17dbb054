import { createAnthropic } from '@ai-sdk/anthropic'
import type { LanguageModelV3CallOptions, LanguageModelV3Prompt } from '@ai-sdk/provider'
import { streamingFetch } from '../exchange.ts'
import type { ModelHttp } from '../http.ts'
import { records } from '../openai-endpoint.ts'
import type { Connection, Json, WireFormat, WireModel } from '../protocol.ts'
import { isRejection } from '../refusal.ts'
import { readArguments } from '../repair.ts'

/** Anthropic requires a limit, and thinking counts against it. */
const OUTPUT_TOKENS = 8192
const CACHE_POINT = { anthropic: { cacheControl: { type: 'ephemeral' } } }

/** Newer Claude models refuse their own thinking once anything before it has changed, as it does when a turn is stored. */
const STALE_THINKING = /bound to a different conversation/i
const DROP_STALE_THINKING = { anthropic: { thinking: { blockBinding: { prefixMismatchBehavior: 'drop_block' } } } }

const format: WireFormat = {
  prepare: ({ body }) => Object.assign(body, { stream: true }),
  isLast: ({ type }) => type === 'message_stop',
  hasEnding: ({ stop_reason }) => Boolean(stop_reason),
  assemble,
}

export function connectAnthropic(connection: Connection, http: ModelHttp): WireModel {
  const { baseUrl: baseURL, apiKey, model } = connection
  const claude = createAnthropic({ baseURL, apiKey, fetch: streamingFetch(http, connection, format) })(model)
  let bindsThinking = false
  const ask = async (call: LanguageModelV3CallOptions) =>
    claude.doGenerate({
      ...call,
      prompt: withCachePoints(call.prompt),
      maxOutputTokens: Math.max(call.maxOutputTokens ?? 0, OUTPUT_TOKENS),
      providerOptions: bindsThinking ? DROP_STALE_THINKING : undefined,
    })
  return {
    doGenerate: (call) =>
      ask(call).catch((error: unknown) => {
        if (!isRejection(error) || !STALE_THINKING.test(error.message)) throw error
        bindsThinking = true
        return ask(call)
      }),
  }
}

function withCachePoints(prompt: LanguageModelV3Prompt): LanguageModelV3Prompt {
  // The newest user message carries lines that are not stored, so only what precedes it lasts to the next turn.
  const lasting = prompt.findLastIndex(({ role }) => role === 'user') - 1
  return prompt.map((message, index) =>
    message.role === 'system' || index === lasting || index === prompt.length - 1
      ? { ...message, providerOptions: CACHE_POINT }
      : message,
  )
}

function assemble(events: Json[]): Json {
  const blocks = new Map<unknown, Json>()
  const usage: Json = { input_tokens: 0, output_tokens: 0 }
  let stop_reason: unknown
  for (const event of events) {
    const [message] = records([event.message])
    const [{ type: _, ...delta } = {}] = records([event.delta])
    const [counts = {}] = records([event.usage, message?.usage])
    for (const [key, count] of Object.entries(counts)) if (count && typeof count === 'number') usage[key] = count
    if (event.type === 'message_delta') stop_reason = delta.stop_reason ?? stop_reason
    if (event.type === 'content_block_start') blocks.set(event.index, { ...(event.content_block as Json) })
    const block = event.type === 'content_block_delta' && blocks.get(event.index)
    if (!block) continue
    for (const [key, piece] of Object.entries(delta)) block[key] = `${block[key] ?? ''}${piece}`
  }
  const content = [...blocks.values()].map(({ partial_json: json, ...block }) => {
    if (block.type === 'thinking') return { signature: '', ...block }
    // Arguments that are beyond repair stay text, so that the call is marked as malformed.
    return json ? { ...block, input: readArguments(String(json)) ?? json } : block
  })
  return { type: 'message', content, stop_reason, usage }
}
