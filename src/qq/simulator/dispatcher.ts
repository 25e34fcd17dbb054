import { messageOf } from '../../core/failure.ts'
import type { Disposer } from '../../core/scope.ts'
import type { Action } from './actions/action.ts'
import { ACTIONS } from './actions/index.ts'
import { BoundedList, MEBIBYTE } from './bounded.ts'
import { envelope, type Outcome, type Transport, unknownAction } from './envelopes.ts'
import { type ParameterReader, parameterReader } from './parameters.ts'
import type { Qq } from './qq.ts'
import { Refusal } from './refusal.ts'

export interface ReceivedRequest {
  action: string
  /** As they arrived, before any check or default. */
  params: Record<string, unknown>
  transport: Transport
}

export type Fault =
  /** Acts at once and answers late. */
  | { type: 'late'; ms: number }
  /** Acts; then HTTP sends its headers and no body, and WebSocket sends nothing. */
  | { type: 'stall' }
  /** Acts, then destroys the socket. */
  | { type: 'drop' }
  | { type: 'refuse'; retcode: number; wording: string; act?: boolean }
  /** Answers ok with this, without acting. */
  | { type: 'reply'; data: unknown }

export interface Injection {
  action?: string
  transport?: Transport
  /** The default is once. May be `Infinity`. */
  times?: number
  fault: Fault
}

/** The transport's side of one request. */
export interface Line {
  answer(json: string, outcome: Outcome): void
  stall(): void
  drop(): void
}

const NEEDS_QQ = /^_?(send|set|del|delete|upload|create)_|_poke$/

/** Takes a request from either transport to its action, and injects faults on the way. */
export class Dispatcher {
  readonly requests = new BoundedList<ReceivedRequest>({ count: 5000, bytes: 16 * MEBIBYTE })
  readonly #qq: Qq
  readonly #served = new Map<string, { run: Action; read: ParameterReader }>()
  readonly #injections = new Set<Injection & { times: number }>()
  readonly #lateAnswers = new Set<NodeJS.Timeout>()

  constructor(qq: Qq) {
    this.#qq = qq
    for (const [name, run] of Object.entries(ACTIONS)) {
      const read = parameterReader(qq.dialect, name)
      if (read) this.#served.set(name, { run, read })
    }
  }

  inject(injection: Injection): Disposer {
    const pending = { ...injection, times: injection.times ?? 1 }
    if (pending.times > 0) this.#injections.add(pending)
    return () => this.#injections.delete(pending)
  }

  /** `size` is that of the request on the wire. */
  dispatch(request: ReceivedRequest, echo: unknown, size: number, line: Line): void {
    this.requests.push(request, size)
    const fault = this.#takeFault(request)
    const outcome = this.#outcome(request, fault)
    const json = JSON.stringify(envelope(this.#qq.dialect, request.transport, outcome, echo))
    if (fault?.type === 'stall') line.stall()
    else if (fault?.type === 'drop') line.drop()
    else if (fault?.type !== 'late') line.answer(json, outcome)
    else {
      const timer = setTimeout(() => {
        this.#lateAnswers.delete(timer)
        line.answer(json, outcome)
      }, fault.ms)
      this.#lateAnswers.add(timer)
    }
  }

  close(): void {
    for (const timer of this.#lateAnswers) clearTimeout(timer)
  }

  #takeFault({ action, transport }: ReceivedRequest): Fault | undefined {
    for (const injection of this.#injections) {
      if ((injection.action ?? action) !== action || (injection.transport ?? transport) !== transport) continue
      if (--injection.times <= 0) this.#injections.delete(injection)
      return injection.fault
    }
    return undefined
  }

  #outcome(request: ReceivedRequest, fault: Fault | undefined): Outcome {
    if (fault?.type === 'reply') return { data: fault.data }
    if (fault?.type !== 'refuse') return this.#act(request)
    if (fault.act) this.#act(request)
    return new Refusal('failed', fault.wording, fault.retcode)
  }

  #act({ action, params, transport }: ReceivedRequest): Outcome {
    const qq = this.#qq
    const name = qq.is('snowluma', 'lagrange')
      ? action
      : action.replace(qq.is('go-cqhttp') ? /_async$/ : /_(async|rate_limited)$/, '')
    const served = this.#served.get(name)
    if (!served) return unknownAction(qq.dialect, transport, action)
    try {
      const checked = served.read(params)
      if (!qq.world.online && NEEDS_QQ.test(name))
        qq.refuse({ default: 'not logged in', snowluma: 'link to QQ is down' })
      return { data: served.run(checked, qq) }
    } catch (error) {
      return error instanceof Refusal ? error : new Refusal('failed', `simulator error: ${messageOf(error)}`)
    }
  }
}
