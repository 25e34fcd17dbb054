import { MINUTE } from '../../../core/time.ts'

/** The shortest and longest interval between attempts to join in, in minutes. */
const PRESETS = { active: [10, 40], moderate: [30, 120], quiet: [90, 360] } as const

/** Paces one group's unasked remarks. Each one that nobody takes up doubles the wait for the next. */
export class AmbientPacer {
  #lastTurn = 0
  #ignored = 0

  /** Whether it is time for another attempt. If so, the attempt is counted. */
  take(preset: keyof typeof PRESETS, now = Date.now()): boolean {
    const [shortest, longest] = PRESETS[preset]
    const interval = Math.min(shortest * 2 ** Math.max(0, this.#ignored - 1), longest) * MINUTE
    if (Math.abs(now - this.#lastTurn) < interval) return false
    this.#lastTurn = now
    this.#ignored++
    return true
  }

  engaged(now = Date.now()): void {
    this.#lastTurn = now
    this.#ignored = 0
  }
}
