import type { CallTrace, TurnEvent } from '../../conversation/turn-events.ts'
import { maskedJson, maskSecrets } from '../../core/secrets.ts'
import { shortened } from '../../core/text.ts'
import { type Prompt, type Reply, reasoningOf, type TokenCount, type ToolCall } from '../../llm/messages.ts'
import type { Chat } from '../../qq/chat.ts'
import { describeSegments } from '../../qq/describe.ts'

/** A script may make hundreds of calls, and each may return megabytes. */
const SCRIPT_CALL_CHARS = 500

/** `at` is in milliseconds from the turn's start. */
export type TimedEvent = TurnEvent & { at: number }

/** One thing that happened in a turn, as the operator is shown it. Requests are numbered from 0. */
export type Step = { at: number } & (
  | { type: 'request'; index: number; offered: string[] }
  | {
      type: 'reply'
      model: string
      text: string
      reasoning: string
      tokens: TokenCount
      milliseconds: number
      wroteCall?: boolean
    }
  | { type: 'no reply'; milliseconds: number }
  | ({ type: 'call'; isInScript: boolean } & ShownCall)
  /** Its words are in the `spoke` before it. */
  | { type: 'question' }
  | { type: 'answer'; isConfirmed: boolean }
  | { type: 'spoke'; chat: Chat | undefined; text: string }
  | { type: 'unsent'; cause: string }
)

interface ShownCall {
  name: string
  /** JSON. */
  arguments: string
  outcome: CallTrace['outcome'] | 'not run' | 'running'
  result: string
  milliseconds: number
}

export const promptsIn = (events: TurnEvent[]): Prompt[] =>
  events.flatMap((event) => (event.type === 'request' ? event.prompt : []))

export function stepsOf(events: TimedEvent[]): Step[] {
  const steps: Step[] = []
  let requests = 0
  /** The calls of the last reply that have not been heard of. */
  let open: ToolCall[] = []
  const closeCalls = (at: number, outcome: 'not run' | 'running', next?: Prompt) => {
    for (const call of open.splice(0))
      steps.push({ at, type: 'call', isInScript: false, ...unrun(call, outcome, next) })
  }
  for (const event of events) {
    const { at } = event
    if (event.type === 'request') {
      closeCalls(at, 'not run', event.prompt)
      steps.push({ at, type: 'request', index: requests++, offered: event.offered })
    } else if (event.type === 'response') {
      open = [...(event.reply?.message.calls ?? [])]
      steps.push(replyStep(at, event.reply, event.milliseconds))
    } else if (event.type === 'call') {
      open = open.filter(({ id }) => id !== event.id)
      steps.push({ at, type: 'call', isInScript: false, ...event.call, arguments: maskedJson(event.call.arguments) })
    } else if (event.type === 'script call') {
      const brief = (text: string) => shortened(maskSecrets(text), SCRIPT_CALL_CHARS)
      const texts = { arguments: brief(maskedJson(event.call.arguments)), result: brief(event.call.result) }
      steps.push({ at, type: 'call', isInScript: true, ...event.call, ...texts })
    } else if (event.type === 'spoke') {
      steps.push({
        at,
        type: 'spoke',
        chat: event.message.chat,
        text: describeSegments(event.message.segments, { brief: true }),
      })
    } else if (event.type === 'unsent')
      steps.push({ at, type: 'unsent', cause: maskSecrets(event.failure.explanation) })
    else if (event.type === 'question') steps.push({ at, type: 'question' })
    else if (event.type === 'answer') steps.push({ at, type: 'answer', isConfirmed: event.isConfirmed })
    else if (event.type === 'ended') closeCalls(at, 'not run')
  }
  closeCalls(events.at(-1)?.at ?? 0, 'running')
  return steps
}

function replyStep(at: number, reply: Reply | undefined, milliseconds: number): Step {
  if (!reply) return { at, type: 'no reply', milliseconds }
  const { message, tokens, wroteCall } = reply
  const reasoning = reasoningOf(message)
  return { at, type: 'reply', model: message.model, text: message.text, reasoning, tokens, milliseconds, wroteCall }
}

/** A call that has not come back from the pipeline. What the model was told of it stands in the next request. */
function unrun(call: ToolCall, outcome: 'not run' | 'running', next: Prompt | undefined): ShownCall {
  const told = next?.messages
    .findLast((message) => message.role === 'assistant')
    ?.calls.find(({ id }) => id === call.id)
  return {
    name: call.name,
    arguments: maskedJson(call.arguments),
    outcome: call.malformed ? 'param' : outcome,
    result: told?.result ?? (call.malformed ? '参数不是完整的 JSON 对象' : ''),
    milliseconds: 0,
  }
}
