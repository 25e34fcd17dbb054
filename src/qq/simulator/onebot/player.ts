import type { Server } from 'node:http'
import type { Disposer } from '../../../core/scope.ts'
import { SECOND } from '../../../core/time.ts'
import { onebotConnection } from '../../onebot/protocol.ts'
import { defaultWorld } from '../default-world.ts'
import { type Happening, type PendingRequest, report } from '../happenings.ts'
import { Player, type PlayerOptions } from '../player.ts'
import { listen, stopServing } from '../serving.ts'
import { CountedIds } from './counted-ids.ts'
import type { Dialect } from './dialect-names.ts'
import { Dispatcher } from './dispatcher.ts'
import { postEvents } from './event-poster.ts'
import { EVENTS, flagOf } from './events.ts'
import { Heartbeat } from './heartbeat.ts'
import { createHttpServer } from './http-server.ts'
import { type AccountOptions, Qq } from './qq.ts'
import { Sockets } from './sockets.ts'

export interface OneBotOptions extends PlayerOptions, AccountOptions {
  /** In place of `token`, for one transport. */
  httpToken?: string
  wsToken?: string
  wsPort?: number
  heartbeatMs?: number
}

/** A OneBot v11 server. */
export class OneBotPlayer extends Player {
  readonly dialect: Dialect
  wsUrl = ''
  readonly #options: OneBotOptions
  readonly #qq: Qq
  readonly #heartbeat: Heartbeat
  readonly #sockets: Sockets
  readonly #http: Server
  readonly #ws: Server
  readonly #posters: Disposer[] = []

  constructor(options: OneBotOptions) {
    const { world, selfId, dialect } = options
    super(world ?? defaultWorld({ selfId, signedMessageIds: dialect !== 'napcat' }), options.token)
    const qq = new Qq(this.world, options)
    const dispatcher = new Dispatcher(qq, this.calls)
    this.#options = options
    this.#qq = qq
    this.dialect = qq.dialect
    this.#heartbeat = new Heartbeat(qq, options.heartbeatMs ?? 30 * SECOND)
    this.#sockets = new Sockets(qq, dispatcher, this.#heartbeat)
    this.#http = createHttpServer(qq, dispatcher, options.httpToken ?? this.token)
    this.#ws = this.#sockets.createServer(options.wsToken ?? this.token)
  }

  get config() {
    return { onebot: [this.#entry] }
  }

  get connection() {
    return onebotConnection(this.#entry)
  }

  get connections(): number {
    return this.#sockets.eventSockets
  }

  emit(event: object): void {
    this.#qq.onEvent.emit(event)
  }

  /** As NapCat does when it restarts, or after 5,000 newer messages. */
  forgetIds(ids: number[]): void {
    for (const id of ids) this.#qq.forgotten.add(id)
  }

  stopHeartbeats(): void {
    this.#heartbeat.stop()
  }

  dropConnections(): void {
    this.#sockets.drop()
  }

  /** The implementation starts again, and QQ stays as it was. `unnoticed` leaves the sockets open, as a proxy may. */
  restart({ unnoticed = false } = {}): void {
    this.#qq.counted = new CountedIds()
    if (!unnoticed) this.dropConnections()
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

  protected async listen(): Promise<void> {
    this.httpUrl = `http://${await listen(this.#http, this.#options.httpPort)}`
    this.wsUrl = `ws://${await listen(this.#ws, this.#options.wsPort)}`
  }

  protected tell(happening: Happening): void {
    report(EVENTS, happening, this.#qq)
  }

  protected override flagOf(request: PendingRequest): string {
    return flagOf(this.#qq, request)
  }

  protected stop(): Promise<unknown> {
    this.#heartbeat.stop()
    for (const stop of this.#posters.splice(0)) stop()
    return Promise.all([stopServing(this.#http), stopServing(this.#ws), this.#sockets.close()])
  }

  get #entry() {
    return { ws_url: this.wsUrl, access_token: this.token }
  }
}
