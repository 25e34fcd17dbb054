import { setTimeout as sleep } from 'node:timers/promises'
import { configuration } from '../core/config.ts'
import { Emitter } from '../core/emitter.ts'
import { Failure, messageOf } from '../core/failure.ts'
import { logger } from '../core/log.ts'
import { type Scope, sharedService } from '../core/scope.ts'
import { MINUTE, SECOND } from '../core/time.ts'
import { connectionsOf } from './connection.ts'
import { PROGRESS } from './exchange.ts'
import { CAUSES, explain, type ModelHealth } from './health.ts'
import { modelHttp, wholeFetch } from './http.ts'
import type { Connection } from './protocol.ts'
import { ModelFailure, type Reason } from './refusal.ts'
import { MODEL_LISTS, type ModelList, modelSettings } from './settings.ts'

const RETRY_DELAYS = [0.5 * SECOND, 2 * SECOND]
const LONGEST_RETRY_DELAY = 10 * SECOND
const SLOW_MODEL_REST = 5 * MINUTE

/** What only the operator can mend. */
const PROBLEMS: Reason[] = ['key', 'balance', 'region']

export interface Incident {
  provider: string
  state: Reason | 'recovered'
  /** For the operator to read. */
  message: string
}

export interface FallbackOptions {
  signal?: AbortSignal
  /** The `provider/model` to try first, so that one turn stays with one model. */
  prefer?: string
  /** The one `provider/model` to try. */
  only?: string
  /** How long a model may be silent, in milliseconds. Defaults to `models.timeout_seconds`. */
  timeout?: number
  /** Asks each model once, however it fails. */
  skipsRetries?: boolean
}

/** One try at one model. Its `fetch` ends at the deadline and throws on an HTTP error. */
export type Attempt<T> = (connection: Connection, fetch: typeof globalThis.fetch, deadline: AbortSignal) => Promise<T>

/** Walks a model list: repeats what may pass, moves on from what will not, and reports refused keys and balances. */
export class Fallback {
  /** Once when a provider starts refusing our key, balance or region, and once when it stops. */
  readonly incidents = new Emitter<Incident>()
  readonly #scope: Scope
  readonly #refusing = new Set<string>()
  readonly #lastOutcome = new Map<string, ModelFailure | 'ok'>()
  readonly #restingUntil = new Map<string, number>()

  constructor(scope: Scope) {
    this.#scope = scope
  }

  /** Throws a `ModelFailure` on an HTTP error. */
  readonly fetch: typeof fetch = (url, init) => wholeFetch(this.#scope.use(modelHttp))(url, init)

  /** Every model that a list names, once. */
  health(): ModelHealth[] {
    const { models } = this.#scope.use(configuration).read(modelSettings)
    return [...new Set(MODEL_LISTS.flatMap((list) => models[list]))].map((name) => {
      const last = this.#lastOutcome.get(name)
      if (!last) return { name, state: 'unused', reason: '启动以来还没有用过' }
      if (last === 'ok') return { name, state: 'ok', reason: '上一次请求正常' }
      return { name, state: 'failing', reason: explain(last) }
    })
  }

  async run<T>(list: ModelList, options: FallbackOptions, attempt: Attempt<T>): Promise<T> {
    const failures: [Connection, ModelFailure][] = []
    for (const connection of this.#inOrder(list, options)) {
      try {
        const result = await this.#withRetries(connection, options, attempt)
        this.#noteSuccess(connection)
        return result
      } catch (error) {
        if (!(error instanceof ModelFailure)) throw error
        this.#noteFailure(connection, error)
        failures.push([connection, error])
      }
    }
    const [, decisive] = failures.find(([, { reason }]) => reason === 'rejected') ?? failures[0] ?? []
    if (!decisive) {
      throw new Failure('unsupported', `还没有配置 models.${list}`, {
        hint: `在 config.yaml 的 models.providers 里加上服务商，再把 服务商名/模型名 填进 models.${list}`,
      })
    }
    const causes = failures.map(([{ name }, { message }]) => `${name}：${message}`).join('\n')
    const mayBeContent = failures.some(([, failure]) => failure.mayBeContent)
    throw Object.assign(new ModelFailure(decisive.reason, causes), { mayBeContent })
  }

  #inOrder(list: ModelList, { prefer, only }: FallbackOptions): Connection[] {
    const isResting = (name: string) => (this.#restingUntil.get(name) ?? 0) > Date.now()
    const rank = ({ name }: Connection) => (name === prefer ? 0 : isResting(name) ? 2 : 1)
    return connectionsOf(this.#scope.use(configuration), list)
      .filter(({ name }) => name === (only ?? name))
      .sort((a, b) => rank(a) - rank(b))
  }

  async #withRetries<T>(connection: Connection, options: FallbackOptions, attempt: Attempt<T>): Promise<T> {
    for (const backOff of options.skipsRetries ? [] : RETRY_DELAYS) {
      try {
        return await this.#once(connection, options, attempt)
      } catch (error) {
        if (!(error instanceof ModelFailure) || error.reason !== 'transient') throw error
        const delay = error.retryAfter ?? backOff
        if (delay > LONGEST_RETRY_DELAY) throw error
        await sleep(Math.max(0, delay), undefined, { signal: options.signal })
      }
    }
    return this.#once(connection, options, attempt)
  }

  async #once<T>(connection: Connection, options: FallbackOptions, attempt: Attempt<T>): Promise<T> {
    const { timeout_seconds } = this.#scope.use(configuration).read(modelSettings).models
    const timeout = options.timeout ?? timeout_seconds * SECOND
    const request = new AbortController()
    const abort = () => request.abort()
    const timer = setTimeout(abort, timeout)
    request.signal.addEventListener(PROGRESS, () => timer.refresh())
    options.signal?.addEventListener('abort', abort)
    try {
      options.signal?.throwIfAborted()
      const { signal } = request
      return await attempt(connection, (url, init) => this.fetch(url, { ...init, signal }), signal)
    } catch (error) {
      options.signal?.throwIfAborted()
      if (request.signal.aborted) throw new ModelFailure('slow', `${timeout / SECOND} 秒没有动静`)
      if (error instanceof ModelFailure || (error instanceof Failure && error.kind === 'param')) throw error
      // What remains is a dropped connection or a reply that could not be read.
      throw new ModelFailure('transient', describeCauses(error))
    } finally {
      clearTimeout(timer)
      options.signal?.removeEventListener('abort', abort)
    }
  }

  #noteSuccess({ name, provider }: Connection): void {
    this.#lastOutcome.set(name, 'ok')
    this.#restingUntil.delete(name)
    if (!this.#refusing.delete(name)) return
    this.incidents.emit({ provider, state: 'recovered', message: `模型 ${name} 已恢复` })
  }

  #noteFailure({ name, provider }: Connection, failure: ModelFailure): void {
    const { reason } = failure
    this.#scope.use(logger).warn(`模型 ${name} 请求失败`, failure)
    this.#lastOutcome.set(name, failure)
    if (reason === 'slow') this.#restingUntil.set(name, Date.now() + SLOW_MODEL_REST)
    if (!PROBLEMS.includes(reason) || this.#refusing.has(name)) return
    this.#refusing.add(name)
    this.incidents.emit({ provider, state: reason, message: `模型 ${name} 的${CAUSES[reason]}：${failure.hint}` })
  }
}

function describeCauses(error: unknown): string {
  const cause = error instanceof Error && error.cause instanceof Error ? `（${messageOf(error.cause)}）` : ''
  return `${messageOf(error)}${cause}`.slice(0, 500)
}

export const modelFallback = sharedService('model fallback', (scope) => new Fallback(scope))
