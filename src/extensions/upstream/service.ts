import { setTimeout as delay } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import type { Tool } from '@modelcontextprotocol/client'
import { Failure } from '../../core/failure.ts'
import { logger } from '../../core/log.ts'
import { OutputTail } from '../../core/output-tail.ts'
import type { Scope } from '../../core/scope.ts'
import { maskSecrets } from '../../core/secrets.ts'
import { MINUTE, SECOND } from '../../core/time.ts'
import { unlessAborted } from '../../net/abort.ts'
import { DO_NOT_REPEAT, UNKNOWN_OUTCOME } from '../../qq/refusal.ts'
import { registry } from '../../runtime/registry.ts'
import { fromMcpResult } from './content.ts'
import { effectOf, OfferedTools, portableName } from './offered-tools.ts'
import type { Session } from './session.ts'
import type { ServiceSettings } from './settings.ts'

const FIRST_RETRY_MS = 500
const LONGEST_RETRY_MS = MINUTE
/** A connection that lasted this long starts the back-off afresh. */
const STEADY_MS = 10 * SECOND
/** A short call timeout must not cut off a launcher that is still downloading. */
const SHORTEST_HANDSHAKE_MS = 10 * SECOND
const RELIST_PAUSE_MS = 100
const SHORTEST_FRESHNESS_MS = MINUTE
/** A service may answer nothing while it is busy with a call. One that is silent for longer than any call is hung. */
const longestSilence = ({ timeout_seconds }: ServiceSettings) => Math.max(5 * MINUTE, timeout_seconds * SECOND) + MINUTE
/** Lets the other calls on a stale session get their own refusals, which make them safe to repeat. */
const LINGER_MS = 300

const HOW_TO_MEND = {
  program: '在终端里运行这条命令，看它能不能启动，是不是 MCP 服务',
  address: '确认这个服务在运行，并核对它的 url',
}

export type ServiceState = 'disconnected' | 'connecting' | 'connected' | 'failed'

export interface ServiceStatus {
  name: string
  state: ServiceState
  /** Why the last attempt failed or the connection was lost. */
  problem: string | undefined
  stderr: string[]
  tools: { name: string; description: string; effect: string }[]
  /** The tools that were left out, each with the reason. */
  skipped: string[]
}

/** A session, and what must be stopped when it ends. */
interface Link {
  session?: Session
  ended: AbortController
  calls: number
  freshUntil: number
  connectedAt?: number
  isRelisting?: boolean
  isDoubted?: boolean
}

const protocol = () => import('./session.ts')
const errors = () => import('./errors.ts')

/** One external service: keeps it connected, and its tools in the registry. */
export class UpstreamService {
  readonly name: string
  state: ServiceState = 'disconnected'
  failure: Failure | undefined
  settings: ServiceSettings
  readonly #scope: Scope
  readonly #stderr = new OutputTail()
  readonly #offered: OfferedTools
  #link: Link | undefined
  #attempt: Promise<void> = Promise.resolve()
  #closing: Promise<unknown> = Promise.resolve()
  #retry: NodeJS.Timeout | undefined
  #failures = 0

  constructor(scope: Scope, name: string, settings: ServiceSettings) {
    this.name = name
    this.settings = settings
    this.#scope = scope
    this.#offered = new OfferedTools(scope.use(registry), name, (...call) => this.#call(...call))
  }

  get status(): ServiceStatus {
    const tools = this.#offered.tools.map((tool) => ({
      name: portableName(this.name, tool.name),
      description: String(tool.description ?? ''),
      effect: effectOf(tool),
    }))
    const problem = this.failure && maskSecrets(this.failure.explanation)
    const { name, state } = this
    return { name, state, problem, stderr: this.#stderr.lines, tools, skipped: this.#offered.problems }
  }

  /** Resolves once the attempt is over; `state` says how it went. After a failure it keeps trying. */
  connect(): Promise<void> {
    if (this.#link) return this.#attempt
    clearTimeout(this.#retry)
    this.state = 'connecting'
    this.#link = { ended: new AbortController(), calls: 0, freshUntil: Infinity }
    this.#attempt = this.#open(this.#link)
    return this.#attempt
  }

  /** Fails the calls under way, and resolves once nothing is left running. */
  async disconnect(): Promise<void> {
    clearTimeout(this.#retry)
    this.state = 'disconnected'
    this.failure = undefined
    this.#failures = 0
    this.#link?.ended.abort(new Failure('service', '服务已被断开'))
    this.#release(0)
    await this.#closing
  }

  reconnect(): Promise<void> {
    void this.disconnect()
    return this.connect()
  }

  /** Lists the tools again, in the background, if the list is old. Not every service announces changes. */
  refresh(): void {
    const link = this.#link
    if (link && !link.isRelisting && link.freshUntil < Date.now()) void this.#relist(link)
  }

  /** Takes on new settings. Only a changed transport costs the connection. */
  configure(settings: ServiceSettings): void {
    const hasMoved = !isDeepStrictEqual(settings.transport, this.settings.transport)
    if (isDeepStrictEqual(settings, this.settings)) return
    this.settings = settings
    if (hasMoved && this.state !== 'disconnected') void this.reconnect()
    else this.#offered.replace(this.#offered.tools, settings)
  }

  get #timeoutMs(): number {
    return this.settings.timeout_seconds * SECOND
  }

  async #open(link: Link): Promise<void> {
    // The old program goes first: it may hold a lock or a port.
    const [{ Session }, { explain }] = await Promise.all([protocol(), errors(), this.#closing])
    if (link !== this.#link) return
    const patience = Math.max(this.#timeoutMs, SHORTEST_HANDSHAKE_MS)
    link.session = new Session(this.#scope, this.#stderr, {
      onDoubt: () => void this.#relist(link),
      onLost: (failure) => this.#lose(link, failure),
    })
    try {
      await link.session.open(this.settings.transport, patience)
      await this.#list(link, link.session, patience)
      if (link !== this.#link) return
      link.connectedAt = Date.now()
      this.state = 'connected'
      this.failure = undefined
      const log = this.#scope.use(logger)
      log.debug(`MCP 服务 ${this.name} 已连接，有 ${this.#offered.tools.length} 个工具`)
      for (const problem of this.#offered.problems) log.warn(`MCP 服务 ${this.name} 略过了 ${problem}`)
      if (link.isDoubted) void this.#relist(link)
    } catch (error) {
      const {
        kind,
        message,
        hint = HOW_TO_MEND[this.settings.transport.type === 'stdio' ? 'program' : 'address'],
      } = explain(error)
      this.#lose(link, new Failure(kind, message, { hint, cause: error }))
    }
  }

  async #list(link: Link, session: Session, timeoutMs: number): Promise<void> {
    const { tools, ttlMs } = await session.listTools(timeoutMs)
    link.freshUntil = Date.now() + Math.max(Number(ttlMs) || 0, SHORTEST_FRESHNESS_MS)
    if (link === this.#link) this.#offered.replace(tools, this.settings)
  }

  async #relist(link: Link): Promise<void> {
    link.isDoubted = true
    if (link.isRelisting || !link.connectedAt) return
    link.isRelisting = true
    const { explain } = await errors()
    while (link.isDoubted && link === this.#link && link.session) {
      link.isDoubted = false
      await this.#list(link, link.session, longestSilence(this.settings)).catch((error: unknown) => {
        const failure = explain(error)
        link.freshUntil = 0
        // One failed listing is no reason to cut off calls that may yet be answered.
        if (link.calls === 0 || failure.kind === 'timeout') this.#lose(link, failure, LINGER_MS)
      })
      await delay(RELIST_PAUSE_MS, undefined, { ref: false })
    }
    link.isRelisting = false
  }

  #lose(link: Link, failure: Failure, lingerMs = 0): void {
    if (link !== this.#link) return
    if (failure.message !== this.failure?.message) {
      this.#scope
        .use(logger)
        .warn([`MCP 服务 ${this.name} 不可用：${failure.explanation}`, ...this.#stderr.lines.slice(-5)].join('\n'))
    }
    this.state = 'failed'
    this.failure = failure
    if (Date.now() - (link.connectedAt ?? Infinity) > STEADY_MS) this.#failures = 0
    const pause = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS)
    this.#retry = setTimeout(() => this.connect(), pause).unref()
    this.#release(lingerMs)
  }

  #release(lingerMs: number): void {
    const link = this.#link
    this.#link = undefined
    this.#offered.replace([], this.settings)
    const close = async () => {
      if (lingerMs > 0) await delay(lingerMs)
      link?.ended.abort(this.failure)
      await link?.session?.close()
    }
    this.#closing = Promise.allSettled([this.#closing, close()]).then(() => {})
  }

  async #call(tool: Tool, args: Record<string, unknown>, signal: AbortSignal, mayRepeat = true): Promise<unknown> {
    if (this.state !== 'disconnected') await unlessAborted(this.connect(), signal)
    const link = this.#link
    const current = this.#offered.find(tool.name)
    if (!link?.session || !current || effectOf(current) !== effectOf(tool)) {
      throw new Failure('service', `MCP 服务 ${this.name} ${link ? '的这个工具变了' : '没有连上'}，调用没有执行`)
    }
    link.calls++
    const calling = link.session.call(current, args, this.#timeoutMs, signal)
    const outcome = await unlessAborted(calling, link.ended.signal).then(
      (result) => ({ result }),
      (error: unknown) => ({ error }),
    )
    link.calls--
    this.refresh()
    if ('result' in outcome) return fromMcpResult(outcome.result, this.settings.max_response_bytes)

    const { explain, neverRan, statusOf, wasRefused } = await errors()
    const failure = explain(outcome.error)
    if (neverRan(outcome.error)) {
      this.#lose(link, failure, LINGER_MS)
      if (mayRepeat) return this.#call(tool, args, signal, false)
    } else if (!statusOf(outcome.error)) {
      // The tool may have changed, or the service may have hung.
      void this.#relist(link)
    }
    const isTimeout = failure.kind === 'timeout'
    const cause = isTimeout ? `${this.settings.timeout_seconds} 秒内没有回答，已取消` : failure.message
    const mayHaveRun = effectOf(tool) !== 'read' && !neverRan(outcome.error) && !wasRefused(outcome.error)
    const message = `MCP 服务 ${this.name}：${cause}${mayHaveRun ? `，${UNKNOWN_OUTCOME}` : ''}`
    const hint = mayHaveRun ? DO_NOT_REPEAT : failure.hint
    throw new Failure(isTimeout ? 'timeout' : 'service', message, { hint, outcomeUnknown: mayHaveRun })
  }
}
