import { setTimeout as sleep } from 'node:timers/promises'
import QuickLRU from 'quick-lru'

/** So many actions in a row go at once. More than that is bulk. */
const UNPACED_ACTIONS = 5
const KEPT_PEOPLE = 1000

/** Spaces out moderation in bulk, which QQ takes for abuse. Each asker is paced alone, so nobody waits behind a batch. */
export class BulkPace {
  readonly #interval: () => number
  /** When each asker's actions so far would be over, had every one of them been paced. */
  readonly #busyUntil = new QuickLRU<number | undefined, number>({ maxSize: KEPT_PEOPLE })

  constructor(interval: () => number) {
    this.#interval = interval
  }

  async turnOf(askedBy: number | undefined): Promise<void> {
    const wait = this.reserve(askedBy)
    if (wait > 0) await sleep(wait)
  }

  /** Books one action, and returns how many milliseconds it must wait. */
  reserve(askedBy: number | undefined): number {
    const interval = this.#interval()
    const now = performance.now()
    const busyUntil = Math.max(this.#busyUntil.get(askedBy) ?? 0, now) + interval
    this.#busyUntil.set(askedBy, busyUntil)
    return Math.max(0, Math.round(busyUntil - now - UNPACED_ACTIONS * interval))
  }
}
