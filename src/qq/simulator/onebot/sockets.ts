import { once } from 'node:events'
import { createServer, type IncomingMessage, type Server, STATUS_CODES } from 'node:http'
import type { Duplex } from 'node:stream'
import { WebSocket, WebSocketServer } from 'ws'
import { isRecord } from '../../../core/json-schema.ts'
import type { Disposer } from '../../../core/scope.ts'
import { SECOND } from '../../../core/time.ts'
import { MEBIBYTE } from '../bounded.ts'
import { targetOf } from '../serving.ts'
import { bareStatus, checkAccess } from './access.ts'
import type { Dispatcher } from './dispatcher.ts'
import { envelope } from './envelopes.ts'
import type { Heartbeat } from './heartbeat.ts'
import type { Qq } from './qq.ts'
import { Refusal } from './refusal.ts'

interface Duties {
  events: boolean
  actions: boolean
}

const UNIVERSAL: Duties = { events: true, actions: true }
/** A peer that lets this much pile up has stopped reading. */
const LARGEST_BACKLOG = 64 * MEBIBYTE
const GOODBYE_MS = SECOND / 2

/** Every WebSocket, whichever side dialled. */
export class Sockets {
  readonly #qq: Qq
  readonly #dispatcher: Dispatcher
  readonly #heartbeat: Heartbeat
  readonly #open = new Map<WebSocket, Duties>()
  readonly #maxPayload: number

  constructor(qq: Qq, dispatcher: Dispatcher, heartbeat: Heartbeat) {
    this.#qq = qq
    this.#dispatcher = dispatcher
    this.#heartbeat = heartbeat
    this.#maxPayload = qq.pick({ default: 100, napcat: 50 }) * MEBIBYTE
    qq.onEvent.on((event) => {
      const json = JSON.stringify(event)
      for (const socket of this.#listening) this.#send(socket, json)
    })
  }

  get eventSockets(): number {
    return this.#listening.length
  }

  createServer(token: string): Server {
    const upgrader = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: this.#maxPayload })
    const server = createServer((_request, response) => {
      response.writeHead(426, { 'content-type': 'text/plain' }).end(STATUS_CODES[426])
    })
    return server.on('upgrade', (request: IncomingMessage, stream: Duplex, head: Buffer) => {
      const { path } = targetOf(request)
      const access = checkAccess(this.#qq.dialect, token, request)
      if (this.#qq.is('snowluma') && path !== '/') return refuseHandshake(stream, 400, 'Bad path for WebSocket')
      if (access !== 'granted' && this.#qq.is('lagrange', 'go-cqhttp'))
        return refuseHandshake(stream, bareStatus(access))
      upgrader.handleUpgrade(request, stream, head, (socket) => {
        if (access === 'granted') this.#adopt(socket, this.#dutiesAt(path))
        else this.#turnAway(socket)
      })
    })
  }

  async dial(url: string, token = ''): Promise<Disposer> {
    const qq = this.#qq
    const authorization = `${qq.is('go-cqhttp') ? 'Token' : 'Bearer'} ${token}`
    const headers = {
      'x-self-id': String(qq.selfId),
      'x-client-role': 'Universal',
      ...((token || qq.is('napcat', 'llonebot')) && { authorization }),
    }
    const socket = new WebSocket(url, { headers, maxPayload: this.#maxPayload, handshakeTimeout: 10 * SECOND })
    // Not after the await: the peer's first request may come in the same packet as the handshake.
    socket.once('open', () => this.#adopt(socket, UNIVERSAL))
    await once(socket, 'open')
    return () => socket.close()
  }

  drop(): void {
    for (const socket of this.#open.keys()) socket.terminate()
    this.#open.clear()
  }

  /** Says goodbye as the dialect does, and waits only briefly for peers to answer. */
  async close(): Promise<void> {
    const snowluma = this.#qq.is('snowluma')
    const farewell = JSON.stringify(this.#lifecycle('disable', { online: false, good: false }))
    const impatience = setTimeout(() => this.drop(), GOODBYE_MS)
    await Promise.all(
      Array.from(this.#open.keys(), (socket) => {
        if (snowluma) this.#send(socket, farewell)
        if (snowluma) socket.close(1000, 'normal')
        else socket.close()
        return new Promise((resolve) => socket.once('close', resolve))
      }),
    )
    clearTimeout(impatience)
  }

  get #listening(): WebSocket[] {
    return [...this.#open].flatMap(([socket, { events }]) =>
      events && socket.readyState === socket.OPEN ? socket : [],
    )
  }

  #dutiesAt(path: string): Duties {
    const name = path.replaceAll('/', '')
    if (name === 'api') return { events: false, actions: true }
    if (name === 'event' && !this.#qq.is('napcat')) return { events: true, actions: false }
    return name && this.#qq.is('llonebot') ? { events: false, actions: false } : UNIVERSAL
  }

  #track(socket: WebSocket, duties: Duties): void {
    this.#open.set(socket, duties)
    socket.on('close', () => this.#open.delete(socket))
    socket.on('error', () => socket.terminate())
  }

  /** These dialects complete the handshake before they look at the token. */
  #turnAway(socket: WebSocket): void {
    this.#track(socket, { events: false, actions: false })
    if (!this.#qq.is('snowluma', 'napuketto')) this.#refuseFrame(socket, 'token验证失败', 1403)
    if (this.#qq.is('napcat')) socket.close()
    else if (this.#qq.is('napuketto')) socket.close(4401, 'unauthorized')
    else socket.close(1008, 'invalid access token')
  }

  #adopt(socket: WebSocket, duties: Duties): void {
    this.#track(socket, duties)
    if (duties.actions) socket.on('message', (frame) => this.#serve(socket, String(frame)))
    if (!duties.events || this.#qq.is('napuketto')) return
    const greetings = this.#qq.is('snowluma')
      ? [this.#lifecycle('connect', this.#qq.status), this.#lifecycle('enable', this.#qq.status), this.#heartbeat.event]
      : [this.#lifecycle('connect')]
    for (const event of greetings) if (event) this.#send(socket, JSON.stringify(event))
  }

  #lifecycle(phase: string, status?: object): object {
    return this.#qq.event('meta_event', { meta_event_type: 'lifecycle', sub_type: phase, status })
  }

  #serve(socket: WebSocket, text: string): void {
    const frame = parseFrame(text)
    const qq = this.#qq
    if (!frame || (qq.is('snowluma') && typeof frame.action !== 'string')) {
      const wording = qq.pick({ default: 'bad request', napcat: 'json解析失败,请检查数据格式' })
      if (!qq.is('lagrange')) this.#refuseFrame(socket, wording)
      return
    }
    const action = typeof frame.action === 'string' ? frame.action : 'undefined'
    const params = isRecord(frame.params) ? frame.params : {}
    this.#dispatcher.dispatch({ action, params, transport: 'ws' }, frame.echo, text.length, {
      answer: (json, outcome) => {
        if (!(outcome instanceof Refusal && outcome.kind === 'crash')) this.#send(socket, json)
      },
      stall() {},
      drop: () => socket.terminate(),
    })
  }

  #refuseFrame(socket: WebSocket, wording: string, retcode?: number): void {
    this.#send(socket, JSON.stringify(envelope(this.#qq.dialect, 'ws', new Refusal('param', wording, retcode))))
  }

  #send(socket: WebSocket, json: string): void {
    if (socket.bufferedAmount > LARGEST_BACKLOG) socket.terminate()
    else if (socket.readyState === socket.OPEN) socket.send(json)
  }
}

function parseFrame(text: string): Record<string, unknown> | undefined {
  try {
    const frame: unknown = JSON.parse(text)
    return isRecord(frame) ? frame : {}
  } catch {
    return undefined
  }
}

function refuseHandshake(stream: Duplex, status: number, body = ''): void {
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Length: ${body.length}`
  stream.on('error', () => stream.destroy()).end(`${head}\r\n\r\n${body}`, () => stream.destroy())
}
