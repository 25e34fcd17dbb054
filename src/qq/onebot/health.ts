import { Emitter } from '../../core/emitter.ts'
import { SECOND } from '../../core/time.ts'
import { asFields, asNumber, type Fields } from '../values.ts'

const MISSED_HEARTBEATS = 2.5

/** Whether the account can act: the implementation is reachable and QQ is logged in. */
export class Health {
  /** Fires when the account goes online or offline, and when the reason for being offline changes. */
  readonly changed = new Emitter()
  readonly #onSilence: (why: string) => void
  #unreachable: string | undefined = '还没有连上协议端'
  #loggedOut = false
  #watchdog: NodeJS.Timeout | undefined

  constructor(onSilence: (why: string) => void) {
    this.#onSilence = onSilence
  }

  get online(): boolean {
    return this.problem === undefined
  }

  /** Why the account is offline. */
  get problem(): string | undefined {
    return this.#unreachable ?? (this.#loggedOut ? '协议端在运行，但 QQ 已掉线' : undefined)
  }

  reached(): void {
    this.#update(undefined, this.#loggedOut)
  }

  lost(why: string): void {
    clearTimeout(this.#watchdog)
    this.#update(why, this.#loggedOut)
  }

  observe(event: Fields): void {
    const { online } = asFields(event.status)
    const isActivity = event.post_type === 'message' || event.notice_type === 'bot_online'
    const loggedOut =
      online === false || event.notice_type === 'bot_offline' || (this.#loggedOut && !online && !isActivity)
    this.#update(undefined, loggedOut)

    const interval = asNumber(event.interval)
    if (event.meta_event_type !== 'heartbeat' || interval <= 0) return
    clearTimeout(this.#watchdog)
    this.#watchdog = setTimeout(
      () => {
        this.lost('协议端的心跳停了')
        this.#onSilence('心跳停了')
      },
      Math.max(interval * MISSED_HEARTBEATS, SECOND),
    ).unref()
  }

  #update(unreachable: string | undefined, loggedOut: boolean): void {
    const before = this.problem
    this.#unreachable = unreachable
    this.#loggedOut = loggedOut
    if (this.problem !== before) this.changed.emit()
  }
}
