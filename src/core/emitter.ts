import { type Logger, stderrLogger } from './log.ts'
import type { Disposer } from './scope.ts'

/** One typed event. Subscribing returns its own undo. A listener that throws or rejects is logged, and stops no other. */
export class Emitter<T = void> {
  readonly #listeners = new Set<(value: T) => unknown>()
  readonly #log: Logger | undefined

  constructor(log?: Logger) {
    this.#log = log
  }

  on(listener: (value: T) => unknown): Disposer {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  emit(value: T): void {
    for (const listener of this.#listeners) {
      try {
        const outcome = listener(value)
        if (outcome instanceof Promise) outcome.catch((error) => this.#report(error))
      } catch (error) {
        this.#report(error)
      }
    }
  }

  #report(error: unknown): void {
    ;(this.#log ?? stderrLogger()).error('处理事件时出错', error)
  }
}
