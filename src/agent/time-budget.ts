import { Failure } from '../core/failure.ts'

/** A time limit whose clock stops while a run waits for a person. */
export class TimeBudget {
  readonly #controller = new AbortController()
  readonly signal = this.#controller.signal
  #remaining: number
  #startedAt = 0
  #pauses = 0
  #timer: NodeJS.Timeout | undefined

  constructor(milliseconds: number) {
    this.#remaining = milliseconds
    this.#start()
  }

  async excluding<T>(wait: () => Promise<T>): Promise<T> {
    if (this.#pauses++ === 0) {
      clearTimeout(this.#timer)
      this.#remaining -= performance.now() - this.#startedAt
    }
    try {
      return await wait()
    } finally {
      if (--this.#pauses === 0 && !this.signal.aborted) this.#start()
    }
  }

  /** Aborts whatever is still running. Call it when the run is over, too. */
  end(): void {
    clearTimeout(this.#timer)
    if (!this.signal.aborted) this.#controller.abort(new Failure('timeout', '本轮已经结束'))
  }

  #start(): void {
    this.#startedAt = performance.now()
    this.#timer = setTimeout(() => this.end(), Math.max(0, this.#remaining))
  }
}
