/// <reference lib="es2024.string" />
import type {
  LanguageModelV3FunctionTool,
  LanguageModelV3Message,
  LanguageModelV3Prompt,
  SharedV3ProviderOptions,
} from '@ai-sdk/provider'
import type { AssistantMessage, NativeFields, Prompt, ToolDescription, UserMessage } from './messages.ts'
import { portableSchema, type SchemaDialect } from './portable-schema.ts'
import type { Connection } from './protocol.ts'

/** OpenAI refuses longer ones, which servers such as vLLM make. */
const LONGEST_FOREIGN_ID = 40

/** Half of a surrogate pair, left by a cut, makes providers refuse the whole request. */
const wellFormed = (text: string) => text.toWellFormed()
const notBlank = (text: string) => (text.trim() ? wellFormed(text) : '（空）')
const optionsOf = (fields: NativeFields | undefined) => fields as SharedV3ProviderOptions | undefined

/** The prompt in a form that this model accepts, whichever models wrote its history. */
export function toWirePrompt({ system, messages }: Prompt, connection: Connection): LanguageModelV3Prompt {
  const prompt: LanguageModelV3Prompt = system ? [{ role: 'system', content: wellFormed(system) }] : []
  const uniqueId = idMaker(connection)
  for (const message of messages) {
    if (message.role === 'assistant') prompt.push(...fromAssistant(message, connection, uniqueId))
    else prompt.push(fromUser(message))
  }
  return prompt
}

function fromUser({ text, attachments = [] }: UserMessage): LanguageModelV3Message {
  const files = attachments.map(({ bytes, mediaType }) => ({ type: 'file' as const, data: bytes, mediaType }))
  return { role: 'user', content: [...files, { type: 'text', text: notBlank(text) }] }
}

function fromAssistant(
  message: AssistantMessage,
  connection: Connection,
  uniqueId: (id: string) => string,
): LanguageModelV3Message[] {
  if (!message.text && message.calls.length === 0) return []
  const isOwn = message.model === connection.name
  const native = isOwn ? message.native : undefined
  const calls = message.calls.map((call) => ({
    call,
    names: {
      toolCallId: uniqueId(isOwn ? call.id : call.id.slice(0, LONGEST_FOREIGN_ID)),
      toolName: /^[A-Za-z][\w-]{0,63}$/.test(call.name) ? call.name : 'unknown',
    },
  }))
  const assistant: LanguageModelV3Message = {
    role: 'assistant',
    providerOptions: optionsOf(native?.message),
    content: [
      ...(native?.reasoning ?? []).map(({ text, fields }) => ({
        type: 'reasoning' as const,
        text,
        providerOptions: optionsOf(fields),
      })),
      ...(message.text
        ? [{ type: 'text' as const, text: wellFormed(message.text), providerOptions: optionsOf(native?.text) }]
        : []),
      ...calls.map(({ call, names }) => ({
        type: 'tool-call' as const,
        ...names,
        input: call.arguments,
        providerOptions: optionsOf(isOwn ? call.native : undefined),
      })),
    ],
  }
  const results = calls.map(({ call, names }) => ({
    type: 'tool-result' as const,
    ...names,
    output: { type: 'text' as const, value: notBlank(call.result) },
  }))
  return results.length > 0 ? [assistant, { role: 'tool', content: results }] : [assistant]
}

/** Models repeat ids and omit them. Each id depends only on those before it, so the prefix stays the same. */
function idMaker({ protocol }: Connection): (id: string) => string {
  const taken = new Set<string>()
  return (given) => {
    let id = protocol.fitCallId?.(given) ?? given
    for (let number = taken.size; !/^[!-~]{1,200}$/.test(id) || taken.has(id); number++) id = `call_${number}`
    taken.add(id)
    return id
  }
}

const rewritten: Record<SchemaDialect, WeakMap<ToolDescription, LanguageModelV3FunctionTool>> = {
  common: new WeakMap(),
  gemini: new WeakMap(),
}

export function toWireTool(tool: ToolDescription, { protocol, model }: Connection): LanguageModelV3FunctionTool {
  const dialect = protocol.schemaDialect ?? (/gemini/i.test(model) ? 'gemini' : 'common')
  const wire = rewritten[dialect].get(tool) ?? {
    type: 'function',
    name: tool.name,
    description: tool.description,
    inputSchema: portableSchema(tool.inputSchema, dialect) as LanguageModelV3FunctionTool['inputSchema'],
  }
  rewritten[dialect].set(tool, wire)
  return wire
}
