import { once } from 'node:events'
import type { Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Emitter } from '../../core/emitter.ts'
import { Failure, messageOf } from '../../core/failure.ts'
import type { Disposer } from '../../core/scope.ts'
import { SECOND } from '../../core/time.ts'
import { onebotConnection } from '../onebot/protocol.ts'
import { BoundedList, MEBIBYTE } from './bounded.ts'
import type { Changes } from './changes.ts'
import type { Dialect } from './dialect-names.ts'
import { Dispatcher, type Injection, type ReceivedRequest } from './dispatcher.ts'
import { postEvents } from './event-poster.ts'
import { Heartbeat } from './heartbeat.ts'
import { createHttpServer } from './http-server.ts'
import { receive, type Speech } from './incoming.ts'
import { type AccountOptions, Qq, type SentMessage } from './qq.ts'
import { Sockets } from './sockets.ts'
import type { World } from './world.ts'

export interface SimulatorOptions extends AccountOptions {
  /** For both transports. Without one, anybody on this machine may connect. */
  token?: string
  httpToken?: string
  wsToken?: string
  /** The default, 0, takes a free port. */
  httpPort?: number
  wsPort?: number
  heartbeatMs?: number
}

const LOOPBACK = '127.0.0.1'

/** A OneBot v11 server on loopback with a small QQ of its own. */
export function startSimulator(options: SimulatorOptions = {}): Promise<Simulator> {
  return Simulator.start(options)
}

export class Simulator {
  readonly dialect: Dialect
  readonly selfId: number
  /** Empty when there is none. */
  readonly token: string
  readonly world: World
  /** Makes something happen on QQ, with its notice: `sim.cause.mute(…)`. */
  readonly cause: Changes
  readonly onSent: Emitter<SentMessage>
  httpUrl = ''
  wsUrl = ''
  readonly #qq: Qq
  readonly #dispatcher: Dispatcher
  readonly #heartbeat: Heartbeat
  readonly #sockets: Sockets
  readonly #http: Server
  readonly #ws: Server
  readonly #sent = new BoundedList<SentMessage>({ count: 1000, bytes: 16 * MEBIBYTE })
  readonly #posters: Disposer[] = []

  static async start(options: SimulatorOptions): Promise<Simulator> {
    const simulator = new Simulator(options)
    try {
      simulator.httpUrl = `http://${await listen(simulator.#http, options.httpPort)}`
      simulator.wsUrl = `ws://${await listen(simulator.#ws, options.wsPort)}`
    } catch (error) {
      await simulator.close()
      throw error
    }
    simulator.world.media.origin = simulator.httpUrl
    return simulator
  }

  private constructor(options: SimulatorOptions) {
    const qq = new Qq(options)
    this.#qq = qq
    this.dialect = qq.dialect
    this.selfId = qq.selfId
    this.token = options.token ?? ''
    this.world = qq.world
    this.cause = qq.cause
    this.onSent = qq.onSent
    this.onSent.on((message) => this.#sent.push(message))
    this.#dispatcher = new Dispatcher(qq)
    this.#heartbeat = new Heartbeat(qq, options.heartbeatMs ?? 30 * SECOND)
    this.#sockets = new Sockets(qq, this.#dispatcher, this.#heartbeat)
    this.#http = createHttpServer(qq, this.#dispatcher, options.httpToken ?? this.token)
    this.#ws = this.#sockets.createServer(options.wsToken ?? this.token)
  }

  /** The latest actions that got past the token check, oldest first. */
  get requests(): readonly ReceivedRequest[] {
    return this.#dispatcher.requests.items
  }

  received(action: string): Record<string, unknown>[] {
    return this.requests.filter((request) => request.action === action).map(({ params }) => params)
  }

  /** The bot's latest messages, oldest first. */
  get sent(): readonly SentMessage[] {
    return this.#sent.items
  }

  /** How many open sockets receive events. */
  get connections(): number {
    return this.#sockets.eventSockets
  }

  /** Returns the message's id. */
  say(speech: Speech): number {
    return receive(this.#qq, speech).id
  }

  /** Sends an event as it is, changing nothing. */
  emit(event: object): void {
    this.#qq.onEvent.emit(event)
  }

  /** Returns the request's flag. */
  requestJoin(request: { groupId: number; userId: number; comment?: string }): string {
    return this.cause.request({ ...request, type: 'add' })
  }

  requestFriend(request: { userId: number; comment?: string }): string {
    return this.cause.request({ ...request, type: 'friend' })
  }

  recall(messageId: number): void {
    this.cause.recall({ messageId })
  }

  /** While offline, heartbeats and `get_status` say so, and every write is refused. */
  setOnline(online: boolean): void {
    this.world.online = online
  }

  stopHeartbeats(): void {
    this.#heartbeat.stop()
  }

  /** Cuts every WebSocket without a goodbye. The ports stay open. */
  dropConnections(): void {
    this.#sockets.drop()
  }

  /** Spoils the next matching requests. The earliest injection that matches is the one used. */
  inject(injection: Injection): Disposer {
    return this.#dispatcher.inject(injection)
  }

  /** Dials out as a reverse WebSocket, once. Rejects if the handshake is refused. */
  connectReverse(url: string, { token }: { token?: string } = {}): Promise<Disposer> {
    return this.#sockets.dial(url, token)
  }

  postEventsTo(url: string, { secret }: { secret?: string } = {}): Disposer {
    const stop = postEvents(this.#qq, url, secret)
    this.#posters.push(stop)
    return stop
  }

  async close(): Promise<void> {
    this.#heartbeat.stop()
    this.#dispatcher.close()
    for (const stop of this.#posters.splice(0)) stop()
    const closed = [this.#http, this.#ws].map((server) => new Promise((resolve) => server.close(resolve)))
    this.#http.closeAllConnections()
    this.#ws.closeAllConnections()
    await Promise.all([this.#sockets.close(), ...closed])
  }
}

async function listen(server: Server, port = 0): Promise<string> {
  try {
    await once(server.listen(port, LOOPBACK), 'listening')
  } catch (cause) {
    throw new Failure('config', `模拟器无法监听端口 ${port}：${messageOf(cause)}`, { hint: '换一个空闲的端口', cause })
  }
  return `${LOOPBACK}:${(server.address() as AddressInfo).port}`
}

/** How an account reaches a running simulator. */
export const connectionTo = ({ wsUrl, token }: { wsUrl: string; token?: string }) =>
  onebotConnection({ ws_url: wsUrl, access_token: token })
