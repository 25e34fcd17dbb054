import { MINUTE, SECOND } from '../core/time.ts'

const STALE_AFTER = 10 * MINUTE
const SAME_LAG = 30 * SECOND
/** A backlog arrives all at once. Messages that stay equally late for this long show that our clock is ahead of QQ's. */
const SKEW_AFTER = MINUTE

/** Tells the messages that were held up, as while a laptop slept, from those that only look old by a wrong clock. */
export class Staleness {
  #streak: { lag: number; since: number } | undefined

  /** Ask once for each message, as it arrives. */
  isStale(time: Date, now: number, uptime = performance.now()): boolean {
    const lag = +time > 0 ? now - +time : 0
    if (!this.#streak || Math.abs(lag - this.#streak.lag) > SAME_LAG) this.#streak = { lag, since: uptime }
    return lag > STALE_AFTER && uptime - this.#streak.since < SKEW_AFTER
  }
}
