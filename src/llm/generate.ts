import type { Prompt, Reply } from './messages.ts'
import type { Connection } from './protocol.ts'
import { toWirePrompt, toWireTool } from './wire-prompt.ts'
import { fromWireReply } from './wire-reply.ts'

/** One request to one model. */
export type Generate = (prompt: Prompt, signal: AbortSignal) => Promise<Reply>

/** Loads the protocol's library and builds its model, which is slow enough to be worth keeping. */
export async function connect(connection: Connection, send: typeof fetch): Promise<Generate> {
  const model = await connection.protocol.connect(connection, send)
  return async (prompt, abortSignal) => {
    const result = await model.doGenerate({
      prompt: toWirePrompt(prompt, connection),
      tools: prompt.tools?.map((tool) => toWireTool(tool, connection)),
      abortSignal,
    })
    await model.check?.(prompt, result, abortSignal)
    const { message, tokens } = fromWireReply(result, connection.name, prompt)
    return { message: model.amend?.(message, result) ?? message, tokens }
  }
}
