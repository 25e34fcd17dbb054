import { exchanges } from '../../../conversation/exchanges.ts'
import type { TurnEvent } from '../../../conversation/turn-events.ts'
import { logger } from '../../../core/log.ts'
import type { Scope } from '../../../core/scope.ts'
import type { Message, Reply, ToolDescription } from '../../../llm/messages.ts'
import { models, type RequestOptions } from '../../../llm/models.ts'
import { isRejection } from '../../../llm/refusal.ts'
import { type Chat, describeChat } from '../../../qq/chat.ts'

/** What every request of one turn has in common. */
export interface SessionFrame {
  system: string
  tools: ToolDescription[]
  /** Follows the turn's opening message in each request, and is never stored. */
  context: { text: string; offered: string[] }
}

/** One turn's requests: the fixed prefix, the chat's history as it stood at the start, then the turn so far. */
export class ModelSession {
  readonly #scope: Scope
  readonly #chat: Chat
  readonly #frame: SessionFrame
  readonly #options: RequestOptions
  readonly #emit: (event: TurnEvent) => void
  #history: Message[]
  /** The model that last replied. The turn stays with it. */
  #model: string | undefined

  constructor(
    scope: Scope,
    chat: Chat,
    frame: SessionFrame,
    options: RequestOptions,
    emit: (event: TurnEvent) => void,
  ) {
    this.#scope = scope
    this.#chat = chat
    this.#frame = frame
    this.#options = options
    this.#emit = emit
    this.#history = scope.use(exchanges).load(chat)
  }

  async ask(turn: readonly Message[], step: number): Promise<Reply> {
    try {
      return await this.#request(this.#history, turn, step)
    } catch (error) {
      if (!isRejection(error) || this.#history.length === 0) throw error
      // Retry without history: one that is too long, or trips a content filter, would fail every later turn too.
      const reply = await this.#request([], turn, step)
      // Drop the history only if the model that now answered is one that had rejected it.
      if (!error.refusedBy.includes(reply.message.model)) return reply
      this.#scope.use(logger).warn(`模型不接受${describeChat(this.#chat)}的对话历史，已把它清空`)
      this.#scope.use(exchanges).drop(this.#chat)
      this.#history = []
      return reply
    }
  }

  async #request(history: Message[], turn: readonly Message[], step: number): Promise<Reply> {
    const { system, tools, context } = this.#frame
    const framed = turn.map((message, index) =>
      index > 0 ? message : { ...message, text: `${message.text}\n\n${context.text}` },
    )
    const options = { ...this.#options, prefer: this.#model, opensTurn: step === 0 }
    const prompt = { system, tools, messages: [...history, ...framed] }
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
