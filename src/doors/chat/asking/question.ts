import { setTimeout as sleep } from 'node:timers/promises'
import type { QQAccount } from '../../../qq/account.ts'
import { type Chat, isSameChat } from '../../../qq/chat.ts'

/** How long an answer waits for QQ to acknowledge its question. On different sockets, the answer can arrive first. */
const RECEIPT_GRACE_MS = 200

/** The words of the caller that led to a question. */
export interface CallerRequest {
  /** By QQ's clock, which need not agree with ours. */
  time: Date
  receivedAt: number
  /** Said to the bot, rather than overheard. */
  isAddressed: boolean
}

/** Who is asked, where an answer counts, and what led to the options. */
export interface QuestionScope {
  userId: number
  chats: Chat[]
  request: CallerRequest
}

/**
 * A `void` question went unanswered: it expired, was replaced or was withdrawn. An `unclear` one got a 确认 that may
 * have been meant for the question that it replaced, and is asked again.
 */
export type Outcome = 'confirmed' | 'declined' | 'void' | 'unclear'

/** One question, from before it is sent until a late answer is no longer likely. */
export class Question {
  readonly account: QQAccount
  readonly userId: number
  readonly chats: Chat[]
  readonly request: CallerRequest
  /** The messages that show it. */
  readonly ids: number[] = []
  readonly ended: Promise<Outcome>
  outcome: Outcome | undefined
  sentAt = Number.POSITIVE_INFINITY
  endedAt = Number.POSITIVE_INFINITY
  /** The latest answer to it, whether or not it counted. */
  lastAnswer: { id: number; receivedAt: number } | undefined
  /** The person has been told that an answer did not count. They are told only once. */
  isExplained = false
  /** It took the place of a question that was still waiting for its answer. */
  replacesAnother = false
  readonly #receipt: Promise<void>
  #onReceipt = () => {}
  #onEnd = (_outcome: Outcome) => {}

  constructor(account: QQAccount, { userId, chats, request }: QuestionScope) {
    this.account = account
    this.userId = userId
    this.chats = chats
    this.request = request
    this.ended = new Promise((resolve) => (this.#onEnd = resolve))
    this.#receipt = new Promise((resolve) => (this.#onReceipt = resolve))
  }

  get wasSent(): boolean {
    return Number.isFinite(this.sentAt)
  }

  leave(): void {
    this.sentAt = Date.now()
  }

  shownAs(ids: number[]): void {
    this.ids.push(...ids)
    this.#onReceipt()
  }

  end(outcome: Outcome): void {
    if (this.outcome) return
    this.outcome = outcome
    this.endedAt = Date.now()
    this.#onEnd(outcome)
  }

  /** Whether this person's answer in this chat could be meant for the question. In a group, all accounts receive it. */
  listensTo(account: QQAccount, userId: number, chat: Chat): boolean {
    const isAudible = chat.type === 'group' || account === this.account
    return isAudible && userId === this.userId && this.chats.some((one) => isSameChat(one, chat))
  }

  /**
   * Whether this replaces `earlier`: it does if the person asked the bot for something else after `earlier` was
   * sent.
   */
  supersedes(earlier: Question): boolean {
    const { request } = this
    return request.isAddressed && request !== earlier.request && request.receivedAt >= earlier.sentAt
  }

  /** Whether the question had reached the chat by `time`, so that a message written then can be an answer to it. */
  async wasShownBy(time: Date): Promise<boolean> {
    if (!this.wasSent || time < this.request.time) return false
    return Promise.race([this.#receipt.then(() => true), sleep(RECEIPT_GRACE_MS, false, { ref: false })])
  }
}
