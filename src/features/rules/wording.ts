import type { Failure } from '../../core/failure.ts'
import { clip } from '../../core/text.ts'
import { Refusal } from '../../qq/refusal.ts'
import { spellDuration } from '../../runtime/asking/wording.ts'
import type { Actions, Rule, Terms } from './rule.ts'

const WORDS_SHOWN = 10
const LONGEST_NAME = 16

export const STATUS_LABELS: Record<Rule['status'], string> = {
  active: '生效中',
  paused: '已暂停',
  lapsed: '已失效',
  ended: '等待解除',
  cancelled: '已删除',
}

const quote = (text: string) => `“${text}”`
const present = (parts: unknown[]) => parts.filter((part) => typeof part === 'string' && part !== '') as string[]

export const personOf = (userId: number, name: string): string =>
  name ? `${clip(name, LONGEST_NAME)}（${userId}）` : String(userId)

function contentOf({ words, pattern, link }: Terms): string {
  const shown = words?.slice(0, WORDS_SHOWN).map(quote).join('或')
  const more = words && words.length > WORDS_SHOWN ? `等 ${words.length} 个词之一` : ''
  return present([shown && `含${shown}${more}`, pattern && `符合${quote(pattern)}`, link && '带链接']).join('、')
}

function occasionOf(terms: Terms): string {
  const { on, at = '', flood } = terms
  const content = contentOf(terms)
  const often = flood ? `在 ${spellDuration(flood.seconds)}内` : ''
  switch (on) {
    case 'message':
      if (content === '带链接' && !flood) return '有人发链接'
      return `有人${often}发${flood ? ` ${flood.count} 条` : ''}${content && `${content}的`}消息`
    case 'join_request':
      return `有人申请入群${content && `，答案${content}`}`
    case 'poke':
      return `有人${often}戳我${flood ? ` ${flood.count} 次` : ''}`
    case 'join':
      return '有人进群'
    case 'leave':
      return '有人退群'
    case 'time':
      return /[a-z*]/i.test(at) ? `按${quote(at)}定时` : at
  }
}

export function describeActions(
  { recall, mute, kick, approve, reject, say, run, notify }: Actions,
  creator = '',
): string {
  return present([
    recall && '撤回',
    mute && `禁言 ${spellDuration(mute)}`,
    kick && '踢出群',
    approve && '通过申请',
    reject && `拒绝申请${reject === true ? '' : `（理由是${quote(reject)}）`}`,
    say && `说${quote(say.replaceAll('{user}', '@对方').replaceAll('{name}', '某某'))}`,
    run?.label,
    notify && `私聊告诉${creator}`,
  ]).join('、')
}

/** A rule as one sentence. `creator` is what to call the person who set it. */
export function describeRule(terms: Terms, creator = '创建者'): string {
  const { on, judge, strikes = 1, escalate, otherwise, until, ending } = terms
  const isOutside = on === 'leave' || on === 'join_request'
  const actions = describeActions(
    { ...terms, say: isOutside ? terms.say?.replaceAll('{user}', '{name}') : terms.say },
    creator,
  )
  const occasion = occasionOf(terms) + (judge ? `，并且模型对${quote(judge)}答“是”` : '')
  const from = (count: number) => `24 小时内第 ${count} 次起`
  const then = strikes > 1 ? `，${from(strikes)}` : on === 'time' ? '' : occasion.includes('，') ? '，就' : '就'
  return present([
    occasion + (actions && then + actions),
    escalate && from(escalate.strikes) + describeActions(escalate),
    otherwise && `别的就${describeActions(otherwise, creator)}`,
    until && `到${until}${ending?.label}`,
  ]).join('，')
}

/** Why QQ did not do something, for a group's manager. The audit log keeps what is technical in it. */
export function plainReason(failure: Failure): string {
  if (failure.outcomeUnknown) return 'QQ 没有回应，也可能已经办成了'
  if (failure.message.includes('机器人的权限不足')) return '我的权限不够，看看我还是不是管理员'
  if (!(failure instanceof Refusal || /[a-z]{3}/i.test(failure.message)))
    return failure.message.replace(/^目标不存在：/, '')
  if (failure.kind === 'connect' || failure.kind === 'timeout') return '连不上 QQ'
  if (failure.kind === 'denied' || (failure instanceof Refusal && failure.class === 'permission')) return '权限不够'
  return `${failure instanceof Refusal ? 'QQ 拒绝了' : '出了点错'}，详情请主人看调用记录`
}
