import type { LanguageModelV3GenerateResult } from '@ai-sdk/provider'
import { isCutOff } from './ending.ts'
import type { ModelHttp } from './http.ts'
import type { Prompt, Reply } from './messages.ts'
import type { Connection } from './protocol.ts'
import { toWirePrompt, toWireTool } from './wire-prompt.ts'
import { fromWireReply, tokensOf } from './wire-reply.ts'

/** Providers count thinking against the output limit, so a model that has been seen to think gets this many more tokens. */
const THINKING_ROOM = 12_288

/** One request to one model. */
export type Generate = (prompt: Prompt, signal: AbortSignal) => Promise<Reply>

/** Loads the protocol's library and builds its model, which is slow enough to be worth keeping. */
export async function connect(connection: Connection, http: ModelHttp): Promise<Generate> {
  const model = await connection.protocol.connect(connection, http)
  let room = 0
  return async (prompt, abortSignal) => {
    const ask = () =>
      model.doGenerate({
        prompt: toWirePrompt(prompt, connection),
        tools: prompt.tools?.map((tool) => toWireTool(tool, connection)),
        maxOutputTokens: prompt.replyTokens && prompt.replyTokens + room,
        abortSignal,
      })
    const hadRoom = room > 0 || !prompt.replyTokens
    const first = await ask()
    if (showsThinking(first)) room = THINKING_ROOM
    const wasCramped = !hadRoom && room > 0 && isCutOff(first.finishReason.raw)
    const result = wasCramped ? await ask() : first
    await model.check?.(prompt, result, abortSignal)
    const { message, tokens, wroteCall } = fromWireReply(result, connection.name, prompt)
    if (wasCramped)
      for (const kind of ['input', 'cached', 'output'] as const) tokens[kind] += tokensOf(first, prompt)[kind]
    return { message: model.amend?.(message, result) ?? message, tokens, wroteCall }
  }
}

function showsThinking({ content, usage }: LanguageModelV3GenerateResult): boolean {
  const isThought = (part: (typeof content)[number]) =>
    part.type === 'reasoning' || (part.type === 'text' && /^\s*<think/.test(part.text))
  return Boolean(usage.outputTokens.reasoning) || content.some(isThought)
}
