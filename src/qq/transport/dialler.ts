import type { Duplex } from 'node:stream'
import WebSocket from 'ws'
import { SECOND } from '../../core/time.ts'
import { type ChannelFailure, connectFailure, displayUrl, MAX_REPLY_BYTES, timeoutFailure } from './failures.ts'

const FIRST_RETRY = 250
const LONGEST_RETRY = 15 * SECOND

export interface Line<Session> {
  url: string
  token: string | undefined
  timeoutMs: number
  /** Why the handshake got that HTTP status. */
  explainStatus(status: number): ChannelFailure
  /** Takes over an open socket. The session calls `lost` when it ends. */
  begin(socket: WebSocket, stream: Duplex): Session
  onLost(reason: ChannelFailure): void
}

/** A WebSocket that dials on first use, and after `stayConnected` redials whenever the line drops. */
export class Dialler<Session extends { close(): void }> {
  session: Session | undefined
  readonly #line: Line<Session>
  #socket: WebSocket | undefined
  #dialling: Promise<Session> | undefined
  #persistent = false
  #retryDelay = FIRST_RETRY
  #retryTimer: NodeJS.Timeout | undefined

  constructor(line: Line<Session>) {
    this.#line = line
  }

  connect(): Promise<Session> {
    this.#dialling ??= this.#dial().catch((failure: ChannelFailure) => {
      this.lost(failure)
      throw failure
    })
    return this.#dialling
  }

  stayConnected(): void {
    this.#persistent = true
    // `onLost` hears of a failure, and the next attempt is already scheduled.
    this.connect().catch(() => {})
  }

  /** The peer has spoken, so the next outage starts with a short wait. An open socket alone proves nothing. */
  proved(): void {
    this.#retryDelay = FIRST_RETRY
  }

  lost(reason: ChannelFailure): void {
    this.session = undefined
    this.#dialling = undefined
    this.#line.onLost(reason)
    if (!this.#persistent) return
    clearTimeout(this.#retryTimer)
    this.#retryTimer = setTimeout(() => this.stayConnected(), this.#retryDelay)
    this.#retryDelay = Math.min(this.#retryDelay * 2, LONGEST_RETRY)
  }

  close(): void {
    this.#persistent = false
    clearTimeout(this.#retryTimer)
    this.session?.close()
    this.#socket?.terminate()
  }

  #dial(): Promise<Session> {
    const { url, token, timeoutMs, explainStatus, begin } = this.#line
    const where = displayUrl(url)
    return new Promise((resolve, reject) => {
      const socket = new WebSocket(url.replace(/#.*/, ''), {
        headers: token ? { authorization: `Bearer ${token}` } : {},
        maxPayload: MAX_REPLY_BYTES,
        perMessageDeflate: false,
      })
      this.#socket = socket
      const fail = (failure: ChannelFailure) => {
        clearTimeout(timer)
        reject(failure)
        socket.terminate()
      }
      const timer = setTimeout(() => fail(timeoutFailure(where, timeoutMs, false)), timeoutMs)
      let stream: Duplex
      socket.on('error', (error) => fail(connectFailure(where, error, false)))
      socket.on('unexpected-response', (_request, { statusCode }) => fail(explainStatus(statusCode ?? 0)))
      socket.on('upgrade', (response) => {
        stream = response.socket.setKeepAlive(true, 30 * SECOND)
      })
      socket.on('open', () => {
        clearTimeout(timer)
        this.session = begin(socket, stream)
        resolve(this.session)
      })
    })
  }
}
