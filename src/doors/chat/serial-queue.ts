/** With more than this waiting, an urgent task goes before the others. */
const CROWD = 3

/** Lets one task run at a time, or as many as `width` says, in order of arrival. */
export class SerialQueue {
  readonly #width: () => number
  readonly #waiting: { start(): void; isUrgent: boolean }[] = []
  #running = 0

  constructor(width = () => 1) {
    this.#width = width
  }

  async run<T>(task: () => Promise<T>, isUrgent = false): Promise<T> {
    await this.#enter('push', isUrgent)
    try {
      return await task()
    } finally {
      this.#leave()
    }
  }

  /** For a running task: lets others through while it waits, and then goes next. */
  async stepAside<T>(wait: () => Promise<T>): Promise<T> {
    this.#leave()
    try {
      return await wait()
    } finally {
      await this.#enter('unshift', true)
    }
  }

  async #enter(place: 'push' | 'unshift', isUrgent: boolean): Promise<void> {
    if (this.#running < this.#width()) this.#running++
    else await new Promise<void>((start) => this.#waiting[place]({ start, isUrgent }))
  }

  #leave(): void {
    const urgent = this.#waiting.length > CROWD ? this.#waiting.findIndex(({ isUrgent }) => isUrgent) : 0
    const [next] = this.#waiting.splice(Math.max(urgent, 0), 1)
    if (next) next.start()
    else this.#running--
  }
}
