import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { isRecord } from '../core/json-schema.ts'
import type { NativeFields } from './messages.ts'
import { ensureTurnFitted, isFromOllama } from './ollama.ts'
import { records } from './openai-endpoint.ts'
import type { Connection, WireModel } from './protocol.ts'
import { isRejection, missingFrom } from './refusal.ts'

type Json = Record<string, unknown>

const MESSAGE_KEYS = ['role', 'content', 'tool_calls', 'function_call', 'refusal', 'annotations', 'audio', 'images']
const CALL_KEYS = ['id', 'type', 'index', 'function']
const FOREIGN_SIGNATURE = { google: { thought_signature: 'skip_thought_signature_validator' } }
/** Fields that some servers demand even on messages written by other models, and that other servers refuse. */
const DEMANDS = ['reasoning_content', 'thought_signature'] as const
type Demand = (typeof DEMANDS)[number]

/** An OpenAI-compatible model. When a refusal names a field that the server demands, it is sent from then on. */
export function connectOpenAi(connection: Connection, send: typeof fetch): WireModel {
  const demands = new Set<Demand>()
  const model = createOpenAICompatible({
    name: 'openaiCompatible',
    baseURL: connection.baseUrl,
    apiKey: connection.apiKey,
    transformRequestBody: (body) => meetDemands(body, demands),
    fetch: async (url, init) => Response.json(straighten(await (await send(url, init)).json())),
  }).chatModel(connection.model)

  return {
    async doGenerate(call) {
      const untried = DEMANDS.filter((field) => !demands.has(field))
      try {
        return await model.doGenerate(call)
      } catch (error) {
        const demand = isRejection(error) && untried.find((field) => error.message.includes(field))
        if (!demand) throw error
        demands.add(demand)
        return model.doGenerate(call).then(undefined, (again: unknown) => {
          demands.delete(demand)
          throw again
        })
      }
    },

    async check(prompt, { response }, signal) {
      if (isFromOllama(response?.body)) await ensureTurnFitted(prompt, connection, send, signal)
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

function meetDemands(body: Json, demands: Set<Demand>): Json {
  const written = records(body.messages).filter(({ role }) => role === 'assistant')
  const thinks = demands.has('reasoning_content') || written.some((message) => 'reasoning_content' in message)
  for (const message of written) {
    const [firstCall] = records(message.tool_calls)
    // Beside a call, Kimi takes empty reasoning for none.
    if (thinks) message.reasoning_content ??= firstCall ? ' ' : ''
    if (firstCall && demands.has('thought_signature')) firstCall.extra_content ??= FOREIGN_SIGNATURE
  }
  return body
}
