import { isSummary } from '../../../conversation/summaries.ts'
import type { Message } from '../../../llm/messages.ts'
import { textSegment } from '../../../qq/segments.ts'
import { Consent } from '../../../runtime/asking/consent.ts'
import { PASTED } from '../../../runtime/asking/grammar.ts'
import type { TurnCause } from '../cause.ts'
import type { ChatState } from '../chat-state.ts'

const MEMORY_READS = /(?:get|search)_user_memor|"memory"|tools\.memory|kg_(?:get|search|entity|query)/

/** For each chat whose history is known to hold one person's words alone, that person. */
const soleAuthors = new WeakMap<ChatState, number | undefined>()

/** Keeps a turn's `Consent` up to date with what its model is shown. */
export class Exposure {
  readonly consent = new Consent()
  readonly #state: ChatState
  readonly #userId: number | undefined

  constructor(state: ChatState, { userId, messages, request }: TurnCause) {
    this.#state = state
    this.#userId = userId
    this.consent.holdsOthersWords = !messages
    // A task's text was its creator's request. A background task's report is nobody's.
    if (request?.via === 'schedule') this.consent.messages.push([textSegment(request.text)])
  }

  seeHistory(history: readonly Message[]): void {
    if (history.length === 0) soleAuthors.set(this.#state, this.#userId)
    this.consent.holdsOthersWords ||= soleAuthors.get(this.#state) !== this.#userId || history.some(isSummary)
    const calls = history.flatMap((message) => (message.role === 'assistant' ? message.calls : []))
    this.consent.holdsMemories ||= calls.some(({ name, arguments: args }) =>
      MEMORY_READS.test(JSON.stringify([name, args])),
    )
  }

  seeMessages(own: TurnCause['messages'] = [], background = ''): void {
    this.consent.messages.push(...own.map(({ segments }) => segments))
    // A quotation, a card or a file brings in others' words, and so does the name of someone who is mentioned.
    const isOwn = own.every(({ segments, selfId }) =>
      segments.every(({ type, data }) => {
        if (type === 'at') return Number(data.qq) === selfId
        return type === 'text' ? !PASTED.test(data.text.normalize('NFKC')) : type === 'face'
      }),
    )
    this.consent.holdsOthersWords ||= background !== '' || !isOwn
  }

  /** Call as the turn ends. Another person's turn may have run while this one waited. */
  end(): void {
    const isSole = !this.consent.holdsOthersWords && soleAuthors.get(this.#state) === this.#userId
    soleAuthors.set(this.#state, isSole ? this.#userId : undefined)
  }
}
