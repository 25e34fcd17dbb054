import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { isRecord } from '../../core/json-schema.ts'
import { without } from '../adjustments.ts'
import { streamingFetch } from '../exchange.ts'
import { type ModelHttp, wholeFetch } from '../http.ts'
import type { NativeFields } from '../messages.ts'
import { records } from '../openai-endpoint.ts'
import type { Adjustment, Connection, Json, Outgoing, WireFormat, WireModel } from '../protocol.ts'
import { missingFrom } from '../refusal.ts'
import { ensureTurnFitted, isFromOllama } from './ollama.ts'
import { joinChunks } from './openai-chunks.ts'

const MESSAGE_KEYS = ['role', 'content', 'tool_calls', 'function_call', 'refusal', 'annotations', 'audio', 'images']
const CALL_KEYS = ['id', 'type', 'index', 'function']
const FOREIGN_SIGNATURE = { google: { thought_signature: 'skip_thought_signature_validator' } }
/** OpenAI's own reasoning models, which refuse `max_tokens`. */
const RENAMES_LIMIT = /^(gpt-[5-9]|o\d)/

const writtenIn = (body: Json) => records(body.messages).filter(({ role }) => role === 'assistant')
const functionsIn = (body: Json) => records(records(body.tools).map((tool) => tool.function))

/** Fields that some servers demand and others refuse. */
const ADJUSTMENTS: Adjustment[] = [
  { complaint: /reasoning_content/, apply: addBlankReasoning },
  { complaint: /thought_signature/, apply: signForeignCalls },
  { complaint: /reasoning_effort.{0,40}none/, apply: ({ body }) => Object.assign(body, { reasoning_effort: 'none' }) },
  { complaint: /enable_thinking.{0,40}false/i, apply: ({ body }) => Object.assign(body, { enable_thinking: false }) },
  { complaint: /stream_options|include_usage/, apply: without('stream_options') },
  { complaint: /\bstrict\b/, apply: ({ body }) => functionsIn(body).map((tool) => delete tool.strict) },
  { complaint: /use .?max_completion_tokens/i, apply: renameLimit },
  {
    // The model's own limit is lower, or its window has less than that left.
    complaint: /max_(completion_|new_)?tokens|in the completion|output tokens/,
    apply: without('max_tokens', 'max_completion_tokens'),
  },
]

const format: WireFormat = {
  prepare(request) {
    const { body, options } = request
    body.stream = true
    if (options.stream !== false) body.stream_options = { include_usage: true }
    // A relay to the Responses API would make them strict, and the model would fill in every optional argument.
    for (const tool of functionsIn(body)) tool.strict = false
    if ('max_tokens' in options || 'max_completion_tokens' in options) delete body.max_tokens
    else if (RENAMES_LIMIT.test(String(body.model))) renameLimit(request)
    if (writtenIn(body).some((message) => 'reasoning_content' in message)) addBlankReasoning(request)
  },
  hasEnding: ({ choices }) => Boolean(records(choices)[0]?.finish_reason),
  assemble: joinChunks,
  straighten,
  adjustments: ADJUSTMENTS,
}

export const chatFetch = (connection: Connection, http: ModelHttp) => streamingFetch(http, connection, format)

/** A model behind `chat/completions`. */
export function connectOpenAi(connection: Connection, http: ModelHttp): WireModel {
  const model = createOpenAICompatible({
    name: 'openaiCompatible',
    baseURL: connection.baseUrl,
    apiKey: connection.apiKey,
    fetch: chatFetch(connection, http),
  }).chatModel(connection.model)

  return {
    doGenerate: (call) => model.doGenerate(call),

    async check(prompt, { response }, signal) {
      if (isFromOllama(response?.body)) await ensureTurnFitted(prompt, connection, wholeFetch(http), signal)
    },

    amend(message, { response }) {
      const received = messageIn(response?.body)
      const rawCalls = records(received.tool_calls)
      const calls = message.calls.map((call, index) => ({ ...call, native: unknownFields(rawCalls[index], CALL_KEYS) }))
      return { ...message, calls, native: { message: unknownFields(received, MESSAGE_KEYS) } }
    },
  }
}

function unknownFields(source: Json | undefined, known: string[]): NativeFields | undefined {
  const entries = Object.entries(source ?? {}).filter(([key, value]) => !known.includes(key) && value !== null)
  return entries.length > 0 ? { openaiCompatible: Object.fromEntries(entries) } : undefined
}

function messageIn(body: unknown): Json {
  const message = isRecord(body) ? records(body.choices)[0]?.message : undefined
  if (!isRecord(message)) throw missingFrom(body, '消息')
  return message
}

/** Bends the looser replies of compatible servers into OpenAI's shape. */
function straighten(body: unknown): unknown {
  const message = messageIn(body)
  message.tool_calls = records(message.tool_calls).map((call) => {
    const { name, arguments: given } = isRecord(call.function) ? call.function : ({} as Json)
    const text = typeof given === 'string' ? given : JSON.stringify(given ?? {})
    return { ...call, id: String(call.id ?? ''), function: { name: String(name ?? ''), arguments: text } }
  })
  if (isRecord(body) && isRecord(body.usage)) {
    // DeepSeek and Kimi have their own names for cache hits.
    const cached_tokens = body.usage.prompt_cache_hit_tokens ?? body.usage.cached_tokens
    if (typeof cached_tokens === 'number') body.usage.prompt_tokens_details = { cached_tokens }
  }
  return body
}

function addBlankReasoning({ body }: Outgoing): void {
  // Beside a call, Kimi takes empty reasoning for none.
  for (const message of writtenIn(body)) message.reasoning_content ??= message.tool_calls ? ' ' : ''
}

function signForeignCalls({ body }: Outgoing): void {
  for (const message of writtenIn(body)) {
    const [firstCall] = records(message.tool_calls)
    if (firstCall) firstCall.extra_content ??= FOREIGN_SIGNATURE
  }
}

function renameLimit({ body }: Outgoing): void {
  body.max_completion_tokens ??= body.max_tokens
  delete body.max_tokens
}
