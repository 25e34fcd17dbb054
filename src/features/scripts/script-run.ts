import { Failure, toFailure } from '../../core/failure.ts'
import { isRecord } from '../../core/json-schema.ts'
import { maskedJson } from '../../core/secrets.ts'
import { type Caller, callerName, restrict } from '../../runtime/caller.ts'
import { hasTrait, type NamedTool } from '../../runtime/catalog.ts'
import { notConfirmed } from '../../runtime/confirmation.ts'
import { shownInTurn } from '../../runtime/inner-calls.ts'
import type { Pipeline } from '../../runtime/pipeline.ts'
import { isAtLeast } from '../../runtime/roles.ts'
import { Page } from '../../runtime/values.ts'
import { BatchingTurn } from './approvals.ts'
import { scriptSandbox } from './sandbox.ts'

const LIMITS = { 工具调用: 500, 发消息: 100, 联网: 50 }
const MEMBER_LIMITS = { 工具调用: 100, 发消息: 5, 联网: 10 }
const MOST_RUNS = 5
const MOST_ROWS = 20_000
const MOST_REPLY_CHARS = 32_000_000
const NOT_FROM_SCRIPTS = ['run_script', 'call_tool', 'call_read_tool']

/**
 * One script, from its first call to its return value.
 *
 * From the first call that needs confirming, the run is only a rehearsal: nothing more is changed, and the questions
 * are collected. After one answer the script runs again. The calls that were really made are replayed from a journal,
 * and the rest now happen.
 */
export class ScriptRun {
  readonly #pipeline: Pipeline
  readonly #caller: Caller
  readonly #turn: BatchingTurn | undefined
  readonly #signal: AbortSignal
  readonly #journal: { request: string; reply: string }[] = []
  readonly #changes: string[] = []
  #position = 0
  #used = new Map<string, number>()
  #replyChars = 0

  constructor(pipeline: Pipeline, caller: Caller, signal: AbortSignal) {
    this.#pipeline = pipeline
    this.#signal = signal
    this.#turn = caller.turn && new BatchingTurn(caller.turn)
    this.#caller = restrict({ ...caller, turn: this.#turn, isScript: true }, ({ entry }) =>
      NOT_FROM_SCRIPTS.includes(entry.name)
        ? { reason: `脚本里不能用 ${entry.name}`, hint: '直接写 tools.工具名(参数)' }
        : undefined,
    )
  }

  async run(code: string, timezone: string): Promise<unknown> {
    const job = { code, now: Date.now(), timezone }
    try {
      for (let runs = 0; runs < MOST_RUNS; runs++) {
        this.#position = 0
        this.#replyChars = 0
        this.#used = new Map()
        const running = this.#pipeline.scope.use(scriptSandbox)(
          job,
          (name, args) => this.#answer(name, args),
          this.#signal,
          this.#isStaff ? undefined : callerName(this.#caller),
        )
        const failure = await running.then(() => undefined, toFailure)
        // A rehearsal may well trip over the blank results of what it did not really do.
        if (!this.#isRehearsing || failure?.kind === 'limit' || failure?.kind === 'timeout') return await running
        if (!(await this.#turn?.askPending(this.#signal)))
          throw notConfirmed('脚本里需要确认的操作', this.#turn?.confirm !== undefined)
      }
      throw new Failure('limit', `脚本要求确认的次数超过了 ${MOST_RUNS} 次`)
    } catch (error) {
      throw this.#withChanges(toFailure(error))
    }
  }

  get #isStaff(): boolean {
    return isAtLeast(this.#pipeline.policy.roleOf(this.#caller), 'admin')
  }

  get #isRehearsing(): boolean {
    return (this.#turn?.pending.length ?? 0) > 0
  }

  async #answer(name: string, argsJson: string): Promise<string> {
    const tool = this.#pipeline.registry.find(name)
    this.#count(tool)
    const request = name + argsJson
    const earlier = this.#journal[this.#position++]
    if (earlier && earlier.request !== request) throw new Failure('param', '脚本在确认前后的行为不一致，已停止')
    const reply = earlier?.reply ?? (await this.#perform(name, tool, argsJson))
    this.#replyChars += reply.length
    if (this.#replyChars > MOST_REPLY_CHARS) throw new Failure('limit', '脚本读取的数据太多')
    if (this.#turn && !earlier && !this.#isRehearsing) this.#journal.push({ request, reply })
    return reply
  }

  async #perform(name: string, tool: NamedTool | undefined, argsJson: string): Promise<string> {
    try {
      const args: unknown = argsJson === 'undefined' ? {} : JSON.parse(argsJson)
      if (tool && (await this.#mustWait(tool, args))) return maskedJson({ value: {} })
      const value = await shownInTurn(
        this.#turn,
        name,
        args,
        this.#pipeline.run(name, args, this.#caller, this.#signal),
      )
      if (tool?.entry.effect !== 'read') this.#changes.push(name)
      const whole = tool && value instanceof Page ? await this.#remainingPages(tool, args, value) : value
      return maskedJson({ value: whole })
    } catch (error) {
      const failure = toFailure(error)
      // A script must not get the chance to repeat it.
      if (failure.outcomeUnknown) throw failure
      return maskedJson({ error: `${name}：${failure.explanation}`, kind: failure.kind })
    }
  }

  async #mustWait(tool: NamedTool, args: unknown): Promise<boolean> {
    const turn = this.#turn
    const holdsPrivate = turn?.privacy.isPrivate || this.#caller.consent?.holdsMemories
    if (!turn || (tool.entry.effect === 'read' && !holdsPrivate)) return false
    // A call that cannot be prepared is left to fail, and be audited, in the ordinary way.
    const preview = await this.#pipeline.preview(tool, args, this.#caller).catch((error: unknown) => {
      if (this.#isRehearsing) throw error
    })
    if (!preview) return false
    const { proposal, effect } = preview
    if (proposal && !turn.isApproved(proposal)) return turn.pending.push(proposal) > 0
    return this.#isRehearsing && (effect !== 'read' || proposal !== undefined)
  }

  /** A script gets the whole list, unless it asked for a part. */
  async #remainingPages({ entry, form }: NamedTool, args: unknown, first: Page<unknown>): Promise<Page<unknown>> {
    const { offset, limit } = form.schema.properties ?? {}
    if (entry.effect !== 'read' || !offset || !limit || !isRecord(args) || args.limit !== undefined) return first
    let [{ items }, last] = [first, first]
    while (last.next_offset !== null && last.items.length > 0) {
      if (first.total > MOST_ROWS)
        throw new Failure('limit', `共 ${first.total} 条，超过了 ${MOST_ROWS} 条`, {
          hint: '用 offset 和 limit 分段取',
        })
      const rest = { ...args, offset: last.next_offset, limit: Math.min(MOST_ROWS, Number(limit.maximum ?? MOST_ROWS)) }
      last = (await this.#pipeline.run(form.name, rest, this.#caller, this.#signal)) as Page<unknown>
      items = items.concat(last.items)
    }
    return new Page(items, first.offset, first.total)
  }

  #count(tool: NamedTool | undefined): void {
    const has = (trait: Parameters<typeof hasTrait>[1]) => tool !== undefined && hasTrait(tool.entry, trait)
    const limits = this.#isStaff ? LIMITS : MEMBER_LIMITS
    const applies = { 工具调用: true, 发消息: has('speaks'), 联网: has('fetches url') || has('sends query') }
    for (const what of Object.keys(limits) as (keyof typeof limits)[]) {
      const used = (this.#used.get(what) ?? 0) + Number(applies[what])
      if (used > limits[what])
        throw new Failure('limit', `一个脚本里${what}最多 ${limits[what]} 次`, { hint: '分几次做' })
      this.#used.set(what, used)
    }
  }

  /** Whoever reads a failure must not take it that nothing happened. */
  #withChanges(failure: Failure): Failure {
    if (this.#changes.length === 0) return failure
    const counts = [...new Set(this.#changes)].map(
      (name) => `${name} ${this.#changes.filter((each) => each === name).length} 次`,
    )
    return new Failure(failure.kind, `${failure.message}\n在此之前已经执行了：${counts.join('、')}，不要重复`, failure)
  }
}
