import type { Qq } from './qq.ts'

export class Heartbeat {
  readonly #qq: Qq
  readonly #interval: number
  #timer: NodeJS.Timeout | undefined

  /** An interval of 0 means no heartbeats. */
  constructor(qq: Qq, interval: number) {
    this.#qq = qq
    this.#interval = interval
    if (interval > 0) this.#timer = setInterval(() => qq.onEvent.emit(this.#beat()), interval).unref()
  }

  /** A beat for this moment, unless they have stopped. */
  get event(): object | undefined {
    return this.#timer && this.#beat()
  }

  stop(): void {
    clearInterval(this.#timer)
    this.#timer = undefined
  }

  #beat(): object {
    const qq = this.#qq
    return qq.event('meta_event', { meta_event_type: 'heartbeat', status: qq.status, interval: this.#interval })
  }
}
