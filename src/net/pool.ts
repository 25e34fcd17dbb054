import type { Socket } from 'node:net'
import type { Agent } from 'undici'
import { type Scope, sharedService } from '../core/scope.ts'
import { MINUTE, SECOND } from '../core/time.ts'
import { type Endpoint, endpointOf } from './address.ts'
import { dial, startTls } from './dial.ts'
import { sockets } from './sockets.ts'

export type Connect = (endpoint: Endpoint, secure: boolean) => Promise<Socket>

/** Kept-alive HTTP connections, every one of them opened by `connect`. */
export class ConnectionPool {
  readonly #connect: Connect
  readonly #agents = new Set<Agent>()
  readonly #keptIdle: number
  #current: Promise<Agent> | undefined

  constructor(scope: Scope, connect: Connect, keptIdle = 4 * SECOND) {
    this.#keptIdle = keptIdle
    this.#connect = connect
    scope.onClose(() => Promise.all([...this.#agents].map((agent) => agent.destroy())))
  }

  agent(): Promise<Agent> {
    this.#current ??= this.#createAgent()
    return this.#current
  }

  /** Later requests open new connections. Those under way finish, and idle connections expire by themselves. */
  renew(): void {
    this.#current = undefined
  }

  async #createAgent(): Promise<Agent> {
    // Bundled, a CommonJS package has only its default export.
    const { Agent } = (await import('undici')).default
    const agent = new Agent({
      // Each request has one deadline of its own.
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveTimeout: this.#keptIdle,
      maxHeaderSize: 64 * 1024,
      connect: ({ protocol, host }, done) => {
        this.#open(new URL(`${protocol}//${host}`)).then(
          (socket) => done(null, socket),
          (error) => done(error, null),
        )
      },
    })
    this.#agents.add(agent)
    return agent
  }

  async #open(origin: URL): Promise<Socket> {
    const endpoint = endpointOf(origin)
    const secure = origin.protocol === 'https:'
    const socket = await this.#connect(endpoint, secure)
    // Probes keep a router from forgetting an idle connection, and notice one that is dead.
    socket.setNoDelay().setKeepAlive(true, 30 * SECOND)
    return secure ? startTls(socket, endpoint.host) : socket
  }
}

/** Connections last from one turn to the next, so that a model's answer does not wait for a handshake. */
export const unguardedPool = sharedService(
  'unguarded connections',
  (scope) => new ConnectionPool(scope, (endpoint, secure) => dial(scope.use(sockets), endpoint, secure), 5 * MINUTE),
)
