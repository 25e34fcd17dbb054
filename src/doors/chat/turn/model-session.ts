import { exchanges } from '../../../conversation/exchanges.ts'
import { logger } from '../../../core/log.ts'
import type { Scope } from '../../../core/scope.ts'
import type { Message, Reply, ToolDescription } from '../../../llm/messages.ts'
import { models, type RequestOptions } from '../../../llm/models.ts'
import { isRejection } from '../../../llm/refusal.ts'
import { type Chat, describeChat } from '../../../qq/chat.ts'

export interface SessionFrame {
  system: string
  tools: ToolDescription[]
  /** Follows the turn's opening message in each request, and is never stored. */
  moment: string
}

/** One turn's requests: the fixed prefix, the chat's history as it stood at the start, then the turn so far. */
export class ModelSession {
  model: string | undefined
  milliseconds = 0
  readonly #scope: Scope
  readonly #chat: Chat
  readonly #frame: SessionFrame
  readonly #options: RequestOptions
  #history: Message[]

  constructor(scope: Scope, chat: Chat, frame: SessionFrame, options: RequestOptions) {
    this.#scope = scope
    this.#chat = chat
    this.#frame = frame
    this.#options = options
    this.#history = scope.use(exchanges).load(chat)
  }

  async ask(turn: readonly Message[], step: number): Promise<Reply> {
    try {
      return await this.#request(this.#history, turn, step)
    } catch (error) {
      if (!isRejection(error) || this.#history.length === 0) throw error
      // A small context window or a content filter would otherwise refuse this chat from now on.
      const reply = await this.#request([], turn, step)
      // A model that was merely down a moment ago proves nothing against the history.
      if (!error.rejectedBy.includes(reply.message.model)) return reply
      this.#scope.use(logger).warn(`模型不接受${describeChat(this.#chat)}的对话历史，已把它清空`)
      this.#scope.use(exchanges).drop(this.#chat)
      this.#history = []
      return reply
    }
  }

  async #request(history: Message[], turn: readonly Message[], step: number): Promise<Reply> {
    const { system, tools, moment } = this.#frame
    const framed = turn.map((message, index) =>
      index > 0 ? message : { ...message, text: `${message.text}\n\n${moment}` },
    )
    const options = { ...this.#options, prefer: this.model, opensTurn: step === 0 }
    const started = performance.now()
    try {
      const reply = await this.#scope
        .use(models)
        .reply('chat', { system, tools, messages: [...history, ...framed] }, options)
      this.model = reply.message.model
      return reply
    } finally {
      this.milliseconds += performance.now() - started
    }
  }
}
