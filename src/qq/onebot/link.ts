import { Emitter } from '../../core/emitter.ts'
import { Failure } from '../../core/failure.ts'
import type { Logger } from '../../core/log.ts'
import { SECOND } from '../../core/time.ts'
import { ChannelFailure, unknownOutcome } from '../transport/failures.ts'
import { DEFAULT_TIMEOUT, slowTimeout } from '../transport/settings.ts'
import type { Fields } from '../values.ts'
import type { Quirks } from './dialects/quirks.ts'
import { noChannel } from './environment.ts'
import { Health } from './health.ts'
import { ActionRefusal, isSuccess } from './refusal.ts'
import type { OneBotEntry } from './settings.ts'
import type { Channel } from './transport/channel.ts'
import type { ForwardSocket } from './transport/forward.ts'
import type { Listener } from './transport/listener.ts'
import type { SocketObserver } from './transport/socket.ts'

const FAILED_CHANNEL_REST = 30 * SECOND

export interface CallOptions {
  isWrite: boolean
  /** Sends and uploads, which get a longer default timeout. */
  slow?: boolean
  /** How much the implementation has to upload to QQ before it can answer a slow call. */
  bytes?: number
  /** Too large for some implementations' HTTP, so a socket is tried first. */
  bulky?: boolean
  retcodes?: Quirks['retcodes']
}

/** A channel whose code is loaded when it is first needed. */
class Route<C extends Channel = Channel> {
  channel: C | undefined
  restingUntil = 0
  readonly #create: () => Promise<C>
  #opening: Promise<C> | undefined

  constructor(create: () => Promise<C>) {
    this.#create = create
  }

  open(): Promise<C> {
    this.#opening ??= this.#create().then((channel) => {
      this.channel = channel
      return channel
    })
    return this.#opening
  }

  async close(): Promise<void> {
    await (await this.#opening)?.close()
  }
}

/** Every channel to one implementation, and the rules for changing between them. */
export class Link {
  readonly events = new Emitter<Fields>()
  /** A socket closed. Whatever was learned about the other side may be out of date. */
  readonly disconnected = new Emitter()
  readonly health = new Health((why) => {
    this.#forward?.channel?.drop(why)
    this.#listener?.channel?.drop(why)
  })
  readonly entry: OneBotEntry
  readonly #http: Route | undefined
  readonly #forward: Route<ForwardSocket> | undefined
  readonly #listener: Route<Listener> | undefined
  readonly #routes: Route[]
  #listening = false

  constructor(entry: OneBotEntry, log: Logger) {
    const { http_url, ws_url, listen, access_token, transport } = entry
    const { http_access_token = access_token, ws_access_token = access_token } = entry

    const observer: SocketObserver = {
      onEvent: (event) => {
        this.health.observe(event)
        this.events.emit(event)
      },
      onReady: () => this.health.reached(),
      onClosed: (reason) => {
        if (reason.left) this.disconnected.emit()
        this.health.lost(reason.explanation)
      },
    }
    this.entry = entry
    if (http_url) {
      this.#http = new Route(async () =>
        (await import('./transport/http.ts')).openHttpChannel(http_url, http_access_token),
      )
    }
    if (ws_url) {
      this.#forward = new Route(async () => {
        const { ForwardSocket } = await import('./transport/forward.ts')
        return new ForwardSocket(ws_url, ws_access_token, this.timeoutMs, observer)
      })
    }
    if (listen && access_token) {
      this.#listener = new Route(async () => {
        const { Listener } = await import('./transport/listener.ts')
        return new Listener(listen, access_token, observer, (why) => {
          log.warn(why)
          if (!this.health.online) this.health.lost(why)
        })
      })
    }
    const sockets = transport === 'http' ? [] : [this.#forward, this.#listener]
    this.#routes = [transport === 'ws' ? undefined : this.#http, ...sockets].filter((route) => route !== undefined)
  }

  get timeoutMs(): number {
    return this.entry.timeout_ms ?? DEFAULT_TIMEOUT
  }

  /** Whether events are arriving, so that what notices keep up to date can be trusted. */
  get hearsEvents(): boolean {
    return this.#listening && this.health.online
  }

  /** Holds the event channels open until `close`. */
  async listen(): Promise<void> {
    this.#listening = Boolean(this.#forward ?? this.#listener)
    await (await this.#listener?.open())?.start()
    ;(await this.#forward?.open())?.stayConnected()
  }

  /** Returns the reply's `data`. A read may try each channel; a write moves on only if it provably never left. */
  async call(
    action: string,
    params: object,
    { isWrite, slow, bytes = 0, bulky, retcodes }: CallOptions,
  ): Promise<unknown> {
    const timeoutMs = this.entry.timeout_ms ?? (slow ? slowTimeout(bytes) : DEFAULT_TIMEOUT)
    const failures: ChannelFailure[] = []
    const routes = this.#restedFirst()
    if (routes.length === 0) throw noChannel()
    const isHttp = (route: Route) => Number(route === this.#http)
    for (const route of bulky ? routes.toSorted((a, b) => isHttp(a) - isHttp(b)) : routes) {
      try {
        const envelope = await (route.channel ?? (await route.open())).request(action, params, timeoutMs)
        route.restingUntil = 0
        if (!this.#listening) this.health.reached()
        if (isSuccess(envelope)) return envelope.data
        throw new ActionRefusal(action, envelope, isWrite, retcodes)
      } catch (error) {
        if (!(error instanceof ChannelFailure) || error.kind === 'auth') throw error
        route.restingUntil = Date.now() + FAILED_CHANNEL_REST
        if (isWrite && error.left) throw error.kind === 'address' ? error : unknownOutcome(action, error)
        failures.push(error)
      }
    }
    const failure = mostTelling(failures)
    if (!this.#listening) this.health.lost(failure.explanation)
    throw failure
  }

  async close(): Promise<void> {
    await Promise.all([this.#http, this.#forward, this.#listener].map((route) => route?.close()))
  }

  #restedFirst(): Route[] {
    if (!this.#routes[0]?.restingUntil) return this.#routes
    const isResting = (route: Route) => Number(route.restingUntil > Date.now())
    return this.#routes.toSorted((a, b) => isResting(a) - isResting(b))
  }
}

/** A channel that answered wrongly or slowly says more than one that is simply not there. */
function mostTelling(failures: ChannelFailure[]): Failure {
  const telling = failures.find(({ kind }) => kind !== 'connect') ?? failures[0]
  if (!telling) return new Failure('config', '没有可用的通道', { hint: '检查 transport 是否排除了唯一配置的地址' })
  return new Failure(telling.kind, failures.map(({ message }) => message).join('；'), { hint: telling.hint })
}
