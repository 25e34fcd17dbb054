import type { Duplex } from 'node:stream'
import type { WebSocket } from 'ws'
import { SECOND } from '../../../core/time.ts'
import { ChannelFailure, connectFailure, timeoutFailure } from '../../transport/failures.ts'
import { type Fields, parseFields } from '../../values.ts'
import { TOKEN_HINT, wordingOf } from '../refusal.ts'

export interface SocketObserver {
  onEvent(event: Fields): void
  /** The peer has spoken. An open socket alone does not prove that the token was accepted. */
  onReady(): void
  onClosed(reason: ChannelFailure): void
}

interface Pending {
  action: string
  resolve(envelope: Fields): void
  reject(failure: ChannelFailure): void
  timer: NodeJS.Timeout
}

/** A policy violation, and Napuketto's own. */
const TOKEN_CLOSE_CODES = [1008, 4401]
const GREETING_WAIT_MS = 250

/** Calls and events over one open WebSocket, whichever side dialled. */
export class SocketSession {
  readonly #socket: WebSocket
  readonly #stream: Duplex
  readonly #where: string
  readonly #observer: SocketObserver
  readonly #pending = new Map<string, Pending>()
  #lastEcho = 0
  #framesReceived = 0
  #ended: ChannelFailure | undefined

  constructor(socket: WebSocket, stream: Duplex, where: string, observer: SocketObserver) {
    this.#socket = socket
    this.#stream = stream
    this.#where = where
    this.#observer = observer
    socket.on('message', (data) => this.#receive(parseFields(data.toString())))
    socket.on('error', (error) => this.#end(connectFailure(where, error, true)))
    socket.on('close', (code, reason) => {
      const observed = `WS 关闭码 ${code}${reason.length > 0 ? `，协议端原话：${reason}` : ''}`
      this.#end(TOKEN_CLOSE_CODES.includes(code) ? this.#tokenRefused(observed) : connectFailure(where, observed, true))
    })
    // Napuketto sends no greeting, so it is asked for a sign of life.
    setTimeout(() => {
      if (this.#framesReceived + this.#pending.size === 0) this.request('get_status', {}, 10 * SECOND).catch(() => {})
    }, GREETING_WAIT_MS).unref()
  }

  request(action: string, params: object, timeoutMs: number): Promise<Fields> {
    if (this.#ended) {
      return Promise.reject(
        this.#ended.kind === 'auth' ? this.#ended : connectFailure(this.#where, '连接已关闭', false),
      )
    }
    return new Promise((resolve, reject) => {
      const echo = String(++this.#lastEcho)
      const framesBefore = this.#framesReceived
      const timer = setTimeout(() => {
        this.#pending.delete(echo)
        reject(timeoutFailure(this.#where, timeoutMs, true))
        if (this.#framesReceived === framesBefore) this.#closeIfDead(timeoutMs)
      }, timeoutMs)
      this.#pending.set(echo, { action, resolve, reject, timer })
      // Calls made in the same tick leave in one system call.
      if (!this.#stream.writableCorked) {
        this.#stream.cork()
        process.nextTick(() => this.#stream.uncork())
      }
      this.#socket.send(JSON.stringify({ action, params, echo }))
    })
  }

  close(why = '连接已关闭'): void {
    this.#end(connectFailure(this.#where, why, true))
  }

  #receive(frame: Fields): void {
    const echo = String(frame.echo ?? this.#echoOfUnknownAction(frame))
    const pending = this.#pending.get(echo)
    if (!pending && (frame.retcode === 1403 || frame.retcode === 1401) && !frame.echo) {
      this.#end(this.#tokenRefused(`retcode=${frame.retcode}，协议端原话：${wordingOf(frame)}`))
      return
    }
    if (this.#framesReceived++ === 0) this.#observer.onReady()
    if (pending) {
      this.#pending.delete(echo)
      clearTimeout(pending.timer)
      pending.resolve(frame)
    } else if (frame.post_type) this.#observer.onEvent(frame)
  }

  /** Before 0.16.1, Napuketto leaves the echo out of this refusal, and names the action. */
  #echoOfUnknownAction(frame: Fields): string | undefined {
    if (frame.retcode !== 404) return undefined
    return [...this.#pending].find(([, { action }]) => wordingOf(frame).endsWith(` ${action}`))?.[0]
  }

  /** A connection that died without closing would otherwise time out every later call. */
  #closeIfDead(timeoutMs: number): void {
    const timer = setTimeout(() => this.close('对方不再响应'), timeoutMs).unref()
    this.#socket.once('pong', () => clearTimeout(timer))
    this.#socket.ping()
  }

  #tokenRefused(observed: string): ChannelFailure {
    return new ChannelFailure('auth', `${this.#where} 不认这个令牌（${observed}）`, TOKEN_HINT, true)
  }

  #end(reason: ChannelFailure): void {
    if (this.#ended) return
    this.#ended = reason
    this.#socket.terminate()
    for (const { reject, timer } of this.#pending.values()) {
      clearTimeout(timer)
      reject(reason)
    }
    this.#pending.clear()
    this.#observer.onClosed(reason)
  }
}
