import { sharedService } from '../../core/scope.ts'
import { SECOND } from '../../core/time.ts'
import type { QQAccount } from '../../qq/account.ts'
import type { MessageEvent } from '../../qq/events.ts'

/**
 * A group's answering account is replaced once it has missed this many messages, over this long, that another
 * received.
 */
const MISSED_MESSAGES = 3
const MISSED_TIME = 30 * SECOND

interface Answerer {
  account: QQAccount
  receivedAt: number
  missed: number
}

/** Which of the process's accounts answers in each group: the one last addressed, else the first to hear the group. */
export class AnsweringAccounts {
  readonly accounts = new Set<QQAccount>()
  readonly #answerers = new Map<number, Answerer>()

  accountOf(userId: number): QQAccount | undefined {
    for (const account of this.accounts) if (account.knownSelfId === userId) return account
    return undefined
  }

  /** Whether the account that received the message should deal with it. Of several `addressees`, the first wins. */
  shouldAnswer(account: QQAccount, { chat }: MessageEvent, addressees: number[], now = Date.now()): boolean {
    if (this.accounts.size < 2 || chat.type !== 'group') return true
    const addressed = addressees.map((userId) => this.accountOf(userId)).find((one) => one?.online)
    const answerer = this.#answerers.get(chat.id)
    if (!addressed && answerer && answerer.account !== account && this.#isPresent(answerer, now)) {
      answerer.missed++
      return false
    }
    this.#answerers.set(chat.id, { account: addressed ?? account, receivedAt: now, missed: 0 })
    return (addressed ?? account) === account
  }

  leave(account: QQAccount, groupId: number): void {
    if (this.#answerers.get(groupId)?.account === account) this.#answerers.delete(groupId)
  }

  #isPresent({ account, receivedAt, missed }: Answerer, now: number): boolean {
    const isMissingMessages = missed >= MISSED_MESSAGES && now - receivedAt > MISSED_TIME
    return this.accounts.has(account) && account.online && !isMissingMessages
  }
}

export const answeringAccounts = sharedService('answering accounts', () => new AnsweringAccounts())
