import * as z from 'zod'
import { Failure } from '../core/failure.ts'
import { jsonIn } from '../core/json.ts'
import { type Scope, sharedService } from '../core/scope.ts'
import { MEGABYTE } from '../core/size.ts'
import { HOUR, SECOND } from '../core/time.ts'
import type { Reply } from './exchange.ts'
import { serviceOutcomes } from './service-outcomes.ts'
import { trustedHttp } from './trusted.ts'
import { type Query, urlBelow } from './url.ts'

export interface ServiceOptions {
  /** What errors call it. */
  name: string
  baseUrl: string
  headers?: Record<string, string>
  timeoutMs: number
  signal?: AbortSignal
  /** What to do about a failure, by HTTP status and otherwise. */
  hints?: { [status: number]: string; otherwise?: string }
  /** For how many milliseconds a reply forbids further requests. Services ban hosts that keep asking. */
  restAfter?: (reply: Reply) => number
  /** The name under which `serviceOutcomes` is told whether it answers as it should. */
  notedAs?: string
}

export interface Ask {
  query?: Query
  /** Makes the request a POST. */
  json?: unknown
  headers?: Record<string, string>
  /** Error statuses that are an answer rather than a failure. */
  tolerate?: number[]
}

export class ServiceFailure extends Failure {
  /** How long the service asked to be left alone. */
  retryAfterMs = 0
}

const STATUS_WORDS: Record<number, string> = {
  401: '密钥无效',
  402: '余额不足',
  403: '拒绝了请求',
  412: '拦截了请求',
  429: '请求太频繁',
}

/** These say that one word or address was no good, and nothing of the service. */
const ABOUT_THE_QUESTION = [400, 422, 451]

const words = z.string().min(1)
const complaint = z.union([
  z.object({ error: z.object({ message: words }) }).transform(({ error }) => error.message),
  z.object({ error: z.object({ detail: words }) }).transform(({ error }) => error.detail),
  z.object({ error: z.object({ info: words }) }).transform(({ error }) => error.info),
  z.object({ detail: z.object({ error: words }) }).transform(({ detail }) => detail.error),
  z.object({ error: words }).transform(({ error }) => error),
  z.object({ message: words }).transform(({ message }) => message),
  z.object({ msg: words }).transform(({ msg }) => msg),
  z.object({ reason: words }).transform(({ reason }) => reason),
])

/** Rate-limit messages like to quote the caller's address, which is not for members to see. */
const IP_ADDRESS = /\b\d{1,3}(\.\d{1,3}){3}\b|\b[\da-f]{4}(:[\da-f]{0,4}){2,7}/gi

const restsUntil = sharedService('resting services', () => new Map<string, number>())

/** One use of a service at a configured address. Whatever goes wrong is a `service` failure that names it. */
export class OutsideService {
  readonly #scope: Scope
  readonly #options: ServiceOptions
  readonly #deadline: number

  constructor(scope: Scope, options: ServiceOptions) {
    this.#scope = scope
    this.#options = options
    this.#deadline = performance.now() + options.timeoutMs
  }

  get baseUrl(): string {
    return this.#options.baseUrl
  }

  async request(path: string, ask?: Ask): Promise<Reply> {
    const reply = await this.#send(path, ask)
    this.#noted(undefined)
    return reply
  }

  async #send(path: string, { query, json, headers, tolerate }: Ask = {}): Promise<Reply> {
    const { baseUrl, signal, timeoutMs } = this.#options
    const seconds = Math.ceil(((this.#scope.use(restsUntil).get(this.#allowance) ?? 0) - Date.now()) / SECOND)
    if (seconds > 0) throw this.failure(`请求太频繁，要等 ${seconds} 秒`, this.#options.hints?.[429])
    const isPost = json !== undefined
    const reply = await this.#scope
      .use(trustedHttp)
      .request(urlBelow(baseUrl, path, query), {
        method: isPost ? 'POST' : 'GET',
        body: isPost ? JSON.stringify(json) : undefined,
        headers: { ...(isPost && { 'content-type': 'application/json' }), ...this.#options.headers, ...headers },
        timeoutMs: Math.max(1, this.#deadline - performance.now()),
        maxBytes: 4 * MEGABYTE,
        signal,
      })
      .catch((error) => {
        if (signal?.aborted || !(error instanceof Failure)) throw error
        const what = error.kind === 'timeout' ? `${timeoutMs / SECOND} 秒内没有回答` : error.message
        throw this.#noted(this.failure(what, error.hint))
      })
    this.rest(this.#options.restAfter?.(reply) ?? 0)
    if ((reply.status >= 200 && reply.status < 300) || tolerate?.includes(reply.status)) return reply
    const refusal = this.refusal(reply)
    throw ABOUT_THE_QUESTION.includes(reply.status) ? refusal : this.#noted(refusal)
  }

  #noted<F extends Failure | undefined>(failure: F): F {
    const { notedAs } = this.#options
    if (notedAs) this.#scope.use(serviceOutcomes).note(notedAs, failure)
    return failure
  }

  /** Fails this service's requests for a while, without sending them. */
  rest(ms: number): void {
    if (ms > 0) this.#scope.use(restsUntil).set(this.#allowance, Date.now() + Math.min(ms, HOUR))
  }

  /** Another address or key has a limit of its own. */
  get #allowance(): string {
    return `${this.baseUrl} ${this.#options.headers?.authorization}`
  }

  async text(path: string, ask?: Ask): Promise<string> {
    return new TextDecoder().decode((await this.request(path, ask)).bytes)
  }

  async json<T>(path: string, schema: z.ZodType<T>, ask?: Ask): Promise<T> {
    const value = this.parse(new TextDecoder().decode((await this.#send(path, ask)).bytes), schema)
    this.#noted(undefined)
    return value
  }

  parse<T>(text: string, schema: z.ZodType<T>): T {
    const value = jsonIn(text)
    if (value === undefined) throw this.#noted(this.failure('回复不是 JSON，可能被拦截了，或服务已经关闭'))
    const result = schema.safeParse(value)
    if (result.success) return result.data
    const where = result.error.issues[0]?.path.join('.')
    const said = complaint.safeParse(value).data
    throw this.failure(`回复与预期不符${where ? `（${where}）` : ''}${said ? `，它说：${said}` : '，接口可能变了'}`)
  }

  /** The failure that an error status stands for. */
  refusal(reply: Reply): ServiceFailure {
    const { status, bytes } = reply
    const said = complaint.safeParse(jsonIn(bytes.toString())).data
    const summary = `${STATUS_WORDS[status] ?? '出错了'}（HTTP ${status}）${said ? `：${said}` : ''}`
    return Object.assign(this.failure(summary, this.#options.hints?.[status]), { retryAfterMs: retryAfter(reply) })
  }

  failure(what: string, hint = this.#options.hints?.otherwise): ServiceFailure {
    return new ServiceFailure('service', `${this.#options.name}：${what.replace(IP_ADDRESS, '*').slice(0, 300)}`, {
      hint,
    })
  }
}

/** In milliseconds. 0 if the reply does not say. */
export function retryAfter({ headers: { 'retry-after': when = '' } }: Reply): number {
  return Number(when) * SECOND || Date.parse(when) - Date.now() || 0
}
