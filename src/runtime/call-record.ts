import { auditSink } from '../audit/record.ts'
import type { Failure } from '../core/failure.ts'
import { isRecord } from '../core/json-schema.ts'
import type { Source } from '../core/provenance.ts'
import type { Scope } from '../core/scope.ts'
import { type Caller, callerName, type Undo } from './caller.ts'
import { hasTrait, type NamedTool } from './catalog.ts'
import type { CallPlan } from './plan.ts'
import { recordedUndos } from './recorded-undos.ts'

/** A search's words are in each of its hits. Linking it to hundreds would cost more than the search did. */
const MOST_ARGUMENT_SOURCES = 20

/** One call's audit record, filled in as the call goes. */
export class CallRecord {
  /** Absent if there is no such tool. */
  tool: NamedTool | undefined
  plan: CallPlan | undefined
  undo: Undo | undefined
  /** The record of the call that this one has taken back. */
  undoes: number | undefined
  readonly #started = performance.now()

  write(scope: Scope, name: string, input: unknown, caller: Caller, failure?: Failure): void {
    const { tool, plan, undo, undoes } = this
    const isLogged = tool !== undefined && !hasTrait(tool.entry, 'unlogged')
    scope.use(auditSink)({
      time: Date.now(),
      via: caller.via,
      rule: caller.firing?.ruleId,
      caller: callerName(caller),
      chat: caller.chat,
      targets: isLogged ? plan?.targets : undefined,
      tool: name,
      effect: tool?.entry.effect,
      args: isLogged ? input : undefined,
      outcome: failure?.kind ?? 'ok',
      message: isLogged ? failure?.message : undefined,
      milliseconds: performance.now() - this.#started,
      sources: isLogged ? sourcesOfArguments(input, caller) : undefined,
      undoes,
      onStored: undo && ((id) => scope.use(recordedUndos).keep(id, undo)),
    })
  }
}

/** What a call's arguments may repeat: what its caller had read, what it found, and what it sent. */
function sourcesOfArguments(input: unknown, { provenance }: Caller): Source[] {
  const hasText = isRecord(input) && Object.values(input).some((value) => !['number', 'boolean'].includes(typeof value))
  return provenance && hasText ? [...provenance.basis.slice(-MOST_ARGUMENT_SOURCES), ...provenance.sent] : []
}
