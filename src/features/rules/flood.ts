import QuickLRU from 'quick-lru'
import { SECOND } from '../../core/time.ts'
import type { Terms } from './rule.ts'

const PEOPLE_REMEMBERED = 500

/** Counts each person's messages against one rule's `flood`. */
export class FloodMeter {
  readonly #times = new QuickLRU<number, number[]>({ maxSize: PEOPLE_REMEMBERED })
  readonly #limit: NonNullable<Terms['flood']>

  constructor(limit: NonNullable<Terms['flood']>) {
    this.#limit = limit
  }

  /** Whether this message completes a flood. The count then starts again, so one flood is one match. */
  overflows(userId: number, time: number): boolean {
    const { count, seconds } = this.#limit
    const recent = [...(this.#times.get(userId) ?? []), time].filter((each) => Math.abs(time - each) < seconds * SECOND)
    this.#times.set(userId, recent.length < count ? recent : [])
    return recent.length >= count
  }
}
