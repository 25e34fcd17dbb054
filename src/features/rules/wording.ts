import { clip } from '../../core/text.ts'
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
      return `到了${quote(at)}`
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
    say && `说${quote(say.replaceAll('{user}', '@对方').replaceAll('{name}', '对方的名字'))}`,
    run?.label,
    notify && `私聊告诉${creator}`,
  ]).join('、')
}

/** A rule as one sentence. `creator` is what to call the person who set it. */
export function describeRule(terms: Terms, creator = '创建者'): string {
  const { judge, strikes = 1, escalate, otherwise, until, ending } = terms
  const actions = describeActions(terms, creator)
  const main = present([
    occasionOf(terms),
    judge && `并且模型对${quote(judge)}答“是”`,
    actions && `${strikes > 1 ? `同一个人 24 小时内第 ${strikes} 次起` : ''}就${actions}`,
  ])
  return present([
    main.join('，'),
    escalate && `同一个人 24 小时内第 ${escalate.strikes} 次起${describeActions(escalate)}`,
    otherwise && `别的申请就${describeActions(otherwise, creator)}`,
    until && `到${quote(until)}再${ending?.label}`,
  ]).join('；')
}
