import type { LoopResult } from '../../../agent/loop.ts'
import { exchanges } from '../../../conversation/exchanges.ts'
import type { Privacy } from '../../../core/privacy.ts'
import type { Disposer } from '../../../core/scope.ts'
import { messageMark } from '../../../history/transcript.ts'
import type { Message } from '../../../llm/messages.ts'
import { isSameChat } from '../../../qq/chat.ts'
import type { ChatState } from '../chat-state.ts'
import { SILENCE } from './prompt.ts'

const PRIVATE_TURN = '【这一轮已处理。它读过私密内容，所以调用和回答没有保留，需要时重新查询】'

/** Adds a finished turn to the model's history, without bringing back what was removed while the turn ran. */
export class TurnMemory {
  /** The ids of the messages that went to the chat. Recalling one of them removes the turn. */
  readonly sent: number[] = []
  /** The chat's whole history was cleared. */
  wasCleared = false
  readonly #state: ChatState
  readonly #recalled: number[] = []
  readonly #erased: string[] = []

  constructor(state: ChatState) {
    this.#state = state
  }

  watchRemovals(): Disposer[] {
    const { scope, chat, feed } = this.#state
    return [
      scope.use(exchanges).cleared.on((cleared) => (this.wasCleared ||= isSameChat(cleared, chat))),
      scope.use(exchanges).erased.on((text) => this.#erased.push(text)),
      feed.recalled.on((id) => this.#recalled.push(id)),
    ]
  }

  keep(result: LoopResult, privacy: Privacy, wasSpoken: boolean): void {
    const { scope, chat } = this.#state
    const history = scope.use(exchanges)
    const messages = asHistory(result, privacy, wasSpoken)
    if (this.#erased.some((text) => JSON.stringify(messages).includes(text))) return
    history.append(chat, messages, this.sent.map(messageMark).join(''))
    for (const id of this.#recalled) history.forgetHolding(chat, messageMark(id))
  }
}

/** The turn's messages, less closing words that were never sent, and less private data. */
function asHistory({ end, text, messages }: LoopResult, { isPrivate }: Privacy, wasSpoken: boolean): Message[] {
  // A later turn does not count as private, so it could send out unasked whatever it found here.
  if (isPrivate) return [...messages.slice(0, 1), { role: 'assistant', text: PRIVATE_TURN, calls: [] }]
  const last = messages.at(-1)
  if (end === 'answered' && text && last?.role === 'assistant') {
    return wasSpoken ? messages : messages.with(-1, { ...last, text: SILENCE })
  }
  // Some servers reject a user's message that directly follows a tool result or another user's message.
  return [...messages, { role: 'assistant', text: SILENCE, calls: [] }]
}
