import { configuration } from '../core/config.ts'
import { Failure, toFailure } from '../core/failure.ts'
import { folders, hasHome } from '../core/home.ts'
import { logger } from '../core/log.ts'
import { notePersonal, Provenance } from '../core/provenance.ts'
import { accountService, type Scope } from '../core/scope.ts'
import { maskedJson, maskSecrets } from '../core/secrets.ts'
import { coreSettings } from '../core/settings.ts'
import { MINUTE } from '../core/time.ts'
import { qqAccount } from '../qq/account.ts'
import { afterwordOf } from './afterword.ts'
import { type Proposal, propose } from './asking/question.ts'
import { callEvents } from './call-events.ts'
import { CallRecord } from './call-record.ts'
import { type Caller, restrict } from './caller.ts'
import type { NamedTool } from './catalog.ts'
import { noteResult, proposalFor, requireConfirmation } from './confirmation.ts'
import { ToolContext } from './context.ts'
import { Deadline, overran } from './deadline.ts'
import { withIgnored } from './ignored.ts'
import { overflow } from './overflow.ts'
import type { CallPlan } from './plan.ts'
import { Policy } from './policy.ts'
import { type Prepared, prepare, summon } from './preparation.ts'
import { recordedUndos } from './recorded-undos.ts'
import { type Registry, registry } from './registry.ts'
import { type Rendering, render } from './render.ts'
import { isAtLeast, type Role } from './roles.ts'
import type { Effect } from './traits.ts'
import { Delegation } from './values.ts'

const DEFAULT_TIMEOUT = 2 * MINUTE
const DEFAULT_MAX_CHARS = 16_000

export interface CallOptions {
  signal?: AbortSignal
  /** The longest text to show at once. */
  maxChars?: number
}

/** `afterword` is present if the call was a turn's write that succeeded in full. See `afterwordOf`. */
export type Outcome = Rendering & ({ ok: true; value: unknown; afterword?: string } | { ok: false; failure: Failure })

interface Finished {
  value: unknown
  afterword?: string
}

interface Preview {
  effect: Effect
  role: Role
  args: unknown
  /** Present if the caller would be asked first. */
  proposal?: Proposal
  describe(): Proposal
}

type TracedCaller = Caller & { provenance: Provenance }

/** Not a spread: adding a key to one takes Node 20 ten times as long, and slows every later read of the copy. */
const withOwnProvenance = (caller: Caller): TracedCaller =>
  Object.assign({}, caller, { provenance: new Provenance(caller.provenance ?? Provenance.current) })

/** The one way to run a tool, whichever door the call came through and whoever wrote the tool. */
export class Pipeline {
  readonly scope: Scope
  readonly registry: Registry
  readonly policy: Policy

  constructor(scope: Scope) {
    this.scope = scope
    this.registry = scope.use(registry)
    this.policy = new Policy(scope)
  }

  /** Runs a tool and writes its result for a model. Never throws. */
  async call(name: string, input: unknown, caller: Caller, options: CallOptions = {}): Promise<Outcome> {
    const { signal, maxChars = DEFAULT_MAX_CHARS } = options
    const traced = withOwnProvenance(caller)
    const show = (text: string) => this.scope.use(overflow).cap(maskSecrets(text), maxChars, traced)
    try {
      const { value, afterword } = await this.#traced(name, input, traced, signal)
      const { text, attachments } = render(value, this.scope.use(configuration).read(coreSettings).timezone, maxChars)
      return { ok: true, value, afterword, text: show(text), attachments }
    } catch (error) {
      const failure = toFailure(error)
      // Hides the home's path from a chat, since it often holds the operator's user name.
      const data = caller.chat && this.scope.use(hasHome) && this.scope.use(folders).data
      const text = data ? String(failure).replaceAll(data, 'data') : String(failure)
      return { ok: false, failure, text: show(text), attachments: [] }
    }
  }

  /** Runs a tool and returns its whole value, or throws a `Failure`. */
  async run(name: string, input: unknown, caller: Caller, signal?: AbortSignal): Promise<unknown> {
    return (await this.#traced(name, input, withOwnProvenance(caller), signal)).value
  }

  #traced(name: string, input: unknown, caller: TracedCaller, signal?: AbortSignal): Promise<Finished> {
    // Without a home nothing is stored, and tracing would only slow every promise down.
    if (!this.scope.use(hasHome)) return this.#run(name, input, caller, signal)
    return caller.provenance.trace(() => this.#run(name, input, caller, signal))
  }

  async #run(name: string, input: unknown, caller: Caller, signal?: AbortSignal): Promise<Finished> {
    const { registry, scope } = this
    const record = new CallRecord()
    let finished: Finished
    try {
      const known = caller.builtinOnly ? registry.builtin(name) : (caller.tools?.get(name) ?? registry.find(name))
      record.tool = known ?? (await summon(this, name, caller))
      finished = await this.#execute(record.tool, input ?? {}, caller, signal, record)
    } catch (error) {
      const failure = toFailure(error)
      if (failure.kind === 'internal') scope.use(logger).error(`工具 ${name} 出错`, failure)
      record.write(scope, name, input, caller, failure)
      // A refusal may list people's names.
      if (caller.consent) caller.consent.holdsOthersWords = true
      throw failure
    }
    if (finished.value instanceof Delegation) {
      const { name, args, restriction } = finished.value
      return this.#traced(name, args, withOwnProvenance(restriction ? restrict(caller, restriction) : caller), signal)
    }
    record.undoes = caller.undoes && scope.use(recordedUndos).settle(caller.undoes, finished.value)
    record.write(scope, name, input, caller)
    return finished
  }

  /** What a call would do, and what its caller would be asked first, without making it. */
  async preview(tool: NamedTool, input: unknown, caller: Caller): Promise<Preview> {
    const prepared = await prepare(this, tool, input, caller, new Deadline(undefined))
    const { plan, args } = prepared
    const proposal = await this.#propose(prepared)
    return { effect: plan.effect, role: plan.role, args, proposal, describe: () => propose(prepared, '') }
  }

  /** Whether the caller may use this built-in tool. */
  allows(name: string, caller: Caller): boolean {
    const tool = this.registry.builtin(name)
    return tool !== undefined && !this.policy.obstacle(tool, caller)
  }

  /** Every tool that the caller may use, each under the first of its names that is open to them. */
  permitted(caller: Caller): NamedTool[] {
    const isOpen = (tool: NamedTool) => !this.policy.obstacle(tool, caller)
    if (caller.tools) return [...caller.tools.values()].filter(isOpen)
    return this.registry.entries.flatMap((entry) => this.registry.namedTools(entry).find(isOpen) ?? [])
  }

  async #execute(
    tool: NamedTool,
    input: unknown,
    caller: Caller,
    signal: AbortSignal | undefined,
    record: CallRecord,
  ): Promise<Finished> {
    const deadline = new Deadline(signal)
    let prepared = await prepare(this, tool, input, caller, deadline)
    record.plan = prepared.plan
    if (caller.turn) prepared = await this.#confirm(prepared, input, deadline, signal)

    const { plan, definition, args, given } = prepared
    deadline.throwIfAborted()
    for (const charge of plan.charges) charge()
    const context = new ToolContext(plan, deadline, (undo) => (record.undo = undo))
    caller.turn?.privacy.inherit(plan.result)
    notePersonal(plan.role !== 'member' && (plan.effect === 'read' || plan.tool.entry.source !== 'builtin'))

    // Longer than the connection's timeout, whose error says more about what happened.
    const timeoutMs =
      definition.timeoutMs ?? Math.max(DEFAULT_TIMEOUT, 2 * (this.scope.find(qqAccount)?.connection.timeoutMs ?? 0))
    const value = await deadline.race(
      () => definition.run(args, context),
      timeoutMs,
      () => overran(plan.effect, timeoutMs, `${tool.form.name} `),
    )
    if (!(value instanceof Delegation)) noteResult(plan, value)
    this.scope.find(callEvents)?.emit({ type: 'ran', plan, given, value })
    const result = withIgnored(value, definition, given)
    const isTurnsWrite = caller.turn && plan.effect !== 'read'
    return { value: result, afterword: isTurnsWrite ? afterwordOf(result, definition, context) : undefined }
  }

  async #propose(prepared: Prepared): Promise<Proposal | undefined> {
    const proposal = await proposalFor(prepared, this.policy)
    if (proposal) this.scope.find(callEvents)?.emit({ type: 'proposed', plan: prepared.plan, given: prepared.given })
    return proposal
  }

  async #confirm(prepared: Prepared, input: unknown, deadline: Deadline, signal: AbortSignal | undefined) {
    const { plan, args } = prepared
    const { tool, caller } = plan
    const proposal = await this.#propose(prepared)
    if (!proposal) {
      // The rank in a message comes from the implementation's cache, which can outlast a demotion.
      const restsOnRank = plan.role === 'manager' || (plan.weighsRank && plan.callerRole === 'manager')
      const current = restsOnRank && !caller.role ? await withCurrentRank(plan) : caller
      return current.groupRole === caller.groupRole ? prepared : prepare(this, tool, input, current, deadline)
    }
    await requireConfirmation(proposal, caller, tool.form.name, signal)

    // The wait was long enough for ranks, switches and names to have changed.
    const again = await prepare(this, tool, input, await withCurrentRank(plan), deadline)
    if (again.plan.effect === plan.effect && maskedJson(again.args) === maskedJson(args)) return again
    throw new Failure('denied', `${tool.form.name} 没有执行：等待确认期间，它的对象变了`)
  }
}

async function withCurrentRank({ caller, callerRole, qq }: CallPlan): Promise<Caller> {
  if (caller.chat?.type !== 'group' || caller.userId === undefined || isAtLeast(callerRole, 'admin')) return caller
  const member = await qq.api.findMember(caller.chat.id, caller.userId)
  if (!member) throw new Failure('denied', '调用者已不在这个群里')
  return { ...caller, groupRole: member.role }
}

/** A tool that acts for its caller uses this too, so whatever it runs passes the policy again. */
export const pipeline = accountService('pipeline', (scope) => new Pipeline(scope))
