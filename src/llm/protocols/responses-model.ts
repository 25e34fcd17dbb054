import { createOpenAI } from '@ai-sdk/openai'
import { isRecord } from '../../core/json-schema.ts'
import { without } from '../adjustments.ts'
import { streamingFetch } from '../exchange.ts'
import type { ModelHttp } from '../http.ts'
import { records } from '../openai-endpoint.ts'
import type { Connection, Json, WireFormat, WireModel } from '../protocol.ts'
import { missingFrom } from '../refusal.ts'

/** The provider keeps nothing, so reasoning is stored here, encrypted, and each request carries the whole history. */
const STATELESS = { openai: { store: false, include: ['reasoning.encrypted_content'] } }

const format: WireFormat = {
  prepare({ body }) {
    body.stream = true
    // Here a tool is strict unless it says otherwise, and the model must then fill in every optional argument.
    for (const tool of records(body.tools)) tool.strict = false
    // An item that keeps its id is refused without the reasoning that preceded it.
    for (const item of records(body.input)) if (item.type !== 'reasoning') delete item.id
  },
  isLast: ({ type }) => /^response\.(completed|done|incomplete|failed)$/.test(String(type)),
  assemble,
  straighten,
  adjustments: [
    { complaint: /encrypted[ _]content|\binclude\b/i, apply: without('include') },
    { complaint: /max_output_tokens/, apply: without('max_output_tokens') },
  ],
}

export function connectResponses(connection: Connection, http: ModelHttp): WireModel {
  const { baseUrl: baseURL, apiKey } = connection
  const fetch = streamingFetch(http, connection, format)
  const model = createOpenAI({ baseURL, apiKey, fetch }).responses(connection.model)
  return {
    async doGenerate(call) {
      const result = await model.doGenerate({ ...call, providerOptions: STATELESS })
      // Only a reply that is incomplete gives a reason.
      return { ...result, finishReason: { ...result.finishReason, raw: result.finishReason.raw ?? 'stop' } }
    },
  }
}

/** The last event holds the whole response. Some relays leave its output empty, having sent each item before. */
function assemble(events: Json[]): Json {
  const { response } = events.at(-1) ?? {}
  const whole = isRecord(response) ? response : {}
  const ofType = (wanted: string) => events.filter(({ type }) => type === `response.${wanted}`)
  const items = ofType('output_item.done').map(({ item }) => item)
  const text = ofType('output_text.delta').reduce((sum, { delta }) => sum + delta, '')
  const written = text ? [{ type: 'message', content: [{ text }] }] : []
  return { ...whole, output: [records(whole.output), items].find(({ length }) => length > 0) ?? written }
}

/** Keeps what is read of a reply, with the fields that the library demands and compatible servers leave out. */
function straighten(body: unknown): Json {
  if (!isRecord(body) || body.error || body.status === 'failed' || !Array.isArray(body.output)) {
    throw missingFrom(isRecord(body) && body.error ? { error: body.error } : body, '消息')
  }
  const output = records(body.output).flatMap((item): Json[] => {
    const { type, id = '' } = item
    if (type === 'reasoning') return [{ ...item, id, summary: item.summary ?? [] }]
    if (type === 'function_call') {
      const text = typeof item.arguments === 'string' ? item.arguments : JSON.stringify(item.arguments ?? {})
      return [{ type, id, call_id: item.call_id ?? id, name: item.name, arguments: text }]
    }
    const parts = records(item.content).map(({ text, refusal }) => String(text ?? refusal ?? ''))
    const content = parts.map((text) => ({ type: 'output_text', text, annotations: [] }))
    return type === 'message' ? [{ ...item, id, role: 'assistant', content }] : []
  })
  return { output, usage: body.usage, incomplete_details: body.incomplete_details }
}
