import { setTimeout as sleep } from 'node:timers/promises'
import type { QQAccount } from '../../../qq/account.ts'
import { type Chat, isSameChat } from '../../../qq/chat.ts'

/** An answer may overtake the receipt for its question, when the two travel on different sockets. */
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

/** A `void` question went unanswered: it expired, was replaced or was withdrawn. */
type Outcome = 'confirmed' | 'declined' | 'void'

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
  /** The person has been told that an answer did not count. Once is enough. */
  isExplained = false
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

  /** Whether an answer could be taken for one to this question. Every account in a group hears the same answer. */
  listensTo(account: QQAccount, userId: number, chat: Chat): boolean {
    const isAudible = chat.type === 'group' || account === this.account
    return isAudible && userId === this.userId && this.chats.some((one) => isSameChat(one, chat))
  }

  /** Only the person can move on from a question: by asking for something else once it has been put to them. */
  supersedes(earlier: Question): boolean {
    const { request } = this
    return request.isAddressed && request !== earlier.request && request.receivedAt >= earlier.sentAt
  }

  /** Whether it was in the chat by the time of a message that has just arrived. */
  async wasShownBy(time: Date): Promise<boolean> {
    if (!this.wasSent || time < this.request.time) return false
    return Promise.race([this.#receipt.then(() => true), sleep(RECEIPT_GRACE_MS, false, { ref: false })])
  }
}
