import QuickLRU from 'quick-lru'
import { exchanges } from '../../../conversation/exchanges.ts'
import type { TurnEvent } from '../../../conversation/turn-events.ts'
import { logger } from '../../../core/log.ts'
import { accountService, type Scope } from '../../../core/scope.ts'
import { HOUR } from '../../../core/time.ts'
import type { Message, Reply, ToolDescription } from '../../../llm/messages.ts'
import { models, type RequestOptions } from '../../../llm/models.ts'
import { ModelFailure, OVERLONG } from '../../../llm/refusal.ts'
import { type Chat, describeChat } from '../../../qq/chat.ts'
import type { TurnTally } from '../cause.ts'

/** Several pages of Chinese. Without a limit, a small model may write until its window is full. */
const REPLY_TOKENS = 4096

/** What every request of one turn has in common. */
export interface SessionFrame {
  system: string
  tools: ToolDescription[]
  /** Follows the turn's opening message in each request, and is never stored. `notes` is the part that features added. */
  context: { text: string; notes: string; offered: string[] }
  /** What the opening message begins with, before the caller's own words. */
  background: string
}

/** Which of the parts that a turn can do without are in a request. */
interface Extras {
  history: Message[]
  background: boolean
  notes: boolean
}

const NO_EXTRAS: Extras = { history: [], background: false, notes: false }

/** Notes that a provider would not take. They would come with every turn, and each would have to find that out again. */
const refusedNotes = accountService('refused notes', () => new QuickLRU<string, true>({ maxSize: 100, maxAge: HOUR }))

const mayBeContent = (error: unknown): error is ModelFailure => error instanceof ModelFailure && error.mayBeContent

/** One turn's requests: the fixed prefix, the chat's history as it stood at the start, then the turn so far. */
export class ModelSession {
  readonly #scope: Scope
  readonly #chat: Chat
  readonly #frame: SessionFrame
  readonly #options: RequestOptions
  readonly #tally: TurnTally
  readonly #emit: (event: TurnEvent) => void
  #extras: Extras
  /** The model that last replied. The turn stays with it. */
  #model: string | undefined

  constructor(
    scope: Scope,
    chat: Chat,
    frame: SessionFrame,
    { tally = { isCounted: false }, ...options }: RequestOptions & { tally?: TurnTally },
    emit: (event: TurnEvent) => void,
  ) {
    this.#scope = scope
    this.#chat = chat
    this.#frame = frame
    this.#options = options
    this.#tally = tally
    this.#emit = emit
    const { notes } = frame.context
    this.#extras = {
      history: scope.use(exchanges).load(chat, options.payer?.userId),
      background: frame.background !== '',
      notes: notes !== '' && !scope.use(refusedNotes).has(notes),
    }
  }

  async ask(turn: readonly Message[]): Promise<Reply> {
    try {
      return await this.#request(this.#extras, turn)
    } catch (error) {
      const { history, background, notes } = this.#extras
      if (!mayBeContent(error) || !(history.length > 0 || background || notes)) throw error
      return this.#askWithLess(turn, error)
    }
  }

  /** The turn's messages as the provider took them. A background that it refused must not be stored. */
  accepted(turn: readonly Message[], { background } = this.#extras): Message[] {
    const start = background ? 0 : this.#frame.background.length
    return turn.map((message, index) => (index > 0 ? message : { ...message, text: message.text.slice(start) }))
  }

  /**
   * One filtered word in the history, the background or a memory would fail every later turn, and a filter may answer
   * just as an outage does. If the turn alone is answered, the extras are put back, less one suspect at a time.
   */
  async #askWithLess(turn: readonly Message[], refusal: ModelFailure): Promise<Reply> {
    const alone = await this.#request(NO_EXTRAS, turn, { skipsRetries: true }).catch((error: unknown) => {
      throw error instanceof ModelFailure ? refusal : error
    })
    for (const extras of lessAndLess(this.#extras, OVERLONG.test(refusal.message))) {
      try {
        const reply = await this.#request(extras, turn, { skipsRetries: true, only: this.#model })
        this.#settleFor(extras)
        return reply
      } catch (error) {
        this.#options.signal?.throwIfAborted()
        // Any other failure proves nothing about what is stored.
        if (!mayBeContent(error)) return alone
      }
    }
    this.#settleFor(NO_EXTRAS)
    return alone
  }

  /** Keeps what was left out from coming back. */
  #settleFor(taken: Extras): void {
    const { history, background, notes } = this.#extras
    const warn = (what: string) => this.#scope.use(logger).warn(`模型不接受${describeChat(this.#chat)}的${what}`)
    this.#extras = taken
    if (taken.history.length < history.length) {
      const isAll = taken.history.length === 0
      this.#scope.use(exchanges)[isAll ? 'drop' : 'dropLatest'](this.#chat)
      warn(isAll ? '对话历史，已把它清空' : '上一轮对话，已把它删掉')
    } else if (taken.background !== background) warn('一段群聊，已略过它')
    else if (taken.notes !== notes) {
      this.#scope.use(refusedNotes).set(this.#frame.context.notes, true)
      warn('某条记忆，里面多半有敏感词；删掉它之前，和它一起附上的记忆都会被略过')
    }
  }

  async #request(extras: Extras, turn: readonly Message[], how: Partial<RequestOptions> = {}): Promise<Reply> {
    const { system, tools, context } = this.#frame
    const now = extras.notes ? context.text : context.text.replace(context.notes, '')
    const framed = this.accepted(turn, extras).map((message, index) =>
      index > 0 ? message : { ...message, text: `${message.text}\n\n${now}` },
    )
    const onCounted = () => (this.#tally.isCounted = true)
    const options = { ...this.#options, prefer: this.#model, opensTurn: !this.#tally.isCounted, onCounted, ...how }
    const prompt = { system, tools, messages: [...extras.history, ...framed], replyTokens: REPLY_TOKENS }
    this.#emit({ type: 'request', prompt, offered: context.offered })
    const started = performance.now()
    let reply: Reply | undefined
    try {
      reply = await this.#scope.use(models).reply('chat', prompt, options)
      this.#model = reply.message.model
      return reply
    } finally {
      this.#emit({ type: 'response', reply, milliseconds: performance.now() - started })
    }
  }
}

/** What to try, the least loss first. Nothing stored goes unless it has just been refused again. */
function lessAndLess(all: Extras, isOverlong: boolean): Extras[] {
  const { history, background, notes } = all
  const lastButOne = history.slice(0, -1).findLastIndex((it) => it.role === 'assistant' && it.calls.length === 0)
  const withoutHistory = history.length > 0 && (background || notes) && { ...all, history: [] }
  const suspects = [
    all,
    background && notes && { ...all, background: false },
    background && notes && { ...all, notes: false },
    history.length > 0 && (background || notes) && { ...NO_EXTRAS, history },
    lastButOne >= 0 && { ...all, history: history.slice(0, lastButOne + 1) },
    withoutHistory,
  ]
  return (isOverlong ? [withoutHistory] : suspects).filter((extras) => extras !== false)
}
