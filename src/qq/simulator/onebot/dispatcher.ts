import { messageOf } from '../../../core/failure.ts'
import type { Calls, ReceivedRequest } from '../calls.ts'
import type { Action } from './actions/action.ts'
import { ACTIONS } from './actions/index.ts'
import { envelope, type Outcome, unknownAction } from './envelopes.ts'
import { readAsNapuketto } from './napuketto.ts'
import { type ParameterReader, parameterReader } from './parameters.ts'
import type { Qq } from './qq.ts'
import { Refusal } from './refusal.ts'

/** The transport's side of one request. */
export interface Line {
  answer(json: string, outcome: Outcome): void
  stall(): void
  drop(): void
}

const NEEDS_QQ = /^_?(send|set|del|delete|upload|create)_|_poke$/

/** Takes a request from either transport to its action. */
export class Dispatcher {
  readonly #qq: Qq
  readonly #served = new Map<string, { run: Action; read: ParameterReader }>()
  readonly #calls: Calls

  constructor(qq: Qq, calls: Calls) {
    this.#qq = qq
    this.#calls = calls
    for (const [name, run] of Object.entries(ACTIONS)) {
      const read = parameterReader(qq.dialect, name)
      if (read) this.#served.set(name, { run, read })
    }
  }

  /** `size` is that of the request on the wire. */
  dispatch(request: ReceivedRequest, echo: unknown, size: number, line: Line): void {
    this.#calls.serve<Outcome>(request, size, {
      ...line,
      act: () => this.#act(request),
      succeed: (data) => ({ data }),
      refuse: (retcode, wording) => new Refusal('failed', wording, retcode),
      answer: (outcome) =>
        line.answer(JSON.stringify(envelope(this.#qq.dialect, request.transport, outcome, echo)), outcome),
    })
  }

  #act({ action, params, transport }: ReceivedRequest): Outcome {
    const qq = this.#qq
    const name = qq.is('snowluma', 'lagrange')
      ? action
      : action.replace(qq.is('go-cqhttp') ? /_async$/ : /_(async|rate_limited)$/, '')
    const served = this.#served.get(name)
    if (!served) return unknownAction(qq.dialect, transport, action)
    try {
      let checked = served.read(params)
      if (qq.is('napuketto')) checked = checked.with(readAsNapuketto(qq, name, params))
      if (!qq.world.online && NEEDS_QQ.test(name))
        qq.refuse({ default: 'not logged in', snowluma: 'link to QQ is down' })
      return { data: served.run(checked, qq) }
    } catch (error) {
      return error instanceof Refusal ? error : new Refusal('failed', `simulator error: ${messageOf(error)}`)
    }
  }
}
