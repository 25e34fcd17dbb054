import { hintsAtCompany, NUMBER, numberOf, readParty } from './party.ts'
import type { SignUp } from './store.ts'
import { isAsking, mayBeVote, readVote, type Vote } from './votes.ts'
import { type Clarity, HEDGE, QUESTION, tidy, UNDECIDED, whole } from './words.ts'

// How people answer a sign-up or a vote. A pattern must account for the whole message, so talk about one is no answer.

export type Reply =
  | Vote
  | ({ clarity: Clarity } & (
      | { kind: 'join'; people?: number; remark?: string; isCountUnsure?: boolean }
      | { kind: 'resize'; people: number }
      | { kind: 'bring'; more: number }
      /** The same as the message that it quotes or follows. */
      | { kind: 'second' }
      | { kind: 'withdraw'; mayMeanOne?: boolean }
    ))

const LONGEST_REPLY = 80
const OPENING = /^(?:(?:好的?|收到|谢谢|那|嗯+|ok|抱歉|不好意思|对不起|算了|哈哈+)[, ]*)+(?=.)/

/** 都来报名 urges others, so most of these words count only after 我. */
const ME = '(?:(?:我们?|俺|本人)(?:也|还是|要|想|来|先|又|再|重新|都)*|(?:也|还是|先|再|重新|必须)*)'
const JOINING: [Clarity, string][] = [
  ['named', `${ME}(?:报个?名|接龙(?=$| ?\\+)|报(?=${NUMBER}))`],
  [
    'plain',
    `${ME}(?:参加|加入|占个?[坑位])|[给帮]我留个(?:位置?|名额)|(?:也?[算加带]上?我)(?:一个)?|(?:我们?|俺)(?:(?:[也要都]|还是?)+[去来]|报)|还是[去来]`,
  ],
  [
    'bare',
    `${ME}(?=\\+ ?\\d)|${ME}加(?=[一1])|我(?:也?可以|也?有空|[来去也])|举手|上车|(?:必须)?[来去报]|我+|俺|1+(?![\\d人个位大])|(?=${NUMBER}(?:个?人|位|大))`,
  ],
]
const JOINS = JOINING.map(([clarity, pattern]) => ({ clarity, start: new RegExp(`^(?:${pattern})`, 'u') }))
const TOGETHER = whole('我们?(?<party>[^ ,]{2,12}?)(?:一起|都|也)*(?<verb>报名|参加|去|来)')
const PEOPLE = `(${NUMBER}) ?(?:个?人|[个位])`
const RESIZE = whole(
  `我?(?:们|这边)?(?:报名|人数)?(?:改|变)[成为]? ?${PEOPLE}了?|(?:.*,)?[就只]剩?我(?:一个人?|自己)[去来]?了?`,
)
const BRING = whole(`我?(?:这边)?[再多][加带报] ?${PEOPLE}(?:朋友|家属)?`)
const SECOND = whole('(?:我|俺)?也(?:是|一样)|同上|附议')
const NOT_A_REMARK = /截止|结束|满了|链接|方式|开始|不了|不去|不来|的人|没时间|没空|取消|失败/

const EXCUSE = '(?:我[们俩]?|都|[^ ,]{0,4}(?:有点?事|加班|出差|生病了?)|今天|明天|这次|还是|可能|先|就|要|也|得|[ ,])*'
const WITHDRAWAL = whole(
  `${EXCUSE}(?:(?:取消|退出|撤销|撤回)(?:一下)?我?的?(?:报名|接龙|投票)了?|取消(?:一下|了)?|退出了?|退了|请个?假|` +
    `(?:帮我|把我)(?:的名字)?(?:去掉|删[掉了]|划掉|取消)|` +
    `不(?:[去来报投][了啦]|参加了?|报名了)|(?:[去来]|参加)不[了成]了?|弃权|撤票|鸽了|- ?1)(?<sequel>[ ,].*)?`,
)
/** After an apology, any reason may stand before the clause that calls off. */
const APOLOGY = /^(?:抱歉|不好意思|对不起).*[, ]/

const MAY_JOIN = /^(?:我|俺|帮|替|给|[+加] ?1(?!\d))|^报名[ ,(]|[算加带]上?我|留个|(?<![来快去紧续始止得])报名$|\+1$/
const JOINING_WORD = /报|参加|[去来]|个人|一起|[算加带]上?我|名额|位置|[+加] ?1/
const SOUNDS_LIKE_JOINING = new RegExp(`报名|参加|占个?[坑位]|^冲+$|${NUMBER} ?个?人$|${UNDECIDED.source}`)
const URGING = /大家|你们|各位|请|快|记得|回复|[想要].*的$/
const REFUSING = /不[报去来参]|[去来加]不[了成]|没[空时]|上次|去年/
const MAY_CHANGE =
  /不[去来参能]|[去来加到]不[了成]|没[法空时]|赶不|退|去掉|划掉|我.*取消|取消.*[我报]|请假|鸽|待定|不一定|让给|下次|[改变][成为]|我一个|[-+加带多少减] ?[\d一两俩]|带上?[我个娃]/

/** What a message says to this sign-up or vote, going by its words alone. */
export function readReply(text: string, signUp: SignUp): Reply | undefined {
  if (text.length > LONGEST_REPLY) return undefined
  const [said, title] = [tidy(text), tidy(signUp.title)]
  const reply =
    readWords(said, signUp) ?? (OPENING.test(said) ? readWords(said.replace(OPENING, ''), signUp) : undefined)
  if (!title || !said.includes(title)) return reply
  const beside = reply ?? readWords(said.replace(title, '').replace(/^[ ,:]+|[ ,:]+$/g, ''), signUp)
  return beside && { ...beside, clarity: 'named' }
}

/** Whether a message that could not be read may still have been an answer, which the tally must then own up to. */
export function mayBeReply(text: string, { options }: SignUp, isListed: boolean): boolean {
  const said = tidy(text).replace(OPENING, '')
  if (text.length > LONGEST_REPLY || isAsking(said, options) || /^[他她]/.test(said)) return false
  if (options.length > 0) return mayBeVote(said, options, isListed)
  if (isListed) return MAY_CHANGE.test(said)
  if (REFUSING.test(said)) return false
  const isTalkOfIt = URGING.test(said) || NOT_A_REMARK.test(said) || said.startsWith('都')
  return (MAY_JOIN.test(said) && JOINING_WORD.test(said)) || (SOUNDS_LIKE_JOINING.test(said) && !isTalkOfIt)
}

function readWords(said: string, { options, isMultiple }: SignUp): Reply | undefined {
  const isVote = options.length > 0
  // Before anything else, since an option may itself be 不去了 or a question.
  const vote = isVote ? readVote(said, options, isMultiple) : undefined
  if (vote || !said || QUESTION.test(said)) return vote
  const withdrawal = WITHDRAWAL.exec(said) ?? (HEDGE.test(said) ? null : WITHDRAWAL.exec(said.replace(APOLOGY, '')))
  if (withdrawal) {
    const isAboutVote = /票|不投|弃权/.test(said)
    const isNamed = isAboutVote || /报名|接龙/.test(said)
    if (isNamed ? isAboutVote !== isVote : isVote && !/取消/.test(said)) return undefined
    const sequel = withdrawal.groups?.sequel ?? ''
    if (/才怪|开玩笑|[替代换]我/.test(sequel)) return undefined
    // 老婆有事不去了 may leave the speaker on the list.
    const mayMeanOne = /^- ?1/.test(said) || hintsAtCompany(said.replace(sequel, '').replace('我们', ''))
    return { kind: 'withdraw', mayMeanOne, clarity: isNamed ? 'named' : 'plain' }
  }
  if (SECOND.test(said) || (isVote && /^\+ ?1$/.test(said))) return { kind: 'second', clarity: 'bare' }
  if (isVote || HEDGE.test(said)) return undefined
  const [isResize, size = '1'] = RESIZE.exec(said) ?? []
  if (isResize) return { kind: 'resize', people: numberOf(size), clarity: 'plain' }
  const [, more] = BRING.exec(said) ?? []
  return more ? { kind: 'bring', more: numberOf(more), clarity: 'plain' } : (readJoin(said) ?? readConclusion(said))
}

function readJoin(said: string): Reply | undefined {
  const { party = '', verb } = TOGETHER.exec(said)?.groups ?? {}
  const together = readParty(party)
  if (together && !together.rest)
    return { kind: 'join', people: together.people, remark: party, clarity: verb === '报名' ? 'named' : 'plain' }
  for (const { clarity, start } of JOINS) {
    const [opening] = start.exec(said) ?? []
    if (opening === undefined) continue
    let rest = said
      .slice(opening.length)
      .replace(/^(?:参加|一下)/, '')
      .replace(/^(\+ ?1)(?: ?\+ ?1)+$/, '$1')
    let people: number | undefined
    // In "+1 带一个朋友" the later count is the one that is meant.
    for (let party = readParty(rest); party; party = readParty(rest)) ({ people, rest } = party)
    const remark = rest.replace(/^[ ,:(]+|\)$/g, '')
    const mayRemark = (clarity !== 'bare' || people !== undefined) && /^[ ,:(]/.test(rest) && !NOT_A_REMARK.test(rest)
    if (rest && !mayRemark) continue
    const isCountUnsure = hintsAtCompany(remark) || (people === undefined && opening.startsWith('我们'))
    return { kind: 'join', people, remark: remark || undefined, isCountUnsure, clarity }
  }
  return undefined
}

/** 来了来了，报名: the last clause decides, if it is clear by itself. */
function readConclusion(said: string): Reply | undefined {
  const [, before = '', last = ''] = /^(.+)[, ](.+)$/.exec(said) ?? []
  const join = readJoin(last)
  if (join?.kind !== 'join' || join.clarity === 'bare' || URGING.test(before)) return undefined
  return { ...join, isCountUnsure: join.isCountUnsure || (join.people === undefined && hintsAtCompany(before)) }
}
