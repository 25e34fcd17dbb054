import { Failure } from '../../core/failure.ts'
import { SECOND } from '../../core/time.ts'
import type { BackendAccount } from '../backend.ts'
import type { Dialler } from '../transport/dialler.ts'
import { ChannelFailure, unknownOutcome } from '../transport/failures.ts'
import { openPoster, type Poster } from '../transport/poster.ts'
import { DEFAULT_TIMEOUT, slowTimeout } from '../transport/settings.ts'
import { asNumber, asText, type Fields } from '../values.ts'
import type { Api } from './apis.ts'
import { dataOf, isRefusal } from './replies.ts'
import { type Endpoint, endpointOf, type MilkyEntry } from './settings.ts'
import type { EventSession } from './socket.ts'

const NOT_YET = '还没有连上协议端'
const LOGGED_OUT = '协议端在运行，但 QQ 已掉线'
const LOGIN_CHECK_INTERVAL = 3 * SECOND
/** This check goes on to QQ, so it is rarer. */
const QQ_CHECK_INTERVAL = 30 * SECOND

export interface CallOptions {
  isWrite: boolean
  /** For a send or an upload, which gets a longer default timeout: how much it carries. */
  bytes?: number
}

/** The calls to one implementation, its event socket, and from the two whether the account is online. */
export class Link {
  readonly #entry: MilkyEntry
  readonly #endpoint: Endpoint
  readonly #account: BackendAccount
  readonly #onEvent: (event: Fields) => void
  #poster: Promise<Poster> | undefined
  #socket: Promise<Dialler<EventSession>> | undefined
  #isListening = false
  #unreachable: string | undefined = NOT_YET
  /** `isAnnounced` when an event said so. The implementation may then still answer from its caches. */
  #logout: { why: string; isAnnounced: boolean } | undefined
  #recheck: NodeJS.Timeout | undefined

  constructor(entry: MilkyEntry, account: BackendAccount, onEvent: (event: Fields) => void) {
    this.#entry = entry
    this.#endpoint = endpointOf(entry)
    this.#account = account
    this.#onEvent = onEvent
  }

  get hearsEvents(): boolean {
    return this.#isListening && !this.#unreachable && !this.#logout
  }

  /** Whether QQ is known to have thrown the account out. */
  get isLoggedOut(): boolean {
    return this.#logout !== undefined
  }

  /** Returns the reply's `data`. Nothing is ever sent twice. */
  async call(api: Api, params: object, { isWrite, bytes }: CallOptions): Promise<Fields> {
    const { base, token } = this.#endpoint
    const timeoutMs = this.#entry.timeout_ms ?? (bytes === undefined ? DEFAULT_TIMEOUT : slowTimeout(bytes))
    this.#poster ??= openPoster(base, token)
    try {
      const data = dataOf(await (await this.#poster).post(`api/${api}`, params, timeoutMs), {
        where: base,
        api,
        isWrite,
      })
      if (!this.#isListening) this.#unreachable = undefined
      if (isWrite || (api === 'get_login_info' && !this.#logout?.isAnnounced)) this.#logout = undefined
      return data
    } catch (error) {
      if (isRefusal(error, 'offline')) this.#logout ??= { why: LOGGED_OUT, isAnnounced: false }
      if (!this.#isListening) this.#unreachable = error instanceof ChannelFailure ? error.explanation : undefined
      const mayHaveActed = isWrite && error instanceof ChannelFailure && error.left
      throw mayHaveActed && ['connect', 'timeout'].includes(error.kind) ? unknownOutcome(api, error) : error
    } finally {
      // A call that is answered before the socket's first try is no outage.
      if (this.#unreachable !== NOT_YET) this.#report()
    }
  }

  /** Holds the event socket open until `close`. */
  async listen(): Promise<void> {
    this.#isListening = true
    ;(await this.#openSocket()).stayConnected()
  }

  /** Rejects with the cause unless events can arrive. */
  async testSocket(): Promise<void> {
    await (await (await this.#openSocket()).connect()).ping()
  }

  async close(): Promise<void> {
    this.#isListening = false
    clearTimeout(this.#recheck)
    ;(await this.#socket)?.close()
    ;(await this.#poster)?.close()
  }

  #openSocket(): Promise<Dialler<EventSession>> {
    this.#socket ??= import('./socket.ts').then(({ eventSocket }) =>
      eventSocket(this.#endpoint, this.#entry.timeout_ms ?? DEFAULT_TIMEOUT, {
        onEvent: (event) => this.#isListening && this.#hear(event),
        onReady: () => this.#isListening && this.#greet(),
        onLost: (reason) => this.#isListening && this.#lose(reason),
      }),
    )
    return this.#socket
  }

  /** The other side may have been restarted, and logged in again or as someone else. */
  #greet(): void {
    this.#unreachable = undefined
    if (this.#logout) this.#logout.isAnnounced = false
    this.#report()
    void this.#checkLogin()
  }

  #lose(reason: ChannelFailure): void {
    if (reason.left) this.#account.forget()
    this.#unreachable = reason.explanation
    this.#report()
  }

  #hear(event: Fields): void {
    if (event.event_type === 'bot_offline') {
      const reason = asText((event.data as Fields | undefined)?.reason).slice(0, 200)
      this.#logout = { why: reason ? `${LOGGED_OUT}（${reason}）` : LOGGED_OUT, isAnnounced: true }
      this.#report()
    } else if (this.#logout && event.event_type === 'message_receive') {
      this.#logout = undefined
      this.#report()
    }
    this.#onEvent(event)
  }

  /** No event says that the account is back, so we ask. */
  async #checkLogin(): Promise<void> {
    try {
      const { uin } = await this.call('get_login_info', {}, { isWrite: false })
      this.#account.knownSelfId = asNumber(uin) || this.#account.knownSelfId
      if (!this.#logout) return
      await this.call('get_user_profile', { user_id: asNumber(uin) }, { isWrite: false })
      this.#logout = undefined
      this.#report()
    } catch (error) {
      if (!(error instanceof Failure)) this.#account.log.warn(`没能核对登录状态：${error}`)
    }
  }

  #report(): void {
    this.#account.report(this.#unreachable ?? this.#logout?.why)
    if (!this.#logout || !this.#isListening || this.#recheck) return
    const check = () => {
      this.#recheck = undefined
      if (this.#logout) void this.#checkLogin()
    }
    this.#recheck = setTimeout(check, this.#logout.isAnnounced ? QQ_CHECK_INTERVAL : LOGIN_CHECK_INTERVAL).unref()
  }
}
