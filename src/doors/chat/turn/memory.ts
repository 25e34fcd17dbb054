import { withoutDone } from '../../../agent/done.ts'
import type { LoopResult } from '../../../agent/loop.ts'
import { exchanges } from '../../../conversation/exchanges.ts'
import { summaries } from '../../../conversation/summaries.ts'
import type { TurnSources } from '../../../conversation/turn-events.ts'
import { logger } from '../../../core/log.ts'
import type { Privacy } from '../../../core/privacy.ts'
import { Provenance, type Source } from '../../../core/provenance.ts'
import type { Disposer } from '../../../core/scope.ts'
import type { Message } from '../../../llm/messages.ts'
import { isSameChat } from '../../../qq/chat.ts'
import { erasure } from '../../../store/erasure.ts'
import type { ChatState } from '../chat-state.ts'
import { SILENCE } from './prompt.ts'

const PRIVATE_TURN = '【这一轮已处理。它读过私密内容，所以调用和回答没有保留，需要时重新查询】'
/** What a turn says is taken to repeat what it read, and what this many turns before it did. */
const ECHOED_TURNS = 5

/** Records what a turn was shown, and adds it to the model's history once it has finished. */
export class TurnMemory {
  /** The ids of the messages that went to the chat. */
  readonly sent: number[] = []
  /** The chat's whole history was cleared. */
  wasCleared = false
  readonly #state: ChatState
  readonly #userId: number | undefined
  readonly #provenance = new Provenance()
  readonly #source: Source = `turn:${crypto.randomUUID().replaceAll('-', '').slice(-15)}`
  readonly #history: TurnSources['history'] = { turns: [], since: undefined, isTraced: true }
  /** How many of the sources that it read are linked to it already. */
  #linked = 0

  constructor(state: ChatState, userId: number | undefined) {
    this.#state = state
    this.#userId = userId
  }

  get sources(): TurnSources {
    const { read, sent } = this.#provenance
    return { source: this.#source, read, sent, history: this.#history }
  }

  watchClearing(): Disposer {
    const { scope, chat } = this.#state
    return scope.use(exchanges).cleared.on((cleared) => (this.wasCleared ||= isSameChat(cleared, chat)))
  }

  /** Runs the turn. What it says is linked to what it read, whether or not the turn is kept. */
  async trace<T>(turn: () => Promise<T>): Promise<T> {
    const { scope } = this.#state
    this.#provenance.standsFor = [this.#source]
    try {
      return await this.#provenance.trace(turn)
    } finally {
      try {
        this.#link()
      } catch (error) {
        scope.use(logger).warn('没能记下这一轮读过什么', error)
      }
    }
  }

  /** Call it as the chat's history is put before the model. */
  noteHistory(): void {
    const { scope, chat } = this.#state
    const [turns, all] = [scope.use(exchanges).turns(chat), scope.use(exchanges).summary(chat)]
    // `turns` also names summaries. Turns stored by 0.1.0 are the oldest, so none is left once there is a summary.
    Object.assign(this.#history, { turns, since: all.since?.getTime(), isTraced: turns.length >= all.turns })
    this.#provenance.standsFor = [this.#source, ...turns.slice(-ECHOED_TURNS)]
  }

  keep(result: LoopResult, privacy: Privacy, wasSpoken: boolean): void {
    const { scope, chat } = this.#state
    const { sent } = this.#provenance
    const messages = asHistory(result, privacy, wasSpoken)
    const forOthers = chat.type === 'group' ? this.#forOthers(messages) : undefined
    this.#link()
    scope.use(exchanges).append(chat, {
      turn: this.#source,
      sources: [...this.#history.turns, ...sent],
      messages,
      personal: forOthers && { userId: this.#userId, forOthers },
    })
    scope.use(summaries).catchUp(chat)
  }

  #link(): void {
    const { read } = this.#provenance
    if (read.size > this.#linked) this.#state.scope.use(erasure).derive(this.#source, read)
    this.#linked = read.size
  }

  /** What the group's other members' turns may be shown of this one, if not all of it. */
  #forOthers(messages: Message[]): Message[] | undefined {
    const { isPersonal, read } = this.#provenance
    if (isPersonal) return openingOnly(messages)
    // Memories that came with the prompt may have passed into the model's reasoning and calls, which nobody saw.
    if (![...read].some((source) => source.startsWith('memory:'))) return undefined
    const asked = messages.filter(({ role }) => role === 'user').map(({ text }) => text)
    return [
      { role: 'user', text: asked.join('\n') },
      { role: 'assistant', text: messages.at(-1)?.text || SILENCE, calls: [] },
    ]
  }
}

const openingOnly = (messages: Message[]): Message[] => [
  ...messages.slice(0, 1),
  { role: 'assistant', text: PRIVATE_TURN, calls: [] },
]

/** The turn's messages, less closing words that were never sent, and less private data. */
function asHistory({ end, text, messages }: LoopResult, { isPrivate }: Privacy, wasSpoken: boolean): Message[] {
  // A later turn does not count as private, so it could send out unasked whatever it found here.
  if (isPrivate) return openingOnly(messages)
  const last = messages.at(-1)
  if (end === 'answered' && text && last?.role === 'assistant') {
    if (wasSpoken || text === SILENCE) return messages
    return messages
      .with(-1, { ...last, text: SILENCE })
      .map((message) => (message.role === 'user' ? message : { ...message, calls: message.calls.map(withoutDone) }))
  }
  // Some servers reject a user's message that directly follows a tool result or another user's message.
  return [...messages, { role: 'assistant', text: SILENCE, calls: [] }]
}
