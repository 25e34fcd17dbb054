import { createHmac } from 'node:crypto'
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http'
import type { Duplex } from 'node:stream'
import { buffer } from 'node:stream/consumers'
import { WebSocketServer } from 'ws'
import { closeServer, isSameSecret, listen, splitAddress } from '../../../core/server.ts'
import { ChannelFailure, MAX_REPLY_BYTES } from '../../transport/failures.ts'
import { type Fields, parseFields } from '../../values.ts'
import type { Channel } from './channel.ts'
import { type SocketObserver, SocketSession } from './socket.ts'

const MAX_EVENT_BYTES = 8 * 1024 * 1024

interface Peer {
  session: SocketSession
  selfId: string | undefined
  takesCalls: boolean
}

/** Accepts reverse WebSocket connections and signed HTTP POST events for one account. */
export class Listener implements Channel {
  readonly #address: string
  readonly #token: string
  readonly #observer: SocketObserver
  readonly #onRefused: (why: string) => void
  readonly #server = createServer((request, response) => void this.#receivePost(request, response))
  readonly #sockets = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: MAX_REPLY_BYTES })
  #peers: Peer[] = []
  /** Since the last peer was let in. */
  #lastRefusal: string | undefined

  constructor(address: string, token: string, observer: SocketObserver, onRefused: (why: string) => void) {
    this.#address = address
    this.#token = token
    this.#observer = observer
    this.#onRefused = onRefused
    this.#server.on('upgrade', (request, stream, head) => this.#upgrade(request, stream, head))
  }

  async start(): Promise<void> {
    await listen(this.#server, ...splitAddress(this.#address), 'onebot 的 listen')
  }

  request(action: string, params: object, timeoutMs: number): Promise<Fields> {
    const peer = this.#peers.findLast(({ takesCalls }) => takesCalls)
    if (peer) return peer.session.request(action, params, timeoutMs)
    const hint = this.#server.listening
      ? `在协议端添加反向 WebSocket，地址填 ws://${this.#address}，令牌与 access_token 一致`
      : '反向连接要由 baibao start 接收，先启动它'
    const why = this.#lastRefusal ?? `协议端还没有连到 ${this.#address}`
    return Promise.reject(new ChannelFailure('connect', why, hint, false))
  }

  drop(why?: string): void {
    for (const { session } of this.#peers) session.close(why)
  }

  close(): Promise<void> {
    this.drop()
    return closeServer(this.#server)
  }

  #upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    stream.on('error', () => stream.destroy())
    const selfId = request.headers['x-self-id']?.toString()
    const refusal = this.#screen(request) ?? this.#checkToken(request) ?? this.#checkAccount(selfId)
    if (refusal) {
      stream.end(`HTTP/1.1 ${refusal} ${STATUS_CODES[refusal]}\r\nconnection: close\r\ncontent-length: 0\r\n\r\n`)
      return
    }
    this.#sockets.handleUpgrade(request, stream, head, (socket) => {
      const session = new SocketSession(socket, stream, `反向 WS ${this.#address}`, {
        onEvent: (event) => this.#observer.onEvent(event),
        onReady: () => {},
        onClosed: (reason) => {
          this.#peers = this.#peers.filter((peer) => peer.session !== session)
          if (this.#peers.length === 0) this.#observer.onClosed(reason)
        },
      })
      this.#lastRefusal = undefined
      this.#peers.push({ session, selfId, takesCalls: request.headers['x-client-role'] !== 'Event' })
      this.#observer.onReady()
    })
  }

  async #receivePost(request: IncomingMessage, response: ServerResponse): Promise<void> {
    // An implementation runs any JSON in the reply as an operation, so there is never a body.
    const answer = (status: number) =>
      void response.writeHead(status, status === 204 ? {} : { connection: 'close' }).end()
    const signature = request.headers['x-signature']?.toString()
    const refusal = this.#screen(request) ?? (signature ? undefined : this.#checkToken(request))
    if (refusal) return answer(refusal)
    if (request.method !== 'POST') return answer(405)

    const body = await buffer(capped(request)).catch(() => undefined)
    if (!body) return answer(413)
    if (signature && !isSameSecret(signature, `sha1=${createHmac('sha1', this.#token).update(body).digest('hex')}`)) {
      return answer(this.#refuse(403, '事件的签名不对'))
    }
    const event = parseFields(body.toString())
    if (!event.post_type) return answer(400)
    this.#observer.onEvent(event)
    answer(204)
  }

  /** A web page can reach loopback too, and browsers always say which page. */
  #screen(request: IncomingMessage): number | undefined {
    return request.headers.origin === undefined ? undefined : this.#refuse(403, '请求来自浏览器')
  }

  #checkToken({ headers, url = '' }: IncomingMessage): number | undefined {
    const given =
      headers.authorization?.replace(/^(Bearer|Token)( +|$)/i, '') ??
      new URLSearchParams(url.split('?')[1]).get('access_token')
    if (!given) return this.#refuse(401, '没有带令牌')
    return isSameSecret(given, this.#token) ? undefined : this.#refuse(403, '令牌不对')
  }

  #checkAccount(selfId: string | undefined): number | undefined {
    const isTaken = this.#peers.some((peer) => peer.selfId && selfId && peer.selfId !== selfId)
    return isTaken ? this.#refuse(409, '已有另一个账号连在这里，每个账号要用自己的 listen') : undefined
  }

  #refuse(status: number, why: string): number {
    this.#lastRefusal = `拒绝了一个到 ${this.#address} 的连接：${why}`
    this.#onRefused(this.#lastRefusal)
    return status
  }
}

async function* capped(request: IncomingMessage): AsyncGenerator<Buffer> {
  let size = 0
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length
    if (size > MAX_EVENT_BYTES) throw new RangeError('event too large')
    yield chunk
  }
}
