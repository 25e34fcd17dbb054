import { Failure, toFailure } from '../../core/failure.ts'
import type { Scope } from '../../core/scope.ts'
import { history } from '../../history/history.ts'
import { qqAccount } from '../../qq/account.ts'
import { groupChat } from '../../qq/chat.ts'
import { QQ } from '../../qq/qq.ts'
import { displayName } from '../../qq/roster.ts'
import type { Caller } from '../../runtime/caller.ts'
import { pipeline } from '../../runtime/pipeline.ts'
import { isBeyondRules } from '../../runtime/ranks.ts'
import { undoStacks } from '../../runtime/undo-stacks.ts'
import { firings } from './firings.ts'
import { keeperOf } from './listing.ts'
import { Mutes } from './mutes.ts'
import type { Occasion } from './occasion.ts'
import { type Reports, repeating } from './reports.ts'
import { standingOfRule } from './rights.ts'
import { type Actions, argumentsFor, BREAKER, polices, punishes, type Rule, type ToolCall } from './rule.ts'
import { segmentsOf, Waves } from './speech.ts'
import { describeActions, plainReason } from './wording.ts'

/** One rule's answer to one event. */
export interface Firing {
  id: number
  rule: Rule
  occasion: Occasion
  actions: Actions
}

interface Step {
  label: string
  /** Of all the steps with this name, only one is taken for an event, whichever rules call for them. */
  once: string
  take(): Promise<unknown>
}

/** Carries out firings, as their rules' creators and through the pipeline. */
export class Enforcer {
  readonly waves = new Waves()
  readonly #mutes = new Mutes()
  readonly #scope: Scope
  readonly #reports: Reports

  constructor(scope: Scope, reports: Reports) {
    this.#scope = scope
    this.#reports = reports
  }

  /**
   * Takes one event's firings in order. Each settles what it will do before the next does, and then they act side by
   * side. Returns whether everything was done.
   */
  async enforce(all: Firing[]): Promise<boolean> {
    const admissions = await Promise.all(all.map((firing) => this.#admit(firing).catch(toFailure)))
    const results = all.map(async (firing, index) => {
      const admission = admissions[index] as Caller | Failure | string
      if (admission instanceof Failure) return this.#finish(firing, [], [`没有执行：${plainReason(admission)}`])
      if (typeof admission === 'string') return this.#finish(firing, [admission], [])
      return this.#act(firing, admission)
    })
    return (await Promise.all(results)).every(Boolean)
  }

  /** As whom a rule acts now, or undefined if it has lapsed, which its creator is then told. */
  async callerOf(rule: Rule): Promise<Caller | undefined> {
    const { lapse, caller, isRankUnknown } = await standingOfRule(this.#scope, rule)
    if (isRankUnknown) throw new Failure('connect', '查不到创建者现在的身份')
    if (lapse) await this.#reports.halt(rule, 'lapsed', lapse)
    return lapse || !caller ? undefined : { ...caller, via: 'rule', chat: groupChat(rule.groupId) }
  }

  /** Makes one call for a rule. */
  call(rule: Rule, occasion: Occasion, creator: Caller, name: string, args: unknown): Promise<unknown> {
    const { on, groupId, userId, message, content, time } = occasion
    const tools = this.#scope.use(pipeline)
    const entry = tools.registry.find(name)?.entry
    const keeper = keeperOf(this.#scope, rule)
    return tools.run(name, args, {
      ...creator,
      message,
      // What a custom tool does in turn is the operator's own code, and has its creator's rights.
      approved: entry?.source === 'custom' ? undefined : [entry?.name ?? name],
      firing: {
        ruleId: rule.id,
        // What `run` does may be in another group, and much later.
        members: name === rule.terms.run?.name ? undefined : creator.firing?.members,
        event: {
          ...{ rule_id: rule.id, type: on, group_id: groupId, user_id: userId, name: occasion.name },
          ...{ message_id: message?.id, text: content.text, time: new Date(time).toISOString() },
        },
        onUndoable: (undo) => {
          if (keeper) this.#scope.use(undoStacks).push(groupChat(groupId), keeper, { undo, time: Date.now() })
        },
      },
    })
  }

  /** The caller, or why nothing is to be done. A message's own word on its sender's rank may be out of date. */
  async #admit({ rule, occasion }: Firing): Promise<Caller | string> {
    const { on, groupId, userId } = occasion
    const { api, account } = new QQ(this.#scope.use(qqAccount))
    const isPoliced = polices(rule.terms) && on !== 'join_request'
    const isMember = userId !== undefined && on !== 'leave' && on !== 'join_request'
    const finding = isMember && (isPoliced || !occasion.name) ? api.findMember(groupId, userId) : undefined
    const members = new Map(userId && finding && isPoliced ? [[userId, finding]] : [])
    if (isPoliced && account.knownSelfId) {
      const bot = api.findMember(groupId, account.knownSelfId)
      // Its failure is for the call that needs it to report.
      bot.catch(() => {})
      members.set(account.knownSelfId, bot)
    }
    const [caller, member] = await Promise.all([this.callerOf(rule), isPoliced ? finding : finding?.catch(() => {})])
    if (!caller) return '规则已失效，没有执行'
    if (member && isPoliced && isBeyondRules(this.#scope, member)) return '对方是管理员，没有处理'
    if (member) occasion.name ||= displayName(member)
    else if (userId && !occasion.name) occasion.name = (await api.getProfile(userId).catch(() => {}))?.nickname ?? ''
    return { ...caller, firing: { ruleId: rule.id, members } }
  }

  async #act(firing: Firing, caller: Caller): Promise<boolean> {
    const { id, rule, occasion, actions } = firing
    if (rule.status !== 'active') return this.#finish(firing, ['规则已停止，没有执行'], [])
    const steps = this.#stepsOf(firing, caller).filter(({ once }) => !occasion.dealt.has(once))
    for (const { once } of steps) occasion.dealt.add(once)
    // Counted before anything is awaited, or a raid would be past the breaker before it tripped.
    const isTripped = punishes(actions) && this.#scope.use(firings).notePunishment(rule, id) >= BREAKER.people
    const halting =
      isTripped && this.#reports.halt(rule, 'paused', `${BREAKER.minutes} 分钟内处罚了 ${BREAKER.people} 个人`)

    const [done, failed]: [string[], string[]] = [[], []]
    for (const { label, once, take } of steps) {
      // Nobody is told that they were punished when they were not.
      if (once === 'warning' && done.length === 0 && failed.length > 0) continue
      try {
        await take()
        done.push(`已${label}`)
      } catch (error) {
        // A tool's own error may repeat the message, and a firing must keep none of it.
        failed.push(`没能${label}：${once.startsWith('run') ? '详情请主人看调用记录' : plainReason(toFailure(error))}`)
      }
    }
    if (actions.notify && occasion.userId !== keeperOf(this.#scope, rule)) {
      const isWaiting = occasion.flag !== undefined && !occasion.dealt.has('answer')
      const sequel = [...done, ...failed, ...(isWaiting ? ['等你处理'] : [])].join('；')
      done.push((await this.#reports.notify(rule, occasion, sequel)) ? '已告诉创建者' : '没有告诉创建者')
    }
    await halting
    return this.#finish(firing, done, failed)
  }

  #stepsOf({ rule, occasion, actions }: Firing, caller: Caller): Step[] {
    const { recall, mute, kick, approve, reject, say, run } = actions
    const { on, groupId: group_id, userId: user_id, message, flag } = occasion
    const call = (name: string, args: unknown) => this.call(rule, occasion, caller, name, args)
    const steps: Step[] = []
    const add = (once: string, label: string, take: Step['take']) => steps.push({ once, label, take })

    if (recall && message && !this.#scope.use(history).isRecalled(message.chat, message.id))
      add('recall', '撤回', () => call('recall_message', { message_id: message.id }))
    if (kick) add('sanction', '踢出群', () => call('kick_member', { group_id, user_id }))
    else if (mute) {
      const write = () => call('mute_member', { group_id, user_id, duration: mute })
      add('sanction', describeActions({ mute }), () => this.#mutes.impose(occasion, mute, write))
    }
    if (approve || reject) {
      const answer = { flag, approve: !reject, reason: typeof reject === 'string' ? reject : undefined }
      add('answer', reject ? '拒绝申请' : '通过申请', () => call('set_group_add_request', answer))
    }
    if (run) {
      const take = (tool: ToolCall) => repeating(occasion, () => call(tool.name, argumentsFor(tool, user_id)))
      add(`run ${JSON.stringify(run)}`, run.label ?? '调用工具', () => take(run))
    }
    if (say) {
      const speak = (people: Occasion[]) => call('send_raw_message', { group_id, segments: segmentsOf(say, people) })
      const comesInWaves = on === 'join' || on === 'leave'
      add(punishes(actions) ? 'warning' : `say ${say}`, '发言', () =>
        comesInWaves ? this.waves.join(`${group_id} ${on} ${say}`, occasion, speak) : speak([occasion]),
      )
    }
    return steps
  }

  async #finish({ id, rule }: Firing, done: string[], failed: string[]): Promise<boolean> {
    this.#scope.use(firings).finish(id, [...done, ...failed].join('；') || '已由别的规则处理')
    if (failed.length > 0) await this.#reports.trouble(rule, failed.join('；'))
    return failed.length === 0
  }
}
