import { Emitter } from '../core/emitter.ts'
import { accountService } from '../core/scope.ts'
import type { CallPlan } from './plan.ts'

/** One call in the pipeline, also from within a script. `given` is its arguments as written. Nothing is masked. */
export type CallEvent = { plan: CallPlan; given: unknown } & ({ type: 'proposed' } | { type: 'ran'; value: unknown })

/** A call is `proposed` when it needs its caller's confirmation, and `ran` once it has succeeded. */
export const callEvents = accountService('call events', () => new Emitter<CallEvent>())
