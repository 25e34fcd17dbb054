import type { WebSocket } from 'ws'
import { SECOND } from '../../core/time.ts'
import { Dialler } from '../transport/dialler.ts'
import { type ChannelFailure, connectFailure, timeoutFailure } from '../transport/failures.ts'
import { type Fields, parseFields } from '../values.ts'
import { notMilky, tokenRefused } from './replies.ts'
import type { Endpoint } from './settings.ts'

/** LLBot accepts a socket with a wrong token, and then closes it with the first. Napuketto's own code is the second. */
const TOKEN_CLOSE_CODES = [1008, 4401]
const LONGEST_PING_INTERVAL = 30 * SECOND

export interface SocketObserver {
  onEvent(event: Fields): void
  /** The peer has answered a ping or sent an event, so it accepted the token. */
  onReady(): void
  onLost(reason: ChannelFailure): void
}

export function eventSocket({ base, token }: Endpoint, timeoutMs: number, observer: SocketObserver) {
  const url = `${base.replace('http', 'ws')}/event`
  const dialler: Dialler<EventSession> = new Dialler({
    url,
    token,
    timeoutMs,
    onLost: observer.onLost,
    explainStatus(status) {
      const observed = `WS 握手得到 HTTP ${status}`
      if (status === 401 || status === 403) return tokenRefused(url, observed, false)
      return (status >= 500 ? connectFailure : notMilky)(url, observed, false)
    },
    begin: (socket) =>
      new EventSession(socket, url, timeoutMs, {
        onEvent: observer.onEvent,
        onLost: (reason) => dialler.lost(reason),
        onReady() {
          dialler.proved()
          observer.onReady()
        },
      }),
  })
  return dialler
}

/** One open socket. Milky has no greeting and no heartbeat, so only a ping shows that it is alive. */
export class EventSession {
  readonly #socket: WebSocket
  readonly #where: string
  readonly #timeoutMs: number
  readonly #observer: SocketObserver
  readonly #pings = new Map<string, { resolve(): void; reject(reason: ChannelFailure): void }>()
  readonly #pinger: NodeJS.Timeout
  #lastPing = 0
  #framesReceived = 0
  #ended: ChannelFailure | undefined

  constructor(socket: WebSocket, where: string, timeoutMs: number, observer: SocketObserver) {
    this.#socket = socket
    this.#where = where
    this.#timeoutMs = timeoutMs
    this.#observer = observer
    socket.on('message', (frame) => {
      this.#heard()
      observer.onEvent(parseFields(frame.toString()))
    })
    socket.on('pong', (payload) => {
      this.#heard()
      this.#pings.get(payload.toString())?.resolve()
    })
    socket.on('error', (error) => this.#end(connectFailure(where, error, true)))
    socket.on('close', (code, reason) => {
      const observed = `WS 关闭码 ${code}${reason.length > 0 ? `，协议端原话：${reason}` : ''}`
      this.#end((TOKEN_CLOSE_CODES.includes(code) ? tokenRefused : connectFailure)(where, observed, true))
    })
    // A dead line ends the session, which is how the observer hears of it.
    const ping = () => this.ping().catch(() => {})
    this.#pinger = setInterval(ping, Math.min(timeoutMs, LONGEST_PING_INTERVAL)).unref()
    ping()
  }

  /** Resolves once the peer answers, and so after every event that it sent before. */
  async ping(): Promise<void> {
    if (this.#ended) throw this.#ended
    const payload = String(++this.#lastPing)
    const framesBefore = this.#framesReceived
    const judge = () => {
      if (this.#framesReceived > framesBefore) this.#pings.get(payload)?.resolve()
      else this.#end(timeoutFailure(this.#where, this.#timeoutMs, true))
    }
    // After a stall of our own, timers fire before the socket is read.
    const timer = setTimeout(() => setImmediate(judge), this.#timeoutMs)
    try {
      await new Promise<void>((resolve, reject) => {
        this.#pings.set(payload, { resolve, reject })
        this.#socket.ping(payload)
      })
    } finally {
      clearTimeout(timer)
      this.#pings.delete(payload)
    }
  }

  close(): void {
    this.#end(connectFailure(this.#where, '连接已关闭', true))
  }

  #heard(): void {
    if (this.#framesReceived++ === 0 && !this.#ended) this.#observer.onReady()
  }

  #end(reason: ChannelFailure): void {
    if (this.#ended) return
    this.#ended = reason
    clearInterval(this.#pinger)
    this.#socket.terminate()
    for (const { reject } of this.#pings.values()) reject(reason)
    this.#observer.onLost(reason)
  }
}
