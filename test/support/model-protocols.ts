import type { IncomingHttpHeaders } from 'node:http'
import type { Json, JsonObject } from './json.ts'

/**
 * The model protocols from the server's side. `read` turns a request into one neutral shape, and throws for what
 * real providers refuse; `write` turns a scripted answer into that protocol's reply. `issued` maps each call id that the
 * server gave out with reasoning to the opaque value that must come back.
 */

export type Protocol = 'openai' | 'responses' | 'anthropic' | 'gemini'

export interface ModelCall {
  id?: string
  name: string
  arguments?: Json
  /** Sent in place of `arguments`, as it stands. */
  rawArguments?: unknown
}

interface Conversation {
  system: string
  messages: { role: string; text: string; id?: string; calls?: ModelCall[]; images?: string[] }[]
  tools: { name: string; schema?: JsonObject }[]
}

export interface ModelRequest extends Conversation {
  protocol: Protocol
  model: string
  /** The text of the last message. */
  last?: string
  body: JsonObject
  raw: string
}

export interface ModelReply {
  text?: string
  calls: ModelCall[]
  reasoning?: string
  usage: { input: number; cached: number; output: number }
}

interface ServerSide {
  keyOf(headers: IncomingHttpHeaders): unknown
  read(body: JsonObject, issued: Map<unknown, string>): Conversation
  write(reply: ModelReply): object
}

function need(condition: unknown, complaint: string) {
  if (!condition) throw new Error(complaint)
}

const isObject = (value: unknown) => typeof value === 'object' && value !== null && !Array.isArray(value)
const textOf = (parts?: string | JsonObject[]) =>
  typeof parts === 'string' ? parts : (parts ?? []).map((part) => part.text ?? '').join('')

function checkSchema(schema: JsonObject, { gemini }: { gemini: boolean }, isRoot = true) {
  for (const keyword of ['$ref', '$defs', '$schema', 'examples', 'oneOf', 'allOf', 'const']) {
    need(!(keyword in schema), `schema keyword ${keyword} is not supported`)
  }
  need(!isRoot || (schema.type === 'object' && !schema.anyOf), 'the root of a schema must be a plain object')
  need(!(schema.type && schema.anyOf) && !Array.isArray(schema.type), 'type must be single, and not beside anyOf')
  need(schema.type !== 'array' || schema.items, 'array schema is missing items')
  if (gemini) {
    need(schema.type || schema.anyOf, 'schema does not specify a type')
    need(!('additionalProperties' in schema), 'unknown name additionalProperties')
    need(schema.type !== 'object' || Object.keys(schema.properties ?? {}).length, 'properties should be non-empty')
  }
  for (const child of [...Object.values(schema.properties ?? {}), ...(schema.anyOf ?? []), schema.items]) {
    if (child) checkSchema(child, { gemini }, false)
  }
}

/** The rules that all providers share. */
export function checkRequest({ protocol, tools, messages, raw }: ModelRequest) {
  need(!/(?<!\\)\\ud[89a-f][0-9a-f]{2}/i.test(raw), 'lone surrogate in the request body')
  need(tools.length <= 128, 'too many tools')
  for (const { name, schema } of tools) {
    need(/^[A-Za-z][\w-]{0,63}$/.test(name), `invalid tool name ${name}`)
    if (schema) checkSchema(schema, { gemini: protocol === 'gemini' })
  }
  need(messages[0]?.role === 'user', 'the first message must come from the user')
  need(messages.at(-1)?.role !== 'assistant', 'the last message must not come from the assistant')
  const ids = new Set()
  let awaited: unknown[] = []
  for (const { role, text, id, calls = [], images = [] } of messages) {
    if (role === 'tool') {
      need(awaited.shift() === id, `tool result ${id} answers no call`)
      continue
    }
    need(awaited.length === 0, `tool calls ${awaited} have no result`)
    need(text?.trim() || calls.length || images.length, `empty ${role} message`)
    for (const type of images) need(/^(image\/(png|jpeg)|audio\/.*)$/.test(type), `unsupported media type ${type}`)
    for (const call of calls) {
      need(call.id && !ids.has(call.id), `tool call id "${call.id}" is not unique`)
      need(/^[A-Za-z][\w-]{0,63}$/.test(call.name), `invalid function name ${call.name}`)
      need(isObject(call.arguments), 'tool call arguments must be a JSON object')
      ids.add(call.id)
    }
    awaited = calls.map((call) => call.id)
  }
  need(awaited.length === 0, `tool calls ${awaited} have no result`)
}

const openai: ServerSide = {
  keyOf: (headers) => headers.authorization?.replace('Bearer ', ''),
  read(body, issued) {
    need(!body.tool_choice, 'tool_choice is not supported')
    need(body.stream || !body.stream_options, 'stream_options needs stream')
    need(body.tools?.length !== 0, 'tools must not be empty')
    const [first, ...rest] = body.messages
    const messages = (first.role === 'system' ? rest : body.messages).map((message: Json) => {
      need(message.role !== 'system', 'a system message must come first')
      need(message.tool_calls?.length !== 0, 'tool_calls must not be empty')
      const [firstCall] = message.tool_calls ?? []
      const expected = issued.get(firstCall?.id)
      if (expected) {
        need(message.reasoning_content === expected, 'reasoning_content must be passed back')
        need(firstCall.extra_content?.google.thought_signature === `signed:${expected}`, 'missing thought_signature')
      }
      const parts: JsonObject[] = Array.isArray(message.content) ? message.content : []
      return {
        role: message.role,
        id: message.tool_call_id,
        text: textOf(message.content),
        images: parts.flatMap((part) => /^data:([^;]+);/.exec(part.image_url?.url ?? '')?.[1] ?? []),
        calls: message.tool_calls?.map(({ id, function: f }: Json) => ({
          id,
          name: f.name,
          arguments: JSON.parse(f.arguments),
        })),
      }
    })
    const tools = (body.tools ?? []).map(({ function: f }: Json) => ({ name: f.name, schema: f.parameters }))
    return { system: first.role === 'system' ? first.content : '', messages, tools }
  },
  write({ text, calls, reasoning, usage }) {
    const tool_calls = calls.map(({ id, name, arguments: given, rawArguments }, index) => ({
      id,
      type: 'function',
      function: { name, arguments: rawArguments === undefined ? JSON.stringify(given) : rawArguments },
      ...(reasoning && index === 0 && { extra_content: { google: { thought_signature: `signed:${reasoning}` } } }),
    }))
    const message = { role: 'assistant', content: text ?? null, reasoning_content: reasoning, refusal: null }
    return {
      choices: [{ index: 0, message: { ...message, ...(calls.length && { tool_calls }) }, finish_reason: 'stop' }],
      usage: { prompt_tokens: usage.input, completion_tokens: usage.output, prompt_cache_hit_tokens: usage.cached },
    }
  },
}

const anthropic: ServerSide = {
  keyOf: (headers) => headers['x-api-key'],
  read(body, issued) {
    need(body.max_tokens > 0, 'max_tokens is required')
    need(JSON.stringify(body).split('"cache_control"').length <= 5, 'at most 4 cache points')
    const messages = body.messages.flatMap(({ role, content }: { role: string; content: JsonObject[] }) => {
      const ofType = (type: string) => content.filter((part) => part.type === type)
      for (const part of ofType('text')) need(part.text.trim(), 'text blocks must be non-empty')
      for (const { id } of ofType('tool_use')) need(/^[\w-]+$/.test(id), 'tool_use.id has invalid characters')
      const expected = issued.get(ofType('tool_use')[0]?.id)
      need(!expected || content[0]?.signature === `signed:${expected}`, 'thinking blocks must be passed back')
      const calls = ofType('tool_use').map(({ id, name, input }) => ({ id, name, arguments: input }))
      if (role === 'assistant') return { role, text: textOf(content), calls }
      const images = ofType('image').map((part) => part.source.media_type)
      return [
        ...ofType('tool_result').map((part) => ({ role: 'tool', id: part.tool_use_id, text: textOf(part.content) })),
        ...ofType('text').map((part) => ({ role, text: part.text, images })),
      ]
    })
    const tools = (body.tools ?? []).map(({ name, input_schema }: Json) => ({ name, schema: input_schema }))
    return { system: textOf(body.system), messages, tools }
  },
  write: ({ text, calls, reasoning, usage }) => ({
    type: 'message',
    id: 'msg_1',
    role: 'assistant',
    content: [
      ...(reasoning ? [{ type: 'thinking', thinking: reasoning, signature: `signed:${reasoning}` }] : []),
      ...(text ? [{ type: 'text', text }] : []),
      ...calls.map(({ id, name, arguments: input }) => ({ type: 'tool_use', id, name, input })),
    ],
    stop_reason: calls.length ? 'tool_use' : 'end_turn',
    usage: {
      input_tokens: usage.input - usage.cached,
      cache_read_input_tokens: usage.cached,
      output_tokens: usage.output,
    },
  }),
}

const gemini: ServerSide = {
  keyOf: (headers) => headers['x-goog-api-key'],
  read(body, issued) {
    const messages = body.contents.flatMap(({ role, parts }: { role: string; parts: JsonObject[] }) => {
      need(parts.length > 0, 'contents.parts must not be empty')
      const called = parts.filter((part) => part.functionCall)
      const expected = issued.get(called[0]?.functionCall.id)
      need(!expected || called[0]?.thoughtSignature === `signed:${expected}`, 'missing thought_signature')
      const text = textOf(parts.filter((part) => !part.thought))
      const calls = called.map(({ functionCall: { id, name, args } }) => ({ id, name, arguments: args }))
      if (role === 'model') return { role: 'assistant', text, calls }
      const answers = parts.flatMap((part) => part.functionResponse ?? [])
      if (answers.length > 0) return answers.map(({ id, response }) => ({ role: 'tool', id, text: response.content }))
      return { role, text, images: parts.flatMap((part) => part.inlineData?.mimeType ?? []) }
    })
    const declared = body.tools?.[0].functionDeclarations ?? []
    const tools = declared.map(({ name, parameters }: Json) => ({ name, schema: parameters }))
    return { system: textOf(body.systemInstruction?.parts), messages, tools }
  },
  write({ text, calls, reasoning, usage }) {
    const called = calls.map(({ id, name, arguments: args }, index) => ({
      functionCall: { id, name, args },
      ...(reasoning && index === 0 && { thoughtSignature: `signed:${reasoning}` }),
    }))
    const parts = [...(reasoning ? [{ text: reasoning, thought: true }] : []), ...(text ? [{ text }] : []), ...called]
    return {
      candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }],
      usageMetadata: {
        promptTokenCount: usage.input,
        cachedContentTokenCount: usage.cached,
        candidatesTokenCount: usage.output,
      },
    }
  },
}

const responses: ServerSide = {
  keyOf: openai.keyOf,
  read(body, issued) {
    need(body.store === false, 'nothing may be stored')
    const messages: Conversation['messages'] = []
    let system = ''
    let reasoning: unknown
    for (const item of body.input) {
      const { type, role, call_id: id } = item
      need(type !== 'item_reference', 'items are not persisted when store is false')
      if (type === 'reasoning') reasoning = item.encrypted_content
      else if (type === 'function_call_output') messages.push({ role: 'tool', id, text: item.output })
      else if (type === 'function_call') {
        need(!issued.has(id) || reasoning === `signed:${issued.get(id)}`, 'reasoning must be passed back')
        if (messages.at(-1)?.role !== 'assistant') messages.push({ role: 'assistant', text: '', calls: [] })
        messages.at(-1)?.calls?.push({ id, name: item.name, arguments: JSON.parse(item.arguments) })
      } else if (role === 'system' || role === 'developer') system = textOf(item.content)
      else {
        const images = [item.content].flat().flatMap((part) => /^data:([^;]+);/.exec(part.image_url ?? '')?.[1] ?? [])
        messages.push({ role, text: textOf(item.content), images, calls: [] })
      }
    }
    const tools = (body.tools ?? []).map(({ name, parameters, strict }: Json) => {
      need(strict === false, 'a strict schema must require every property')
      return { name, schema: parameters }
    })
    return { system, messages, tools }
  },
  write: ({ text, calls, reasoning, usage }) => ({
    status: 'completed',
    output: [
      ...(reasoning ? [{ type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: `signed:${reasoning}` }] : []),
      ...(text ? [{ type: 'message', id: 'msg_1', role: 'assistant', content: [{ type: 'output_text', text }] }] : []),
      ...calls.map(({ id, name, arguments: given }) => ({
        type: 'function_call',
        id: `fc_${id}`,
        call_id: id,
        name,
        arguments: JSON.stringify(given),
      })),
    ],
    usage: {
      input_tokens: usage.input,
      input_tokens_details: { cached_tokens: usage.cached },
      output_tokens: usage.output,
    },
  }),
}

export const PROTOCOLS = { openai, responses, anthropic, gemini }

export function protocolOf(path: string): Protocol | undefined {
  if (path === '/v1/chat/completions') return 'openai'
  if (path === '/v1/responses') return 'responses'
  if (path === '/v1/messages') return 'anthropic'
  return /^\/v1beta\/models\/.+:(generateContent|streamGenerateContent\?alt=sse)$/.test(path) ? 'gemini' : undefined
}
