import { auditSink } from '../../audit/record.ts'
import { type Failure, toFailure } from '../../core/failure.ts'
import { logger } from '../../core/log.ts'
import { messageSource, noteRead, Provenance } from '../../core/provenance.ts'
import type { Scope } from '../../core/scope.ts'
import { clip, oneLine } from '../../core/text.ts'
import { HOUR, MINUTE } from '../../core/time.ts'
import { history } from '../../history/history.ts'
import { qqAccount } from '../../qq/account.ts'
import { type Chat, groupChat, privateChat } from '../../qq/chat.ts'
import { QQ } from '../../qq/qq.ts'
import { textSegment } from '../../qq/segments.ts'
import { lastTroubles } from './health.ts'
import { keeperOf } from './listing.ts'
import type { Occasion } from './occasion.ts'
import type { Rule, Trigger } from './rule.ts'
import { rules } from './store.ts'
import { personOf, STATUS_LABELS } from './wording.ts'

const MOST_NOTICES = 20
const NOTICE_SPAN = 10 * MINUTE
const LONGEST_EXCERPT = 200
const LONGEST_NAME = 20

const HAPPENED: Record<Trigger, string> = {
  message: '发了消息',
  join: '进群了',
  leave: '退群了',
  join_request: '申请入群',
  poke: '戳了我',
  time: '到点了',
}

/** Runs work that may repeat an occasion's message, so that what it stores is erased with that message. */
export function repeating<T>({ message }: Occasion, work: () => Promise<T>): Promise<T> {
  return new Provenance().trace(() => {
    if (message) noteRead([messageSource(message.selfId, message.id)])
    return work()
  })
}

/** What rules tell their creators. */
export class Reports {
  readonly #scope: Scope
  readonly #noticeTimes = new WeakMap<Rule, number[]>()
  readonly #troubledAt = new WeakMap<Rule, number>()

  constructor(scope: Scope) {
    this.#scope = scope
  }

  /** Says what happened, and `sequel` after it. Returns whether it was sent. */
  async notify(rule: Rule, occasion: Occasion, sequel: string): Promise<boolean> {
    const { on, userId, name, content, message } = occasion
    const times = (this.#noticeTimes.get(rule) ?? []).filter((time) => Date.now() - time < NOTICE_SPAN)
    if (times.length >= MOST_NOTICES) return false
    this.#noticeTimes.set(rule, [...times, Date.now()])
    const title = await this.#titleOf(rule)
    const isErased = message && this.#scope.use(history).isRecalled(message.chat, message.id)
    const excerpt = isErased ? '' : clip(oneLine(content.text), LONGEST_EXCERPT)
    const lines = [
      `${title}：${userId ? personOf(userId, name) : ''}${HAPPENED[on]}${excerpt && `：“${excerpt}”`}`,
      sequel,
      times.length === MOST_NOTICES - 1 && '命中得太频繁，接下来几分钟不再逐条告诉你。',
    ]
    const isTold = await repeating(occasion, () => this.#tell(rule, lines.filter(Boolean).join('\n')))
    if (!isTold) await this.trouble(rule, '私聊发不出去')
    return isTold
  }

  /** At most once an hour, since whatever is wrong will be wrong for the next event too. */
  async trouble(rule: Rule, problem: string): Promise<void> {
    lastTroubles.set(rule, { time: Date.now(), problem })
    if (Date.now() - (this.#troubledAt.get(rule) ?? 0) < HOUR) return
    this.#troubledAt.set(rule, Date.now())
    this.#scope.use(logger).warn(`规则 ${rule.id}：${problem}`)
    if (await this.#tell(rule, `${await this.#titleOf(rule)} 遇到了问题。${problem}。`)) return
    const plea = `规则 ${rule.id} 有事要说，但私聊发不出去。请定这条规则的人私聊我一句，或者加我好友。`
    if (keeperOf(this.#scope, rule)) await this.#send(rule, groupChat(rule.groupId), plea)
  }

  /** For an ending that failed. The group is told, since any of its managers can do it, and it may be left muted. */
  async handOver(rule: Rule, problem: string): Promise<void> {
    lastTroubles.set(rule, { time: Date.now(), problem })
    this.#scope.use(logger).warn(`规则 ${rule.id}：${problem}`)
    await this.#send(rule, groupChat(rule.groupId), `规则 ${rule.id} 到点了，但${problem}。请管理员手动处理。`)
  }

  /** Stops a rule at once. If its creator cannot be told, the group is, since it has relied on the rule. */
  async halt(rule: Rule, status: 'paused' | 'lapsed', reason: string): Promise<void> {
    if (rule.status !== 'active') return
    this.#scope.use(logger).warn(`规则 ${rule.id} ${STATUS_LABELS[status]}：${reason}`)
    // What follows the colon names tools and settings, and is for the log.
    const remark = reason.replace(/：.*/s, '')
    this.#scope.use(rules).update(rule, { status, remark })
    const news = `${STATUS_LABELS[status]}：${remark}。`
    const advice = status === 'paused' ? `没问题的话，在群里发“#规则 恢复 ${rule.id}”。` : ''
    if (!(await this.#tell(rule, `${await this.#titleOf(rule)} ${news}${advice}`)))
      await this.#send(rule, groupChat(rule.groupId), `规则 ${rule.id} ${news}${advice}`)
  }

  async #titleOf({ id, groupId }: Rule): Promise<string> {
    const group = await new QQ(this.#scope.use(qqAccount)).api.getGroup(groupId).catch(() => {})
    return `${group?.group_name ? `“${clip(oneLine(group.group_name), LONGEST_NAME)}”` : `群 ${groupId} `}的规则 ${id}`
  }

  async #tell(rule: Rule, text: string): Promise<boolean> {
    const keeper = keeperOf(this.#scope, rule)
    return keeper !== undefined && this.#send(rule, privateChat(keeper), text)
  }

  async #send({ id, groupId, creator }: Rule, chat: Chat, text: string): Promise<boolean> {
    const started = performance.now()
    const qq = new QQ(this.#scope.use(qqAccount), undefined, { purpose: 'reminder' })
    const isPrivate = chat.type === 'private'
    const send = (throughGroup?: number) => qq.send(chat, [textSegment(text)], { throughGroup })
    let failure: Failure | undefined
    await send()
      // Someone who is no friend can be reached only through a group.
      .catch((error) => (isPrivate && !toFailure(error).outcomeUnknown ? send(groupId) : Promise.reject(error)))
      .catch((error) => {
        failure = toFailure(error)
      })
    this.#scope.use(auditSink)({
      ...{ time: Date.now(), via: 'rule', rule: id, caller: String(creator.userId ?? creator.token ?? '') },
      ...{ chat: groupChat(groupId), tool: isPrivate ? 'send_private_message' : 'send_group_message', effect: 'write' },
      args: { [isPrivate ? 'user_id' : 'group_id']: chat.id },
      ...{ outcome: failure?.kind ?? 'ok', message: failure?.message, milliseconds: performance.now() - started },
    })
    return !failure || failure.outcomeUnknown
  }
}
