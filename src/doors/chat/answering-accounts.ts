import { sharedService } from '../../core/scope.ts'
import { SECOND } from '../../core/time.ts'
import type { QQAccount } from '../../qq/account.ts'
import type { MessageEvent } from '../../qq/events.ts'

/** Messages and time that a holder may go without hearing the group, while another account does. */
const MISSED_MESSAGES = 3
const MISSED_TIME = 30 * SECOND

interface Holder {
  account: QQAccount
  receivedAt: number
  missed: number
}

/** Which of the process's accounts answers in each group: the one last addressed, else the first to hear the group. */
export class AnsweringAccounts {
  readonly accounts = new Set<QQAccount>()
  readonly #holders = new Map<number, Holder>()

  accountOf(userId: number): QQAccount | undefined {
    for (const account of this.accounts) if (account.knownSelfId === userId) return account
    return undefined
  }

  /** Whether the account that heard the message is the one to deal with it. `addressees` are in the message's order. */
  shouldAnswer(account: QQAccount, { chat }: MessageEvent, addressees: number[], now = Date.now()): boolean {
    if (this.accounts.size < 2 || chat.type !== 'group') return true
    const addressed = addressees.map((userId) => this.accountOf(userId)).find((one) => one?.online)
    const holder = this.#holders.get(chat.id)
    if (!addressed && holder && holder.account !== account && this.#isPresent(holder, now)) {
      holder.missed++
      return false
    }
    this.#holders.set(chat.id, { account: addressed ?? account, receivedAt: now, missed: 0 })
    return (addressed ?? account) === account
  }

  leave(account: QQAccount, groupId: number): void {
    if (this.#holders.get(groupId)?.account === account) this.#holders.delete(groupId)
  }

  #isPresent({ account, receivedAt, missed }: Holder, now: number): boolean {
    const isDeaf = missed >= MISSED_MESSAGES && now - receivedAt > MISSED_TIME
    return this.accounts.has(account) && account.online && !isDeaf
  }
}

export const answeringAccounts = sharedService('answering accounts', () => new AnsweringAccounts())
