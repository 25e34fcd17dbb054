import { isRecord } from '../../core/json-schema.ts'
import { records } from '../openai-endpoint.ts'
import type { Json } from '../protocol.ts'
import { missingFrom } from '../refusal.ts'

/** Fields that arrive a few characters at a time. Any other is repeated whole. */
const GROWING = /^(content|refusal|reasoning\w*|text|summary)$/

interface Call extends Json {
  function: { name: string; arguments: string }
}

/** The completion that these chunks add up to. */
export function joinChunks(chunks: Json[]): Json {
  const choices = chunks.flatMap((chunk) => records(chunk.choices).slice(0, 1))
  const last = chunks.at(-1)
  // MiniMax ends a stream that it refuses with a status of its own.
  if (choices.length === 0 || (isRecord(last?.base_resp) && last.base_resp.status_code)) throw missingFrom(last, '消息')
  const message: Json = {}
  const calls: Call[] = []
  for (const { tool_calls, role: _, ...fields } of records(choices.map(({ delta }) => delta))) {
    extend(message, fields)
    for (const piece of records(tool_calls)) extendCalls(calls, piece)
  }
  const whole = choices.findLast((choice) => isRecord(choice.message))?.message
  const isEmpty = !message.content && calls.length === 0
  const finish_reason = choices.findLast((choice) => choice.finish_reason)?.finish_reason
  return {
    system_fingerprint: chunks[0]?.system_fingerprint,
    choices: [{ message: (isEmpty && whole) || { ...message, tool_calls: calls }, finish_reason }],
    // Kimi puts it inside the choice.
    usage: [...choices, ...chunks].findLast(({ usage }) => isRecord(usage))?.usage,
  }
}

function extend(target: Json, piece: Json): void {
  for (const [key, value] of Object.entries(piece)) {
    const before = target[key]
    if (key === 'content' && Array.isArray(value)) {
      for (const { text } of records(value)) extend(target, { content: text })
    } else if (Array.isArray(value) && Array.isArray(before)) {
      for (const item of value) extendList(before, item)
    } else if (typeof value === 'string' && typeof before === 'string' && GROWING.test(key)) target[key] += value
    else if (value || (before === undefined && value !== null)) target[key] = value
  }
}

/** OpenRouter sends each block of `reasoning_details` in pieces that share an index, and wants it back whole. */
function extendList(list: unknown[], item: unknown): void {
  const last = list.at(-1)
  const continues = isRecord(item) && isRecord(last) && item.index === last.index && item.type === last.type
  if (continues && !('data' in item)) extend(last, item)
  else list.push(item)
}

/** Relays omit the index or give every call the same, repeat the name and id, and resend the arguments so far. */
function extendCalls(calls: Call[], { function: given, ...fields }: Json): void {
  const { name: givenName, arguments: givenArguments } = isRecord(given) ? given : ({} as Json)
  const name = String(givenName ?? '')
  const text = isRecord(givenArguments) ? JSON.stringify(givenArguments) : String(givenArguments ?? '')
  const slot = fields.index === undefined ? calls : calls.filter(({ index }) => index === fields.index)
  let call = slot.findLast(({ id }) => id && id === fields.id) ?? slot.at(-1)
  if (!call || (name && startsAnother(call, fields.id, name, text))) {
    call = { function: { name: '', arguments: '' } }
    calls.push(call)
  }
  extend(call, { ...fields, id: call.id || fields.id })
  const soFar = call.function
  if (!soFar.name.endsWith(name)) soFar.name = name.startsWith(soFar.name) ? name : soFar.name + name
  const replaces = text.startsWith(soFar.arguments) || (soFar.arguments === '{}' && text.startsWith('{'))
  soFar.arguments = replaces ? text : soFar.arguments + text
}

function startsAnother({ id: lastId, function: last }: Call, id: unknown, name: string, text: string): boolean {
  const hasOwnId = Boolean(id && lastId && id !== lastId)
  if (!last.arguments) return hasOwnId && name !== last.name
  if (!isComplete(last.arguments)) return false
  return hasOwnId || name !== last.name || (text.startsWith('{') && ![text, '{}'].includes(last.arguments))
}

function isComplete(json: string): boolean {
  try {
    return isRecord(JSON.parse(json))
  } catch {
    return false
  }
}
