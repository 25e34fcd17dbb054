import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { Duplex } from 'node:stream'
import { type WebSocket, WebSocketServer } from 'ws'
import { Failure } from '../../../core/failure.ts'
import { isSameSecret } from '../../../core/server.ts'
import { DIALECTS } from '../../milky/dialects.ts'
import { milkyConnection } from '../../milky/protocol.ts'
import { defaultWorld } from '../default-world.ts'
import { type Happening, type PendingRequest, report } from '../happenings.ts'
import { Player, type PlayerOptions } from '../player.ts'
import { listen, respond, serveMedia, stopServing, targetOf } from '../serving.ts'
import { inSeconds, uidOf } from '../world.ts'
import { Account } from './account.ts'
import { serveApi, TEXT_TYPE, turnAway } from './api.ts'
import { EVENTS, NOT_ON_LAGRANGE } from './events.ts'

export interface MilkyOptions extends PlayerOptions {
  /** The implementation to play. The default is `llbot`. */
  dialect?: string
}

export const MILKY_DIALECTS = DIALECTS.map(({ name }) => name)

const POLICY_VIOLATION = 1008

/** A Milky server: calls under `/api`, and events from `/event` by WebSocket or SSE. */
export class MilkyPlayer extends Player {
  readonly dialect: string
  readonly #qq: Account
  readonly #port: number | undefined
  readonly #server = createServer((request, response) => this.#serve(request, response))
  readonly #upgrader = new WebSocketServer({ noServer: true, autoPong: false })
  readonly #sockets = new Set<WebSocket>()
  readonly #streams = new Set<ServerResponse>()

  constructor({ world, selfId, token, httpPort, dialect = 'llbot' }: MilkyOptions) {
    const played = DIALECTS.find(({ name }) => name === dialect)
    if (!played) throw new Failure('param', `不能模拟 Milky 协议端 ${dialect}`)
    super(world ?? defaultWorld({ selfId }), token)
    this.dialect = dialect
    this.#port = httpPort
    this.#qq = new Account(this.world, this.cause, played)
    this.#server.on('upgrade', (request, stream, head) => this.#upgrade(request, stream, head))
  }

  get config() {
    return { milky: [this.#entry] }
  }

  get connection() {
    return milkyConnection(this.#entry)
  }

  get connections(): number {
    return this.#sockets.size + this.#streams.size
  }

  emit(event: object): void {
    const json = JSON.stringify(event)
    for (const socket of this.#sockets) socket.send(json)
    for (const stream of this.#streams) stream.write(`event: milky_event\ndata: ${json}\n\n`)
  }

  dropConnections(): void {
    for (const socket of this.#upgrader.clients) socket.terminate()
    for (const stream of this.#streams) stream.destroy()
  }

  /** The sockets that are open now stay open, but carry nothing more and answer no ping. */
  freezeConnections(): void {
    this.#sockets.clear()
  }

  protected async listen(): Promise<void> {
    this.httpUrl = `http://${await listen(this.#server, this.#port)}`
  }

  protected tell(happening: Happening): void {
    if (this.connections === 0) return
    for (const [event_type, data] of report(EVENTS, happening, this.#qq) ?? []) {
      if (this.#qq.is('lagrange') && NOT_ON_LAGRANGE.test(event_type)) continue
      this.emit({ time: inSeconds(Date.now()), self_id: this.selfId, event_type, data })
    }
  }

  /** Milky has no flags. This is the one that baibao makes. */
  protected override flagOf({ id, type, groupId, userId, inviterId }: PendingRequest): string {
    if (type === 'friend') return `friend:${uidOf(userId)}`
    return `${type === 'invite' ? type : inviterId ? 'guest' : 'join'}:${groupId}:${id}`
  }

  protected stop(): Promise<unknown> {
    this.dropConnections()
    return stopServing(this.#server)
  }

  get #entry() {
    return { url: this.httpUrl, access_token: this.token }
  }

  #isAllowed(request: IncomingMessage): boolean {
    const { path, query } = targetOf(request)
    const fromHeader = /^Bearer (.*)/.exec(request.headers.authorization ?? '')?.[1]
    const offered = fromHeader ?? (path === '/event' ? query.get('access_token') : undefined)
    return !this.token || isSameSecret(offered ?? '', this.token)
  }

  #serve(request: IncomingMessage, response: ServerResponse): void {
    if (serveMedia(this.world.media, request, response)) return
    const { path } = targetOf(request)
    const api = request.method === 'POST' ? /^\/api\/([^/]+)$/.exec(path)?.[1] : undefined
    if (!api && path !== '/event') respond(response, 404, '404 Not Found', TEXT_TYPE)
    else if (!this.#isAllowed(request)) turnAway(this.#qq, response, 401, 'Unauthorized')
    else if (api) serveApi(this.#qq, this.calls, api, request, response)
    else {
      this.#streams.add(response.on('close', () => this.#streams.delete(response)))
      response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders()
    }
  }

  #upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    const refuse = (status: string) =>
      stream.end(`HTTP/1.1 ${status}\r\nconnection: close\r\ncontent-length: 0\r\n\r\n`)
    const isAllowed = this.#isAllowed(request)
    stream.on('error', () => stream.destroy())
    if (targetOf(request).path !== '/event') refuse('404 Not Found')
    else if (!isAllowed && !this.#qq.is('llbot')) refuse('401 Unauthorized')
    else {
      this.#upgrader.handleUpgrade(request, stream, head, (socket) => {
        socket.on('error', () => socket.terminate())
        if (!isAllowed) return socket.close(POLICY_VIOLATION, 'Unauthorized')
        socket.on('ping', (payload) => this.#sockets.has(socket) && socket.pong(payload))
        this.#sockets.add(socket.on('close', () => this.#sockets.delete(socket)))
      })
    }
  }
}
