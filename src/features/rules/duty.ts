import QuickLRU from 'quick-lru'
import { toFailure } from '../../core/failure.ts'
import { logger } from '../../core/log.ts'
import type { Scope } from '../../core/scope.ts'
import { DAY } from '../../core/time.ts'
import { qqAccount } from '../../qq/account.ts'
import { groupChat } from '../../qq/chat.ts'
import type { QQEvent } from '../../qq/events.ts'
import { Staleness } from '../../qq/staleness.ts'
import { isBlocked, isServed } from '../../runtime/admission.ts'
import { isBeyondRules } from '../../runtime/ranks.ts'
import { clock } from '../../store/clock.ts'
import { accountsOnDuty, dealtByAll } from './accounts.ts'
import { joinContent } from './content.ts'
import { Enforcer, type Firing } from './enforcer.ts'
import { firings } from './firings.ts'
import { FloodMeter } from './flood.ts'
import { hiddenContentOf, hidesContent } from './hidden-content.ts'
import { Matcher } from './matcher.ts'
import { type Occasion, occasionOf } from './occasion.ts'
import { Reports } from './reports.ts'
import { type Actions, polices, type Rule, testsText } from './rule.ts'
import { rules } from './store.ts'
import { RuleTimer } from './timer.ts'

const EVENTS_REMEMBERED = 2000

type Personal = Occasion & { userId: number }

/** Of two rules that would punish or answer the same thing, the sterner does. */
const severityOf = ({ actions: { kick, mute = 0, reject } }: Firing) =>
  kick || reject ? Number.MAX_SAFE_INTEGER : mute

/** Decides which of an account's rules an event sets off. */
export class Duty {
  readonly timer: RuleTimer
  readonly #scope: Scope
  readonly #reports: Reports
  readonly #enforcer: Enforcer
  readonly #staleness = new Staleness()
  readonly #heard = new QuickLRU<string, true>({ maxSize: EVENTS_REMEMBERED })
  /** By a group's list of rules, which is replaced when one is added or deleted. */
  readonly #matchers = new WeakMap<readonly Rule[], Promise<Matcher>>()
  readonly #floods = new WeakMap<Rule, FloodMeter>()
  readonly #underWay = new Set<Promise<unknown>>()
  readonly #closing = new AbortController()

  constructor(scope: Scope) {
    this.#scope = scope
    this.#reports = new Reports(scope)
    this.#enforcer = new Enforcer(scope, this.#reports)
    this.timer = new RuleTimer(scope, this.#enforcer, this.#reports)
    scope.use(firings).forgetOld()
    scope.every(DAY, () => scope.use(firings).forgetOld())
  }

  async hear(groupId: number, event: QQEvent): Promise<void> {
    if (this.#closing.signal.aborted || !isServed(this.#scope, groupChat(groupId))) return
    const work = Promise.all([this.#reviewCreator(groupId, event), this.#consider(groupId, event)])
    this.#underWay.add(work)
    await work.finally(() => this.#underWay.delete(work))
  }

  async close(): Promise<void> {
    this.#closing.abort()
    this.#enforcer.waves.endAll()
    await Promise.allSettled([...this.#underWay, this.timer.close()])
  }

  /** Someone who is demoted or leaves hears at once that their rules have lapsed, not at the next firing. */
  async #reviewCreator(groupId: number, event: QQEvent): Promise<void> {
    if (event.type !== 'notice' || (event.kind !== 'leave' && event.kind !== 'admin')) return
    for (const rule of this.#scope.use(rules).inGroup(groupId))
      if (rule.status === 'active' && rule.creator.userId === event.userId) await this.#enforcer.callerOf(rule)
  }

  async #consider(groupId: number, event: QQEvent): Promise<void> {
    const scope = this.#scope
    const occasion = occasionOf(groupId, event, scope.use(qqAccount).roster)
    if (!occasion?.userId || this.#isOwnAccount(occasion.userId) || this.#heard.has(`${groupId} ${occasion.key}`))
      return
    this.#heard.set(`${groupId} ${occasion.key}`, true)
    if (this.#staleness.isStale(new Date(occasion.time), scope.use(clock).forSchedule())) return

    const all = scope.use(rules).inGroup(groupId)
    const candidates = this.#candidates(all, occasion)
    if (candidates.length === 0) return
    if (scope.use(accountsOnDuty).size > 1) occasion.dealt = dealtByAll(scope, occasion)
    const matcher = await this.#matcherOf(all)
    const meets = matcher.read(occasion.content)
    const { message } = occasion
    const hides = message !== undefined && hidesContent(message)
    // A judge must see the whole of a message, so it waits for what is hidden.
    const plain = candidates.filter(({ terms }) => meets(terms) && !(hides && terms.judge))
    const acting = [this.#decide(plain, candidates, occasion)]
    const unmet = hides ? candidates.filter((rule) => !plain.includes(rule)) : []
    if (message && unmet.some(({ terms }) => testsText(terms) || terms.judge)) {
      const later = hiddenContentOf(scope, message).then((hidden) => {
        const whole = { ...occasion, content: joinContent([occasion.content, hidden]) }
        const meetsWhole = matcher.read(whole.content)
        const found = unmet.filter(({ terms }) => meetsWhole(terms))
        return this.#decide(found, [], whole)
      })
      acting.push(later)
    }
    await Promise.all(acting)
  }

  /** What any of the host's accounts does is no event for a rule, or two of them could answer each other for ever. */
  #isOwnAccount(userId: number): boolean {
    return [...this.#scope.use(accountsOnDuty)].some((account) => account.use(qqAccount).knownSelfId === userId)
  }

  #candidates(all: readonly Rule[], { on, userId, message }: Personal): Rule[] {
    const isSpared = isBeyondRules(this.#scope, { userId, role: message?.sender.role ?? 'member' })
    // Answering another bot could go on for ever.
    const isUnanswered = message?.sender.isRobot || isBlocked(this.#scope, userId)
    return all.filter(({ status, terms, creator }) => {
      if (status !== 'active' || terms.on !== on) return false
      if (!isSpared && !isUnanswered && creator.userId !== userId) return true
      return polices(terms) ? !isSpared && creator.userId !== userId : !isUnanswered
    })
  }

  #matcherOf(all: readonly Rule[]): Promise<Matcher> {
    const matcher = this.#matchers.get(all) ?? Matcher.of(all.map(({ terms }) => terms))
    this.#matchers.set(all, matcher)
    return matcher
  }

  /** Applies the conditions that are left, to rules whose text conditions hold. */
  async #decide(matched: Rule[], candidates: Rule[], occasion: Personal): Promise<void> {
    const passed = matched.filter((rule) => this.#isFlooded(rule, occasion))
    if (passed.length === 0 && occasion.on !== 'join_request') return
    const verdicts = Promise.all(passed.map((rule) => this.#verdictOf(rule, occasion)))
    const having = async (...wanted: string[]) => {
      const all = await verdicts
      return passed.filter((_, index) => wanted.includes(all[index] ?? ''))
    }
    if (occasion.on !== 'join_request') {
      const judged = having('yes').then((agreed) => this.#fire(agreed, occasion))
      await Promise.all([
        this.#fire(
          passed.filter(({ terms }) => !terms.judge),
          occasion,
        ),
        judged,
      ])
      return
    }

    // A request can be answered only once, so every judge is heard first, and one in doubt leaves it to a person.
    const [agreed, doubted] = [await having('yes', 'unasked'), await having('unsure')]
    if (doubted.some(({ terms }) => terms.reject)) occasion.dealt.add('answer')
    await this.#fire(agreed, occasion)
    if (doubted.length > 0 || occasion.dealt.has('answer')) return
    const others = candidates.filter((rule) => rule.terms.otherwise && !agreed.includes(rule))
    await this.#fire(others, occasion, ({ terms }) => terms.otherwise)
  }

  #isFlooded(rule: Rule, { userId, time }: Personal): boolean {
    if (!rule.terms.flood) return true
    const meter = this.#floods.get(rule) ?? new FloodMeter(rule.terms.flood)
    this.#floods.set(rule, meter)
    return meter.overflows(userId, time)
  }

  async #verdictOf(rule: Rule, occasion: Personal): Promise<'unasked' | 'yes' | 'no' | 'unsure'> {
    const question = rule.terms.judge
    if (!question) return 'unasked'
    const isBlank = !occasion.content.text.trim()
    if (isBlank && occasion.on === 'message') return 'no'
    try {
      // A rule that has lapsed must not go on spending the group's quota.
      if (!(await this.#enforcer.callerOf(rule))) return 'unsure'
      const { judge } = await import('./judge.ts')
      const verdict = isBlank ? 'unsure' : await judge(this.#scope, question, occasion, this.#closing.signal)
      if (verdict === 'unsure') await this.#reports.notify(rule, occasion, '我拿不准，没有处理，请你看看。')
      return verdict
    } catch (error) {
      const { kind, message } = toFailure(error)
      this.#scope.use(logger).debug(`规则 ${rule.id} 没能判断：${message}`)
      const cause = kind === 'limit' && message.includes('额度') ? '今天的额度用完了' : '模型现在用不了'
      const problem = `${cause}，这条规则暂时不起作用，请先自己留意`
      if (!this.#closing.signal.aborted) await this.#reports.trouble(rule, problem)
      return 'unsure'
    }
  }

  async #fire(matched: Rule[], occasion: Personal, actionsOf = this.#earnedBy(occasion)): Promise<void> {
    const log = this.#scope.use(firings)
    const due = matched.flatMap((rule) => {
      const id = rule.status === 'active' ? log.claim(rule, occasion.key, occasion.userId) : undefined
      if (id === undefined) return []
      const actions = actionsOf(rule)
      if (!actions) log.finish(id, '记了一次，还不到处理的次数')
      return actions ? { id, rule, occasion, actions } : []
    })
    if (due.length > 0) await this.#enforcer.enforce(due.sort((a, b) => severityOf(b) - severityOf(a)))
  }

  /** What a rule does about someone's match, given how many they have had in a day. */
  #earnedBy({ userId }: Personal): (rule: Rule) => Actions | undefined {
    return (rule) => {
      const { strikes = 1, escalate, ...actions } = rule.terms
      const count = strikes > 1 || escalate ? this.#scope.use(firings).strikes(rule, userId) : 1
      if (count < strikes) return undefined
      if (!escalate || count < escalate.strikes) return actions
      return { ...actions, mute: escalate.mute ?? actions.mute, kick: escalate.kick || actions.kick }
    }
  }
}
