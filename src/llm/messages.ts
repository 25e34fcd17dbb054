import type { JsonSchema } from '../core/json-schema.ts'

/** Fields that only their provider understands, such as reasoning and signatures. Plain JSON, so they can be stored. */
export type NativeFields = Record<string, Record<string, unknown>>

export interface Attachment {
  bytes: Uint8Array
  /** Every provider takes `image/png` and `image/jpeg`. */
  mediaType: string
}

export interface UserMessage {
  role: 'user'
  text: string
  attachments?: Attachment[]
}

export interface ToolCall {
  id: string
  name: string
  arguments: Record<string, unknown>
  /** The model's arguments could not be read, so `arguments` is empty and the call must not run. */
  malformed?: true
  native?: NativeFields
}

/** A call holds its own result, so that no trimming or crash can part the two. */
export interface AnsweredCall extends ToolCall {
  result: string
}

export interface AssistantMessage<Call extends ToolCall = AnsweredCall> {
  role: 'assistant'
  text: string
  calls: Call[]
  /** The `provider/model` that wrote it. Native fields go back to that model alone. */
  model?: string
  native?: { message?: NativeFields; text?: NativeFields; reasoning?: { text: string; fields?: NativeFields }[] }
}

export type Message = UserMessage | AssistantMessage

export interface ToolDescription {
  name: string
  description: string
  inputSchema: JsonSchema
}

export interface Prompt {
  system?: string
  messages: readonly Message[]
  tools?: readonly ToolDescription[]
  /** The most that the reply may be, thinking aside. Without it the provider's own limit holds. */
  replyTokens?: number
}

export interface TokenCount {
  /** Includes `cached`. */
  input: number
  cached: number
  output: number
}

export interface Reply {
  message: AssistantMessage<ToolCall> & { model: string }
  tokens: TokenCount
  /** The model wrote a call as text, so nothing ran. Its words, which may say otherwise, have been left out. */
  wroteCall?: boolean
}

/** What the model thought before it wrote, where its provider shows that. */
export function reasoningOf({ native }: AssistantMessage<ToolCall>): string {
  const { reasoning_content, reasoning } = native?.message?.openaiCompatible ?? {}
  const thoughts = native?.reasoning?.map(({ text }) => text) ?? [reasoning_content || reasoning]
  return thoughts.filter((thought) => typeof thought === 'string').join('\n')
}

/** Errs on the high side for Chinese, and needs no tokenizer. */
export function estimateTokens(value: unknown): number {
  const text = JSON.stringify(value, (key, item: unknown) => (key === 'bytes' ? undefined : item))
  return Math.ceil(Buffer.byteLength(text) / 3.5)
}
