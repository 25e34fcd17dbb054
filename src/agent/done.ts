import type { ToolCall } from '../llm/messages.ts'
import { spokenText } from '../llm/repair.ts'

// `call_tool` may carry `done`: closing words written before the result is known, which saves asking the model again.

export const DONE_DROPPED = '\n（done 没有发出，请按结果作答）'

/** The closing words that a call carries, or nothing. */
export const doneIn = ({ name, arguments: { done } }: ToolCall): string =>
  name === 'call_tool' && typeof done === 'string' ? spokenText(done) : ''

/** The call as it runs, and as it is remembered if its closing words were never sent. */
export function withoutDone<Call extends ToolCall>(call: Call): Call {
  if (call.name !== 'call_tool') return call
  const { done: _, ...rest } = call.arguments
  return { ...call, arguments: rest }
}
