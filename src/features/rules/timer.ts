import { configuration } from '../../core/config.ts'
import { toFailure } from '../../core/failure.ts'
import { logger } from '../../core/log.ts'
import type { Scope } from '../../core/scope.ts'
import { coreSettings } from '../../core/settings.ts'
import { MINUTE, SECOND } from '../../core/time.ts'
import { qqAccount } from '../../qq/account.ts'
import { groupChat } from '../../qq/chat.ts'
import { QQ } from '../../qq/qq.ts'
import { isServed } from '../../runtime/admission.ts'
import { clock } from '../../store/clock.ts'
import { spellTime } from '../../time-phrases/wall-clock.ts'
import type { Enforcer } from './enforcer.ts'
import { firings } from './firings.ts'
import { timedOccasion } from './occasion.ts'
import type { Reports } from './reports.ts'
import type { Rule } from './rule.ts'
import { rules } from './store.ts'
import { plainReason } from './wording.ts'

/** Timers stand still while a machine sleeps, so the clock is read this often. */
const LONGEST_SLEEP = 30 * SECOND
const RETRY_AFTER = 5 * SECOND
const MISSED_AFTER = 10 * MINUTE

const nextTimeOf = ({ status, dueAt = Infinity, endsAt = Infinity }: Rule) =>
  Math.min(status === 'active' ? dueAt : Infinity, endsAt)

/** Fires the rules that go by the clock. A start that was missed is skipped; an ending is made up however late. */
export class RuleTimer {
  readonly #scope: Scope
  readonly #enforcer: Enforcer
  readonly #reports: Reports
  readonly #running = new Map<Rule, Promise<void>>()
  readonly #retryAt = new WeakMap<Rule, number>()
  #timer: NodeJS.Timeout | undefined
  #isClosed = false

  constructor(scope: Scope, enforcer: Enforcer, reports: Reports) {
    this.#scope = scope
    this.#enforcer = enforcer
    this.#reports = reports
  }

  wake(): void {
    clearTimeout(this.#timer)
    if (this.#isClosed) return
    const now = this.#scope.use(clock).forSchedule()
    let soonest = Infinity
    for (const rule of this.#scope.use(rules).all) {
      if (this.#running.has(rule)) continue
      const wait = Math.max(nextTimeOf(rule) - now, (this.#retryAt.get(rule) ?? 0) - performance.now())
      if (wait > 0) soonest = Math.min(soonest, wait)
      else this.#running.set(rule, this.#attend(rule, now))
    }
    if (soonest < Infinity) this.#timer = setTimeout(async () => this.wake(), Math.min(soonest, LONGEST_SLEEP))
  }

  async close(): Promise<void> {
    this.#isClosed = true
    clearTimeout(this.#timer)
    await Promise.all(this.#running.values())
  }

  async #attend(rule: Rule, now: number): Promise<void> {
    try {
      // Throws while QQ is out of reach. Nothing is claimed yet, so it is simply tried again.
      const { online } = await new QQ(this.#scope.use(qqAccount)).api.getStatus()
      if (online === false) this.#retryAt.set(rule, performance.now() + RETRY_AFTER)
      else if ((rule.endsAt ?? Infinity) <= now) await this.#end(rule)
      else await this.#start(rule, now)
    } catch (error) {
      this.#scope.use(logger).debug(`规则 ${rule.id} 稍后再试`, error)
      this.#retryAt.set(rule, performance.now() + RETRY_AFTER)
    }
    this.#running.delete(rule)
    this.wake()
  }

  async #start(rule: Rule, now: number): Promise<void> {
    const scope = this.#scope
    const [{ nextOccurrence }, { endAfter }] = await Promise.all([
      import('../../time-phrases/recurrence.ts'),
      import('./until.ts'),
    ])
    const { groupId, terms, repeat, dueAt, status } = rule
    if (status !== 'active' || dueAt === undefined) return
    const { timezone } = scope.use(configuration).read(coreSettings)
    const occasion = timedOccasion(groupId, dueAt)
    const isSkipped = dueAt < rule.activeSince || !isServed(scope, groupChat(groupId))
    const isMissed = isSkipped || now - dueAt > MISSED_AFTER
    const id = scope.use(firings).claim(rule, occasion.key)
    if (id !== undefined && isMissed) {
      scope.use(firings).finish(id, '错过了时间，没有执行')
      if (!isSkipped) await this.#reports.trouble(rule, `${spellTime(dueAt, timezone)} 我不在线，这一次没有执行`)
    } else if (id !== undefined) {
      // Stored first, so that a crash cannot leave the start done and its ending forgotten.
      if (terms.until)
        scope.use(rules).update(rule, { endsAt: terms.ending?.at ?? endAfter(dueAt, terms.until, timezone) })
      await this.#enforcer.enforce([{ id, rule, occasion, actions: terms }])
      if (rule.status === 'lapsed') scope.use(rules).update(rule, { endsAt: undefined })
    }
    const next = repeat && nextOccurrence(repeat, Math.max(now, dueAt), timezone)
    const isOver = next === undefined && rule.status === 'active'
    scope.use(rules).update(rule, isOver ? { status: 'ended', dueAt: undefined } : { dueAt: next })
  }

  async #end(rule: Rule): Promise<void> {
    const { groupId, endsAt = 0, terms } = rule
    const { name = '', arguments: args, label } = terms.ending ?? {}
    const occasion = timedOccasion(groupId, endsAt)
    const caller = await this.#enforcer.callerOf(rule)
    let problem = caller ? undefined : '创建者已经没有这个权限'
    if (caller) {
      await this.#enforcer.call(rule, occasion, caller, name, args).catch((error: unknown) => {
        const failure = toFailure(error)
        // Setting a switch twice does no harm, so even an unknown outcome is tried again.
        if (failure.kind === 'connect' || failure.kind === 'timeout') throw failure
        problem = plainReason(failure)
      })
    }
    const log = this.#scope.use(firings)
    const id = log.claim(rule, `end ${endsAt}`)
    if (id !== undefined) log.finish(id, problem ? `没能${label}：${problem}` : `已${label}`)
    this.#scope.use(rules).update(rule, { endsAt: undefined })
    if (problem) await this.#reports.handOver(rule, `没能${label}：${problem}`)
  }
}
