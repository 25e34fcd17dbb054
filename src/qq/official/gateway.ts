import type { Socket } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { WebSocket } from 'ws'
import { codeOf, Failure, messageOf, toFailure } from '../../core/failure.ts'
import { logger } from '../../core/log.ts'
import type { Scope } from '../../core/scope.ts'
import { MINUTE, SECOND } from '../../core/time.ts'
import { endpointOf } from '../../net/address.ts'
import { dial, startTls } from '../../net/dial.ts'
import { sockets } from '../../net/sockets.ts'
import { asFields, asNumber, asText, parseFields } from '../values.ts'
import type { Client } from './client.ts'
import type { EventSink, EventSource } from './event-source.ts'

const OP = { event: 0, heartbeat: 1, identify: 2, resume: 6, reconnect: 7, refused: 9, hello: 10, beatHeard: 11 }
const [MEMBERS, MESSAGES, BUTTONS] = [1 << 24, 1 << 25, 1 << 26]
/** One intent that the bot lacks closes the connection, without saying which. These are tried in turn. */
const INTENTS = [MESSAGES | BUTTONS | MEMBERS, MESSAGES | BUTTONS, MESSAGES | MEMBERS, MESSAGES]

const BAD_TOKEN = 4004
const TOO_FAST = 4008
const BAD_INTENTS = [4013, 4014]
/** A refusal may come with no close code. One can be the token's fault, and that is renewed. */
const MOST_REFUSED_IDENTIFIES = 2
const endsSession = (code: number) => code === 4006 || code === 4007 || (code >= 4900 && code <= 4913)

/** After these, the same again would fail. */
function finalProblem(code: number): string | undefined {
  if (code === 4914) return '机器人已下架（4914），请到 q.qq.com 查看，处理后重启 baibao'
  if (code === 4915) return '机器人已被封禁（4915），请到 q.qq.com 申诉，解封后重启 baibao'
  if (BAD_INTENTS.includes(code))
    return `机器人没有接收群聊和私聊消息的权限（${code}），请到 q.qq.com 开通后重启 baibao`
  const isOurFault = code === 4001 || code === 4002 || (code >= 4010 && code <= 4012)
  return isOurFault ? `QQ 网关不接受 baibao 的请求（${code}），请升级 baibao` : undefined
}

const unreachable = (error: unknown) =>
  new Failure('connect', `连不上 QQ 网关（${codeOf(error) ?? messageOf(error)}）`, { hint: '检查本机的网络和代理设置' })

const READY_WITHIN = 15 * SECOND
const USUAL_HEARTBEAT = 40 * SECOND
const FIRST_PAUSE = SECOND / 4
const CAUTIOUS_PAUSE = 5 * SECOND
const LONGEST_PAUSE = MINUTE
const MOST_CONNECTIONS_A_MINUTE = 20
/** QQ allows two requests a minute for the gateway's address. */
const ADDRESS_KEPT = MINUTE

/** Tencent's WebSocket gateway: it identifies, beats, and resumes so that no event is lost between connections. */
export class Gateway implements EventSource {
  readonly #client: Client
  readonly #sink: EventSink
  readonly #scope: Scope
  readonly #closing = new AbortController()
  #address: { url: string; askedAt: number } | undefined
  #session: { id: string; seq: number } | undefined
  #socket: WebSocket | undefined
  #intents = 0
  /** Tries since the last one that became ready. */
  #failures = 0
  #refusedIdentifies = 0
  #connectedAt: number[] = []

  constructor(client: Client, sink: EventSink, scope: Scope) {
    this.#client = client
    this.#sink = sink
    this.#scope = scope
  }

  get hearsButtons(): boolean {
    return Boolean((INTENTS[this.#intents] ?? 0) & BUTTONS)
  }

  /** Resolves once the first try has had its outcome, or has taken a while. */
  open(): Promise<void> {
    return new Promise((resolve) => {
      setTimeout(resolve, SECOND).unref()
      void this.#keepConnected(resolve)
    })
  }

  async close(): Promise<void> {
    this.#closing.abort()
    this.#socket?.terminate()
  }

  async #keepConnected(onOutcome: () => void): Promise<void> {
    const { signal } = this.#closing
    const report = (problem: string | undefined) => {
      if (!signal.aborted) this.#sink.report(problem)
      onOutcome()
    }
    while (!signal.aborted) {
      let leastPause = 0
      this.#failures++
      try {
        const authorization = await this.#client.authorization()
        const url = await this.#url()
        const line = await this.#dial(new URL(url))
        if (signal.aborted) return void line.destroy()
        const code = await this.#converse(url, line, authorization, () => report(undefined))
        const lacksIntent = BAD_INTENTS.includes(code) || this.#refusedIdentifies >= MOST_REFUSED_IDENTIFIES
        if (lacksIntent && this.#askForLess()) continue
        const problem = finalProblem(code)
        if (problem) return report(problem)
        if (code === TOO_FAST) leastPause = CAUTIOUS_PAUSE
        if (endsSession(code)) this.#session = undefined
        if (code === BAD_TOKEN || !this.#session) this.#client.discard(authorization)
        // QQ drops a healthy connection every hour or so. That is an outage only if we cannot get back.
        if (this.#failures > 1) report(`QQ 网关断开了连接（${code}），正在重连`)
      } catch (error) {
        const failure = toFailure(error)
        report(failure.hint ? `${failure.message}。${failure.hint}` : failure.message)
        if (failure.kind === 'auth') leastPause = CAUTIOUS_PAUSE
      }
      await sleep(Math.max(leastPause, this.#pause()), undefined, { signal }).catch(() => {})
    }
  }

  #pause(): number {
    this.#connectedAt = [...this.#connectedAt.filter((time) => time > Date.now() - MINUTE), Date.now()]
    const least = this.#connectedAt.length > MOST_CONNECTIONS_A_MINUTE ? CAUTIOUS_PAUSE : 0
    return Math.max(least, Math.min(FIRST_PAUSE * 2 ** this.#failures, LONGEST_PAUSE))
  }

  #askForLess(): boolean {
    if (this.#intents === INTENTS.length - 1) return false
    this.#intents++
    this.#refusedIdentifies = 0
    this.#failures = 0
    this.#session = undefined
    return true
  }

  async #url(): Promise<string> {
    const known = this.#address
    if (known && (this.#failures < 3 || Date.now() - known.askedAt < ADDRESS_KEPT)) return known.url
    if (known) known.askedAt = Date.now()
    const url = asText((await this.#client.call('GET', '/gateway')).url)
    if (!/^wss?:\/\//.test(url)) throw new Failure('address', 'QQ 开放平台没有给出网关地址', { hint: '核对 api_url' })
    this.#address = { url, askedAt: Date.now() }
    return url
  }

  /** By the same way as the calls, so through any proxy. */
  async #dial(url: URL): Promise<Socket> {
    const isSecure = url.protocol === 'wss:'
    const endpoint = endpointOf(new URL(url.href.replace('ws', 'http')))
    try {
      const line = await dial(this.#scope.use(sockets), endpoint, isSecure)
      return isSecure ? await startTls(line, endpoint.host) : line
    } catch (error) {
      throw error instanceof Failure ? error : unreachable(error)
    }
  }

  /** Holds one connection, and resolves to its close code. Rejects if it never opened. */
  #converse(url: string, line: Socket, token: string, onReady: () => void): Promise<number> {
    const socket = new WebSocket(url, { perMessageDeflate: false, createConnection: () => line })
    this.#socket = socket
    const send = (op: number, d: unknown) => socket.send(JSON.stringify({ op, d }))
    const giveUp = setTimeout(() => socket.terminate(), READY_WITHIN)
    let heartbeat: NodeJS.Timeout | undefined
    let isAlive = true
    let hasOpened = false

    const beat = () => {
      if (!isAlive) return socket.terminate()
      isAlive = false
      send(OP.heartbeat, this.#session?.seq ?? null)
    }
    const becomeReady = () => {
      clearTimeout(giveUp)
      this.#failures = 0
      this.#refusedIdentifies = 0
      onReady()
    }
    socket.on('message', (data) => {
      if (this.#closing.signal.aborted) return
      const frame = parseFields(String(data))
      const body = asFields(frame.d)
      const session = this.#session
      if (frame.op === OP.hello) {
        heartbeat ??= setInterval(beat, asNumber(body.heartbeat_interval) || USUAL_HEARTBEAT)
        if (session) send(OP.resume, { token, session_id: session.id, seq: session.seq })
        else send(OP.identify, { token, intents: INTENTS[this.#intents], shard: [0, 1] })
      } else if (frame.op === OP.beatHeard) isAlive = true
      else if (frame.op === OP.heartbeat) send(OP.heartbeat, session?.seq ?? null)
      else if (frame.op === OP.reconnect || frame.op === OP.refused) {
        if (frame.op === OP.refused && !session) this.#refusedIdentifies++
        // Its `d` says whether the session may still be resumed.
        if (frame.op === OP.refused && frame.d !== true) this.#session = undefined
        // QQ's own close code may follow, and says more.
        setTimeout(() => socket.terminate(), FIRST_PAUSE).unref()
      } else if (frame.op === OP.event) {
        if (session) session.seq = Math.max(session.seq, asNumber(frame.s))
        if (frame.t === 'READY') this.#begin(asText(body.session_id), asNumber(frame.s))
        if (frame.t === 'READY' || frame.t === 'RESUMED') becomeReady()
        this.#sink.take(frame)
      }
    })
    return new Promise((resolve, reject) => {
      socket.once('open', () => (hasOpened = true))
      socket.on('error', (error) => hasOpened || reject(unreachable(error)))
      socket.once('close', (code) => {
        clearTimeout(giveUp)
        clearInterval(heartbeat)
        resolve(code)
      })
    })
  }

  #begin(id: string, seq: number): void {
    this.#session = { id, seq }
    const intents = INTENTS[this.#intents] ?? 0
    const lacking = [intents & MEMBERS ? [] : '成员进退和加群申请', intents & BUTTONS ? [] : '按钮点击'].flat()
    if (lacking.length > 0)
      this.#scope.use(logger).warn(`这个机器人没有权限接收${lacking.join('、')}的事件，其余功能照常`)
  }
}
