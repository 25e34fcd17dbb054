import type { Duplex } from 'node:stream'
import WebSocket from 'ws'
import { SECOND } from '../../../core/time.ts'
import type { Fields } from '../../values.ts'
import { TOKEN_HINT } from '../refusal.ts'
import {
  addressFailure,
  type Channel,
  ChannelFailure,
  connectFailure,
  displayUrl,
  MAX_REPLY_BYTES,
  timeoutFailure,
} from './channel.ts'
import { type SocketObserver, SocketSession } from './socket.ts'

const FIRST_RETRY = 250
const LONGEST_RETRY = 15 * SECOND

/** Forward WebSocket: dials on first use, and after `stayConnected` redials whenever the line drops. */
export class ForwardSocket implements Channel {
  readonly #url: string
  readonly #where: string
  readonly #token: string | undefined
  readonly #dialTimeoutMs: number
  readonly #observer: SocketObserver
  #socket: WebSocket | undefined
  #session: SocketSession | undefined
  #dialling: Promise<SocketSession> | undefined
  #persistent = false
  #retryDelay = FIRST_RETRY
  #retryTimer: NodeJS.Timeout | undefined

  constructor(url: string, token: string | undefined, dialTimeoutMs: number, observer: SocketObserver) {
    this.#url = url
    this.#where = displayUrl(url)
    this.#token = token
    this.#dialTimeoutMs = dialTimeoutMs
    this.#observer = observer
  }

  request(action: string, params: object, timeoutMs: number): Promise<Fields> {
    return (
      this.#session?.request(action, params, timeoutMs) ??
      this.#connect().then((session) => session.request(action, params, timeoutMs))
    )
  }

  stayConnected(): void {
    this.#persistent = true
    // The observer hears of a failure, and the next attempt is already scheduled.
    this.#connect().catch(() => {})
  }

  drop(why: string): void {
    this.#session?.close(why)
  }

  close(): void {
    this.#persistent = false
    clearTimeout(this.#retryTimer)
    this.#session?.close()
    this.#socket?.terminate()
  }

  #connect(): Promise<SocketSession> {
    this.#dialling ??= this.#dial().catch((failure: ChannelFailure) => {
      this.#lost(failure)
      throw failure
    })
    return this.#dialling
  }

  #dial(): Promise<SocketSession> {
    return new Promise((resolve, reject) => {
      const socket = new WebSocket(this.#url.replace(/#.*/, ''), {
        headers: this.#token ? { authorization: `Bearer ${this.#token}` } : {},
        maxPayload: MAX_REPLY_BYTES,
        perMessageDeflate: false,
      })
      this.#socket = socket
      const fail = (failure: ChannelFailure) => {
        clearTimeout(timer)
        reject(failure)
        socket.terminate()
      }
      const timer = setTimeout(() => fail(timeoutFailure(this.#where, this.#dialTimeoutMs, false)), this.#dialTimeoutMs)
      let stream: Duplex
      socket.on('error', (error) => fail(connectFailure(this.#where, error, false)))
      socket.on('unexpected-response', (_request, { statusCode }) => fail(this.#handshakeFailure(statusCode ?? 0)))
      socket.on('upgrade', (response) => {
        stream = response.socket.setKeepAlive(true, 30 * SECOND)
      })
      socket.on('open', () => {
        clearTimeout(timer)
        this.#session = new SocketSession(socket, stream, this.#where, {
          onEvent: (event) => this.#observer.onEvent(event),
          onClosed: (reason) => this.#lost(reason),
          onReady: () => {
            this.#retryDelay = FIRST_RETRY
            this.#observer.onReady()
          },
        })
        resolve(this.#session)
      })
    })
  }

  #handshakeFailure(status: number): ChannelFailure {
    const observed = `WS 握手得到 HTTP ${status}`
    if (status === 401 || status === 403) {
      return new ChannelFailure('auth', `${this.#where} 不认这个令牌（${observed}）`, TOKEN_HINT, false)
    }
    return status >= 500 ? connectFailure(this.#where, observed, false) : addressFailure(this.#where, observed, false)
  }

  #lost(reason: ChannelFailure): void {
    this.#session = undefined
    this.#dialling = undefined
    this.#observer.onClosed(reason)
    if (!this.#persistent) return
    clearTimeout(this.#retryTimer)
    this.#retryTimer = setTimeout(() => this.stayConnected(), this.#retryDelay)
    this.#retryDelay = Math.min(this.#retryDelay * 2, LONGEST_RETRY)
  }
}
