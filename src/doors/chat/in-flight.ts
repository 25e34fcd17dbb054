import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { SECOND } from '../../core/time.ts'

/** The two add up to less than the ten seconds that Docker and service managers allow a process to stop in. */
const FINISHING_TIME = 7 * SECOND
const ABORTING_TIME = SECOND

/** The turns and commands in progress, so that stopping can wait for them. */
export class InFlight {
  readonly #controller = new AbortController()
  readonly #running = new Set<Promise<unknown>>()
  /** Aborts whatever is still running once `drain` has waited `FINISHING_TIME`. */
  readonly signal = this.#controller.signal

  constructor() {
    setMaxListeners(0, this.signal)
  }

  /** `task` must not reject. */
  track<T>(task: Promise<T>): Promise<T> {
    this.#running.add(task)
    return task.finally(() => this.#running.delete(task))
  }

  async drain(): Promise<void> {
    await this.#settle(FINISHING_TIME)
    this.#controller.abort()
    await this.#settle(ABORTING_TIME)
  }

  async #settle(patience: number): Promise<void> {
    const idle = async () => {
      while (this.#running.size > 0) await Promise.all(this.#running)
    }
    await Promise.race([idle(), sleep(patience, undefined, { ref: false })])
  }
}
