import { configuration } from '../../core/config.ts'
import { Failure, toFailure } from '../../core/failure.ts'
import { SECOND } from '../../core/time.ts'
import { qqAccount } from '../../qq/account.ts'
import { formatCq } from '../../qq/segments.ts'
import { type Caller, restrict, type Turn } from '../../runtime/caller.ts'
import { noteResult, proposalFor, requireConfirmation } from '../../runtime/confirmation.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { overran } from '../../runtime/deadline.ts'
import { shownInTurn } from '../../runtime/inner-calls.ts'
import { pipeline } from '../../runtime/pipeline.ts'
import { CallPlan } from '../../runtime/plan.ts'
import { readOnly } from '../../runtime/read-only.ts'
import { fetchGuarded } from './fetch.ts'
import type { Pool } from './pool.ts'
import type { CallFacts, FetchRequest, Finished, Request } from './protocol.ts'
import { customToolSettings } from './settings.ts'
import type { ToolSpec } from './spec.ts'

/** How long a call may wait for a free process. The tool's own timeout starts after that. */
const LONGEST_WAIT_MS = 45 * SECOND

/** One call of a custom tool: its clock, and whatever it asks baibao to do for its caller. */
export class Bridge {
  /** How the tool's requests to baibao failed. If it throws one of these reworded, the kind is kept. */
  readonly failures: Failure[] = []
  readonly #spec: ToolSpec
  readonly #context: ToolContext
  readonly #timeoutMs: number
  #stop: (reason: unknown) => void = () => {}
  #clock: NodeJS.Timeout | undefined
  #questions = 0
  #requests: AbortController | undefined

  constructor(spec: ToolSpec, context: ToolContext) {
    const { timeout_seconds } = context.use(configuration).read(customToolSettings).custom_tools
    this.#spec = spec
    this.#context = context
    this.#timeoutMs = spec.timeoutMs ?? timeout_seconds * SECOND
  }

  async run(pool: Pool, args: unknown): Promise<Finished> {
    const { signal } = this.#context
    const cancel = () => this.#stop(signal.reason)
    signal.addEventListener('abort', cancel)
    const attempt = () =>
      pool.use(
        (process) => {
          this.#stopAfter(
            this.#timeoutMs,
            () => overran(this.#spec.entry.effect, this.#timeoutMs),
            (reason) => process.end(reason),
          )
          return process.call(this.#spec.name, args, this.#facts, (request) => this.#serve(request))
        },
        (leave) =>
          this.#stopAfter(LONGEST_WAIT_MS, () => new Failure('limit', '同时进行的调用太多，这次没有执行'), leave),
      )
    try {
      const finished = (await attempt()) ?? (await attempt())
      if (finished) return finished
      throw new Failure('service', '它的进程没有响应，调用没有执行')
    } finally {
      clearTimeout(this.#clock)
      this.#clock = undefined
      signal.removeEventListener('abort', cancel)
      this.#requests?.abort(new Failure('timeout', '调用已经结束'))
    }
  }

  #stopAfter(milliseconds: number, reason: () => Failure, stop: (reason: unknown) => void): void {
    clearTimeout(this.#clock)
    this.#stop = stop
    this.#clock = setTimeout(() => this.#questions === 0 && stop(reason()), milliseconds)
  }

  get #facts(): CallFacts {
    const { caller, role, timezone, scope } = this.#context
    const { userId, chat, groupRole, message } = caller
    const client = scope.find(qqAccount)
    return {
      role,
      userId,
      chat,
      groupRole,
      timezone,
      selfId: client?.knownSelfId,
      dialect: client?.knownImplementation?.name,
      event: caller.firing?.event,
      message: message && {
        ...{ id: message.id, time: Math.floor(+message.time / SECOND), segments: message.segments },
        ...{ nickname: message.sender.nickname, card: message.sender.card, cq: formatCq(message.segments) },
      },
    }
  }

  async #serve(request: Request): Promise<unknown> {
    this.#requests ??= new AbortController()
    const { signal } = this.#requests
    try {
      if (request.kind === 'fetch') return await this.#fetch(request, signal)
      const { name, args } = request
      const actor = { ...this.#actor, builtinOnly: request.builtinOnly || name === this.#spec.name }
      const running = this.#context.use(pipeline).run(name, args, actor, signal)
      return await shownInTurn(this.#context.caller.turn, name, args, running)
    } catch (error) {
      this.failures.push(toFailure(error))
      throw error
    }
  }

  /** The caller, wrapped so that the tool's clock stops while a person is being asked to confirm. */
  get #caller(): Caller {
    const { caller } = this.#context
    const { turn } = caller
    if (!turn?.confirm) return caller
    const patient: Turn = {
      privacy: turn.privacy,
      origin: turn.origin ?? turn,
      onUndoable: turn.onUndoable?.bind(turn),
      confirm: async (...asked) => {
        this.#questions++
        try {
          return (await turn.confirm?.(...asked)) ?? false
        } finally {
          this.#questions--
          this.#clock?.refresh()
        }
      },
    }
    return { ...caller, turn: patient }
  }

  get #actor(): Caller {
    const { name, runAs, entry } = this.#spec
    // With `runAs` the operator has vouched for what the file does, and a member's 确认 would add nothing to that.
    const actor: Caller = runAs
      ? { ...this.#context.caller, role: runAs, turn: undefined, approved: undefined }
      : this.#caller
    return entry.effect === 'read' ? restrict(actor, readOnly(`${name} 声明了 effect: 'read'`, '去掉这个声明')) : actor
  }

  async #fetch(request: FetchRequest, signal: AbortSignal): Promise<unknown> {
    const { scope } = this.#context
    const { policy } = scope.use(pipeline)
    const { entry } = this.#spec
    const caller = this.#caller
    const plan = new CallPlan(
      { entry: { ...entry, traits: ['fetches url'] }, form: entry.forms[0] },
      caller,
      scope,
      policy,
    )
    plan.effect = 'read'
    const { url, method, headers, body } = request
    const args = { url, headers, body: body && Buffer.from(body, 'base64').toString() }
    const summary = /^get$/i.test(method ?? 'get') ? '访问一个网址' : '向一个网址提交内容'
    const proposal = await proposalFor({ plan, definition: { summary }, args }, policy)
    if (proposal) await requireConfirmation(proposal, caller, 'fetch', signal)
    noteResult(plan, undefined)
    return fetchGuarded(scope, request, signal)
  }
}
