import { setTimeout as sleep } from 'node:timers/promises'
import QuickLRU from 'quick-lru'
import type { Origin } from './origin.ts'

/** So many actions in a row go at once. More than that is bulk. */
const UNPACED_ACTIONS = 5
const KEPT_PEOPLE = 1000

/** Spaces out moderation in bulk, which QQ takes for abuse. Each asker is paced alone, so nobody waits behind a batch. */
export class BulkPace {
  readonly #interval: () => number
  /** When each asker's actions so far would be over, had every one of them been paced. */
  readonly #busyUntil = new QuickLRU<number | string, number>({ maxSize: KEPT_PEOPLE })

  constructor(interval: () => number) {
    this.#interval = interval
  }

  async turnOf(origin: Origin): Promise<void> {
    const wait = this.reserve(origin)
    if (wait > 0) await sleep(wait)
  }

  /** Books one action, and returns how many milliseconds it must wait. */
  reserve({ askedBy, client = '' }: Origin): number {
    const asker = askedBy ?? client
    const interval = this.#interval()
    const now = performance.now()
    const busyUntil = Math.max(this.#busyUntil.get(asker) ?? 0, now) + interval
    this.#busyUntil.set(asker, busyUntil)
    return Math.max(0, Math.round(busyUntil - now - UNPACED_ACTIONS * interval))
  }
}
