import { auditSink } from '../audit/record.ts'
import { configuration } from '../core/config.ts'
import { Failure, toFailure } from '../core/failure.ts'
import { folders, hasHome } from '../core/home.ts'
import { isRecord } from '../core/json-schema.ts'
import { logger } from '../core/log.ts'
import { nearestName } from '../core/nearest.ts'
import { notePersonal, Provenance, type Source } from '../core/provenance.ts'
import { accountService, type Scope } from '../core/scope.ts'
import { maskedJson, maskSecrets } from '../core/secrets.ts'
import { coreSettings } from '../core/settings.ts'
import { MINUTE } from '../core/time.ts'
import { describeProblems, validate } from '../core/validate.ts'
import { qqAccount } from '../qq/account.ts'
import { DO_NOT_REPEAT, UNKNOWN_OUTCOME } from '../qq/refusal.ts'
import { afterwordOf } from './afterword.ts'
import { type Proposal, propose, questionAbout } from './asking/question.ts'
import { withoutBlanks } from './blank-arguments.ts'
import { callEvents } from './call-events.ts'
import { type Caller, callerName, restrict, type Undo } from './caller.ts'
import { hasTrait, type NamedTool } from './catalog.ts'
import { notConfirmed, noteResult, proposalFor, requireApproval } from './confirmation.ts'
import { ToolContext } from './context.ts'
import { Deadline } from './deadline.ts'
import { withIgnored } from './ignored.ts'
import { overflow } from './overflow.ts'
import { CallPlan } from './plan.ts'
import { Policy } from './policy.ts'
import { checkBotRank } from './ranks.ts'
import { recordedUndos } from './recorded-undos.ts'
import { resolveReferences } from './reference.ts'
import { type AdaptedTool, type Registry, registry, type ToolCode } from './registry.ts'
import { type Rendering, render } from './render.ts'
import { isAtLeast, type Role } from './roles.ts'
import { signatureOf } from './signature.ts'
import type { Effect } from './traits.ts'
import { Delegation } from './values.ts'

/** A search's words are in each of its hits. Linking it to hundreds would cost more than the search did. */
const MOST_ARGUMENT_SOURCES = 20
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

/** What a running call leaves for its audit record. */
interface Recording {
  plan?: CallPlan
  keepUndo(undo: Undo): void
}

interface Prepared {
  plan: CallPlan
  definition: ToolCode
  args: unknown
  /** The arguments as written. */
  given: unknown
}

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
    const provenance = new Provenance(caller.provenance ?? Provenance.current)
    const show = (text: string) => this.scope.use(overflow).cap(maskSecrets(text), maxChars, { ...caller, provenance })
    try {
      const { value, afterword } = await this.#traced(name, input, { ...caller, provenance }, signal)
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
    return (await this.#traced(name, input, caller, signal)).value
  }

  #traced(name: string, input: unknown, caller: Caller, signal?: AbortSignal): Promise<Finished> {
    // Without a home nothing is stored, and tracing would only slow every promise down.
    if (!this.scope.use(hasHome)) return this.#run(name, input, caller, signal)
    const provenance = new Provenance(caller.provenance ?? Provenance.current)
    return provenance.trace(() => this.#run(name, input, { ...caller, provenance }, signal))
  }

  async #run(name: string, input: unknown, caller: Caller, signal?: AbortSignal): Promise<Finished> {
    const started = performance.now()
    let tool = caller.builtinOnly ? this.registry.builtin(name) : (caller.tools?.get(name) ?? this.registry.find(name))
    let onStored: ((id: number) => void) | undefined
    const recording: Recording = {
      keepUndo: (undo) => {
        onStored = (id) => this.scope.use(recordedUndos).keep(id, undo)
      },
    }
    const record = (failure?: Failure, undoes?: number) => {
      const isLogged = tool !== undefined && !hasTrait(tool.entry, 'unlogged')
      this.scope.use(auditSink)({
        time: Date.now(),
        via: caller.via,
        rule: caller.firing?.ruleId,
        caller: callerName(caller),
        chat: caller.chat,
        targets: isLogged ? recording.plan?.targets : undefined,
        tool: name,
        effect: tool?.entry.effect,
        args: isLogged ? input : undefined,
        outcome: failure?.kind ?? 'ok',
        message: isLogged ? failure?.message : undefined,
        milliseconds: performance.now() - started,
        sources: isLogged ? sourcesOfArguments(input, caller) : undefined,
        undoes,
        onStored,
      })
    }

    let finished: Finished
    try {
      tool ??= await this.#summon(name, caller)
      finished = await this.#execute(tool, input ?? {}, caller, signal, recording)
    } catch (error) {
      const failure = toFailure(error)
      if (failure.kind === 'internal') this.scope.use(logger).error(`工具 ${name} 出错`, failure)
      record(failure)
      // A refusal may list people's names.
      if (caller.consent) caller.consent.holdsOthersWords = true
      throw failure
    }
    if (finished.value instanceof Delegation) {
      const { name, args, restriction } = finished.value
      return this.#traced(name, args, restriction ? restrict(caller, restriction) : caller, signal)
    }
    record(undefined, caller.undoes && this.scope.use(recordedUndos).settle(caller.undoes, finished.value))
    return finished
  }

  /** What a call would do, and what its caller would be asked first, without making it. */
  async preview(tool: NamedTool, input: unknown, caller: Caller): Promise<Preview> {
    const prepared = await this.#prepare(tool, input, caller, new Deadline(undefined))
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
    recording: Recording,
  ): Promise<Finished> {
    const deadline = new Deadline(signal)
    let prepared = await this.#prepare(tool, input, caller, deadline)
    recording.plan = prepared.plan
    if (caller.turn) prepared = await this.#confirm(prepared, input, deadline, signal)

    const { plan, definition, args, given } = prepared
    deadline.throwIfAborted()
    for (const charge of plan.charges) charge()
    const context = new ToolContext(plan, deadline, recording.keepUndo)
    caller.turn?.privacy.inherit(plan.result)
    notePersonal(plan.role !== 'member' && (plan.effect === 'read' || plan.tool.entry.source !== 'builtin'))

    // Longer than the connection's timeout, whose error says more about what happened.
    const timeoutMs =
      definition.timeoutMs ?? Math.max(DEFAULT_TIMEOUT, 2 * (this.scope.find(qqAccount)?.connection.timeoutMs ?? 0))
    const value = await deadline.race(
      () => definition.run(args, context),
      timeoutMs,
      () => overran(plan, timeoutMs),
    )
    if (!(value instanceof Delegation)) noteResult(plan, value)
    this.scope.find(callEvents)?.emit({ type: 'ran', plan, given, value })
    const result = withIgnored(value, definition, given)
    const isTurnsWrite = caller.turn && plan.effect !== 'read'
    return { value: result, afterword: isTurnsWrite ? afterwordOf(result, definition, context) : undefined }
  }

  /** Authorises, validates and resolves. It has no effects, so it can be repeated after a confirmation. */
  async #prepare(tool: AdaptedTool, input: unknown, caller: Caller, deadline: Deadline): Promise<Prepared> {
    const { entry, form } = tool
    this.#authorise(tool, caller)
    const code = this.registry.loaded(entry) ?? (await this.registry.load(entry))
    const definition = tool.adapt?.(code) ?? code
    const check = (given: unknown) =>
      definition.validate?.(given, caller) ??
      validate(definition.aliases?.[form.name]?.input ?? definition.input, form.schema, given)
    const isRead = entry.effect === 'read'
    let parsed = await check(caller.turn ? withoutBlanks(input, form.schema, isRead) : input)
    if (!parsed.ok && caller.turn) parsed = await check(withoutBlanks(input, form.schema, isRead, parsed.problems))
    if (!parsed.ok) {
      const hint = `按 ${signatureOf(form, caller.chat)} 修改`
      throw new Failure('param', `${form.name} 的参数不对：\n${describeProblems(parsed.problems)}`, { hint })
    }

    const plan = new CallPlan(tool, caller, this.scope, this.policy, deadline)
    try {
      await resolveReferences(parsed.value, plan)
      await definition.prepare?.(parsed.value, plan)
      // It is imported late because it needs the database, which a home-less MCP server never loads.
      if (definition.quota)
        (await import('./quota.ts')).chargeDaily(plan, definition.quota(this.scope.use(configuration)))
      plan.settle()
      requireApproval(plan)
      if (entry.unsupportedOn.some((id) => id.startsWith(`${plan.qq.account.connection.protocol.key}/`))) {
        await plan.qq.implementation()
        this.#authorise(tool, caller)
      }
      if (plan.botRole) await checkBotRank(plan)
    } catch (error) {
      plan.lookups.inherit(plan.result)
      throw error
    } finally {
      // The names found in another chat show in a refusal or a question just as they would in a result.
      caller.turn?.privacy.inherit(plan.lookups)
    }
    return { plan, definition, args: parsed.value, given: parsed.conformed }
  }

  #authorise(tool: NamedTool, caller: Caller): void {
    const obstacle = this.policy.obstacle(tool, caller)
    if (obstacle) throw obstacle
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
      return current.groupRole === caller.groupRole ? prepared : this.#prepare(tool, input, current, deadline)
    }
    if (!(await caller.turn?.confirm?.(questionAbout(proposal), signal, proposal.identity))) {
      throw notConfirmed(tool.form.name, caller.turn?.confirm !== undefined)
    }

    // The wait was long enough for ranks, switches and names to have changed.
    const again = await this.#prepare(tool, input, await withCurrentRank(plan), deadline)
    if (again.plan.effect === plan.effect && maskedJson(again.args) === maskedJson(args)) return again
    throw new Failure('denied', `${tool.form.name} 没有执行：等待确认期间，它的对象变了`)
  }

  /** A name that is not known may belong to a service that nobody has needed yet. */
  async #summon(name: string, caller: Caller): Promise<NamedTool> {
    const awaited = [...this.registry.awaited].find(({ prefix }) => name.startsWith(prefix))
    if (awaited) {
      this.#authorise(awaited.standIn(name), caller)
      await awaited.require(caller)
    }
    const tool = awaited && this.registry.find(name)
    if (!tool) throw this.#unknownTool(name, caller)
    return tool
  }

  #unknownTool(name: string, caller: Caller): Failure {
    const known = caller.tools ? [...caller.tools.keys()] : this.registry.names
    const guess = nearestName(name, known)
    const hint = guess ? `是不是想用 ${guess}？` : `用 ${caller.tools ? 'tools/list' : 'tool_search'} 查找`
    return new Failure('param', `没有叫 ${name.slice(0, 100)} 的工具`, { hint })
  }
}

/** What a call's arguments may repeat: what its caller had read, what it found, and what it sent. */
function sourcesOfArguments(input: unknown, { provenance }: Caller): Source[] {
  const hasText = isRecord(input) && Object.values(input).some((value) => !['number', 'boolean'].includes(typeof value))
  return provenance && hasText ? [...provenance.basis.slice(-MOST_ARGUMENT_SOURCES), ...provenance.sent] : []
}

async function withCurrentRank({ caller, callerRole, qq }: CallPlan): Promise<Caller> {
  if (caller.chat?.type !== 'group' || caller.userId === undefined || isAtLeast(callerRole, 'admin')) return caller
  const member = await qq.api.findMember(caller.chat.id, caller.userId)
  if (!member) throw new Failure('denied', '调用者已不在这个群里')
  return { ...caller, groupRole: member.role }
}

function overran({ tool, effect }: CallPlan, timeoutMs: number): Failure {
  const message = `${tool.form.name} 在 ${timeoutMs / 1000} 秒内没有完成`
  if (effect === 'read') return new Failure('timeout', message)
  return new Failure('timeout', `${message}，${UNKNOWN_OUTCOME}`, { hint: DO_NOT_REPEAT, outcomeUnknown: true })
}

/** A tool that acts for its caller uses this too, so whatever it runs passes the policy again. */
export const pipeline = accountService('pipeline', (scope) => new Pipeline(scope))
