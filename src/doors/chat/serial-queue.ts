/** Lets one task run at a time, in order of arrival. */
export class SerialQueue {
  readonly #waiting: (() => void)[] = []
  #isBusy = false

  async run<T>(task: () => Promise<T>): Promise<T> {
    await this.#enter('push')
    try {
      return await task()
    } finally {
      this.#leave()
    }
  }

  /** For the running task: lets others through while it waits, and then goes next. */
  async stepAside<T>(wait: () => Promise<T>): Promise<T> {
    this.#leave()
    try {
      return await wait()
    } finally {
      await this.#enter('unshift')
    }
  }

  async #enter(place: 'push' | 'unshift'): Promise<void> {
    if (this.#isBusy) await new Promise<void>((resolve) => this.#waiting[place](resolve))
    this.#isBusy = true
  }

  #leave(): void {
    const next = this.#waiting.shift()
    if (next) next()
    else this.#isBusy = false
  }
}
