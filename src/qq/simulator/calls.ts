import type { Disposer } from '../../core/scope.ts'
import { BoundedList, MEBIBYTE } from './bounded.ts'

export type Transport = 'http' | 'ws'

export interface ReceivedRequest {
  action: string
  /** As they arrived, before any check or default. */
  params: Record<string, unknown>
  transport: Transport
  /** On the official API, where it names the chat. */
  path?: string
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

/** One request, in a player's own terms. */
export interface Call<Outcome> {
  act(): Outcome
  succeed(data: unknown): Outcome
  refuse(retcode: number, wording: string): Outcome
  answer(outcome: Outcome): void
  stall(): void
  drop(): void
}

/** Keeps the requests that a player gets, and injects faults into them. */
export class Calls {
  readonly requests = new BoundedList<ReceivedRequest>({ count: 5000, bytes: 16 * MEBIBYTE })
  readonly #injections = new Set<Injection & { times: number }>()
  readonly #lateAnswers = new Set<NodeJS.Timeout>()

  inject(injection: Injection): Disposer {
    const pending = { ...injection, times: injection.times ?? 1 }
    if (pending.times > 0) this.#injections.add(pending)
    return () => this.#injections.delete(pending)
  }

  /** `size` is that of the request on the wire. */
  serve<Outcome>(request: ReceivedRequest, size: number, call: Call<Outcome>): void {
    this.requests.push(request, size)
    const fault = this.#takeFault(request)
    const outcome = outcomeOf(call, fault)
    if (fault?.type === 'stall') call.stall()
    else if (fault?.type === 'drop') call.drop()
    else if (fault?.type !== 'late') call.answer(outcome)
    else {
      const timer = setTimeout(() => {
        this.#lateAnswers.delete(timer)
        call.answer(outcome)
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
}

function outcomeOf<Outcome>(call: Call<Outcome>, fault: Fault | undefined): Outcome {
  if (fault?.type === 'reply') return call.succeed(fault.data)
  if (fault?.type !== 'refuse') return call.act()
  if (fault.act) call.act()
  return call.refuse(fault.retcode, fault.wording)
}
