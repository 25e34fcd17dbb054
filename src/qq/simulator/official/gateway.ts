import { randomUUID } from 'node:crypto'
import type { Server } from 'node:http'
import { type WebSocket, WebSocketServer } from 'ws'
import { asFields, asNumber, type Fields, parseFields } from '../../values.ts'
import { type Event, intentOf } from './events.ts'
import type { Platform } from './platform.ts'

const FRAMES_KEPT = 500
const SESSIONS_KEPT = 10

interface Session {
  intents: number
  seq: number
  /** For a resume to replay. */
  frames: { s: number }[]
  socket?: WebSocket
}

/** The WebSocket gateway. A session outlasts its socket, and keeps the events that come meanwhile. */
export class Gateway {
  /** `identify` or `resume` for each greeting that a client sent, oldest first. */
  readonly greetings: string[] = []
  acknowledgesHeartbeats = true
  /** Whether its close code says that an intent is lacking. */
  namesRefusedIntents = true
  readonly #platform: Platform
  readonly #server: WebSocketServer
  readonly #sessions = new Map<string, Session>()

  constructor(platform: Platform, http: Server, heartbeatMs: number) {
    this.#platform = platform
    this.#server = new WebSocketServer({ server: http, path: '/websocket' })
    // The HTTP server's errors come here too, and are reported from there.
    this.#server.on('error', () => {})
    this.#server.on('connection', (socket) => {
      socket.on('error', () => {})
      socket.on('message', (data) => this.#hear(socket, parseFields(String(data))))
      send(socket, { op: 10, d: { heartbeat_interval: heartbeatMs } })
    })
  }

  get connections(): number {
    return [...this.#sessions.values()].filter(({ socket }) => socket?.readyState === 1).length
  }

  dispatch(event: Event): void {
    for (const session of this.#sessions.values()) if (session.intents & intentOf(event)) push(session, event)
  }

  /** With 4009 it first asks for a reconnection, as QQ does every hour or so. Some codes end the sessions. */
  closeWith(code: number): void {
    for (const socket of this.#server.clients) {
      if (code === 4009) send(socket, { op: 7 })
      socket.close(code)
    }
    if (code === 4004) this.#platform.revokeTokens()
    if (code === 4006 || code === 4007 || code >= 4900) this.forgetSessions()
  }

  forgetSessions(): void {
    this.#sessions.clear()
  }

  drop(): void {
    for (const socket of this.#server.clients) socket.terminate()
  }

  #hear(socket: WebSocket, { op, d }: Fields): void {
    if (op === 1) return void (this.acknowledgesHeartbeats && send(socket, { op: 11 }))
    if (op !== 2 && op !== 6) return void socket.close(4001)
    if (this.greetings.push(op === 2 ? 'identify' : 'resume') > FRAMES_KEPT) this.greetings.shift()
    const { token, intents, session_id, seq } = asFields(d)
    if (!this.#platform.accepts(token)) socket.close(4004)
    else if (op === 2) this.#identify(socket, asNumber(intents))
    else this.#resume(socket, String(session_id), asNumber(seq))
  }

  #identify(socket: WebSocket, intents: number): void {
    const { switches, world } = this.#platform
    if (intents & ~switches.intents) {
      send(socket, { op: 9, d: false })
      return void socket.close(this.namesRefusedIntents ? 4014 : 1000)
    }
    const [session_id, session] = [randomUUID(), { intents, seq: 0, frames: [], socket }]
    this.#sessions.set(session_id, session)
    for (const old of [...this.#sessions.keys()].slice(0, -SESSIONS_KEPT)) this.#sessions.delete(old)
    const user = { id: '11586990140073229091', username: world.self.nickname, bot: true }
    push(session, { t: 'READY', d: { version: 1, session_id, user, shard: [0, 1] } })
  }

  #resume(socket: WebSocket, id: string, seq: number): void {
    const session = this.#sessions.get(id)
    if (!session) return void send(socket, { op: 9, d: false })
    session.socket = socket
    for (const frame of session.frames) if (frame.s > seq) send(socket, frame)
    send(socket, { op: 0, t: 'RESUMED', s: ++session.seq, d: '' })
  }
}

function send(socket: WebSocket | undefined, frame: object): void {
  if (socket?.readyState === 1) socket.send(JSON.stringify(frame))
}

function push(session: Session, event: object): void {
  const frame = { op: 0, s: ++session.seq, ...event }
  if (session.frames.push(frame) > FRAMES_KEPT) session.frames.shift()
  send(session.socket, frame)
}
