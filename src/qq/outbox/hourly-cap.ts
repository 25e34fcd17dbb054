import { Failure } from '../../core/failure.ts'
import type { Disposer } from '../../core/scope.ts'
import { HOUR } from '../../core/time.ts'
import type { Chat } from '../chat.ts'
import { type Origin, PURPOSES } from './origin.ts'

/** Of a group's hourly messages, so that nobody can silence the bot for everyone else. */
const ONE_PERSONS_SHARE = 0.75

/** Counts what an account has sent, or is about to send, to each group in the past hour, and at whose request. */
export class HourlyCap {
  readonly #limitOf: (groupId: number) => number
  readonly #counted = new Map<number, Set<{ time: number; askedBy: number | undefined }>>()

  constructor(limitOf: (groupId: number) => number) {
    this.#limitOf = limitOf
  }

  /** Counts one message, and returns the way to take that back. */
  count(chat: Chat, askedBy: number | undefined): Disposer {
    if (chat.type !== 'group') return () => {}
    const message = { time: Date.now(), askedBy }
    const recent = this.#recent(chat.id).add(message)
    return () => recent.delete(message)
  }

  /** The part of its hourly messages that a chat has had. */
  usage(chat: Chat): number {
    return chat.type === 'group' ? this.#recent(chat.id).size / this.#limitOf(chat.id) : 0
  }

  refusal(chat: Chat, { purpose = 'call', askedBy, isOwners, isManagers }: Origin): Failure | undefined {
    const { cap } = PURPOSES[purpose]
    if (chat.type !== 'group' || isOwners || cap === 'none') return undefined
    const own = askedBy === undefined ? [] : [...this.#recent(chat.id)].filter((each) => each.askedBy === askedBy)
    const isSpent =
      own.length >= this.#limitOf(chat.id) * ONE_PERSONS_SHARE ||
      (cap === 'group' && !isManagers && this.usage(chat) >= 1)
    return isSpent
      ? new Failure('limit', '这一小时在本群说得够多了（hourly_messages）', { hint: '结束本轮' })
      : undefined
  }

  #recent(groupId: number) {
    const recent = this.#counted.get(groupId) ?? new Set()
    this.#counted.set(groupId, recent)
    const now = Date.now()
    for (const message of recent) {
      // One that was counted while the clock ran ahead would otherwise keep all later ones for good.
      if (Math.abs(now - message.time) < HOUR) break
      recent.delete(message)
    }
    return recent
  }
}
