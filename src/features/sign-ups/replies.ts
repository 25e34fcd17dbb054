import { fold } from '../../retrieval/tokens.ts'
import type { SignUp } from './store.ts'

// How people answer a sign-up or a vote. A pattern must account for the whole message, so talk about one is no answer.

/** `named` says what it answers. `plain` could answer little else. `bare`, such as +1, could answer anything. */
export type Clarity = 'named' | 'plain' | 'bare'

export type Reply = { clarity: Clarity } & (
  | { kind: 'join'; people?: number; remark?: string }
  | { kind: 'resize'; people: number }
  | { kind: 'vote'; choices: number[] }
  | { kind: 'second' }
  | { kind: 'withdraw' }
)

const LONGEST_REPLY = 80
const NUMERALS = '一二三四五六七八九十'
const NUMBER = `(?:[1-9]\\d?(?!\\d)|[${NUMERALS}两俩仨])`
const whole = (pattern: string) => new RegExp(`^(?:${pattern})$`, 'u')

export const QUESTION = /[?吗]|什么|怎么|咋|哪|谁|几[点个人号位]|多少|是不是|要不要|有没有|去不去|有人/
const OPENING = /^(?:(?:好的?|收到|那|嗯+|ok|抱歉|不好意思|对不起|算了|哈哈+)[, ]*)+(?=.)/
const CLOSING = /(?:[\s,.。!~吧啊呀哈啦哦噢喔嘞咯呗]|谢谢|\p{Extended_Pictographic}|\p{Emoji_Modifier})+$/u

const ME = '(?:我们?|俺|本人)?(?:也|还是|要|想|来|先|又|再|重新|都)*'
const JOINING: [Clarity, string][] = [
  ['named', `${ME}(?:报个?名|接龙|报(?=${NUMBER}))`],
  ['plain', `${ME}(?:参加|加入)|(?:也?[算加带]上?我)(?:一个)?|(?:我们?|俺)(?:[也要都]+[去来]|报)`],
  ['bare', `${ME}(?:\\+ ?(?=\\d)|加(?=[一1]))|我来|我也|我+|俺|1+(?![\\d人个位大])|(?=${NUMBER}(?:个?人|位|大))`],
]
const JOINS = JOINING.map(([clarity, pattern]) => ({ clarity, start: new RegExp(`^(?:${pattern})`, 'u') }))
const WITH_COMPANION = whole('我[和跟带]([^ ,]{1,6}?)(?:一起|都|也)?(?:报名|参加)')
const PARTY = new RegExp(
  `^[ ,:(]*(?:(?:再?带|加上)(?<guests>${NUMBER})?[个位名]?(?:人|朋友|家属|同学|同事|娃|孩子|小孩|对象|老婆|老公)|带(?<bare>${NUMBER})[个位]?|` +
    `(?<adults>${NUMBER})大(?<children>${NUMBER})小|(?:一?共|[+x×*] ?)?(?<all>${NUMBER}) ?(?:个?人|[个位名份])?)\\)?(?=$|[ ,])`,
  'u',
)
const RESIZE = whole(`我?(?:们|这边)?(?:报名|人数)?(?:改|变)[成为]? ?(${NUMBER}) ?(?:个?人|[个位])`)
const NOT_A_REMARK = /截止|结束|满了|链接|方式|开始|不了|不去|不来|才怪|个鬼|的人|的话/

const EXCUSE = '(?:我们?|[^ ,]{0,4}(?:有点?事|加班|生病了?)|今天|明天|这次|还是|可能|先|就|要|也|得|[ ,])*'
const WITHDRAWAL = whole(
  `${EXCUSE}(?:(?:取消|退出|撤销|撤回)(?:一下)?我?的?(?:报名|接龙|投票)了?|取消(?:一下|了)?|退出了?|` +
    `不(?:[去来报投]了|参加了?|报名了)|(?:[去来]|参加)不[了成]了?|弃权|撤票|鸽了|- ?1)(?:[ ,].*)?`,
)

const VOTING = /^(?:我|俺)?(?:也|还是|就|要|想)*(?<verb>改[成为选投]?|换[成为]?|选择?|投票?给?|支持)?[ :]*/
const ONE_VOTE = / ?(?:一票|\+ ?1)$/
const BETWEEN_CHOICES = /^(?:[ ,、和跟与+/.]|还有)+/

const numberOf = (text: string) => Number(text) || NUMERALS.indexOf(text) + 1 || (text === '仨' ? 3 : 2)
const tidy = (text: string) => fold(text).replaceAll('➕', '+').replace(/\s+/g, ' ').trim().replace(CLOSING, '')

export const letterOf = (index: number): string => String.fromCharCode('A'.charCodeAt(0) + index)

/** What a message says to this sign-up or vote, going by its words alone. */
export function readReply(text: string, signUp: SignUp): Reply | undefined {
  if (text.length > LONGEST_REPLY) return undefined
  const [said, title] = [tidy(text), tidy(signUp.title)]
  const reply = readWords(said, signUp) ?? readWords(said.replace(OPENING, ''), signUp)
  if (reply || !title || !said.includes(title)) return reply
  const beside = readWords(said.replace(title, '').replace(/^[ ,:]+|[ ,:]+$/g, ''), signUp)
  return beside && { ...beside, clarity: 'named' }
}

function readWords(said: string, { options }: SignUp): Reply | undefined {
  // Before anything else, since an option may itself be 不去了 or a question.
  const vote = options.length > 0 ? readVote(said, options) : undefined
  if (vote || !said || QUESTION.test(said)) return vote
  if (WITHDRAWAL.test(said)) {
    const isAboutVote = /票|不投|弃权/.test(said)
    const isNamed = isAboutVote || /报名|接龙/.test(said)
    if (isNamed ? isAboutVote !== options.length > 0 : options.length > 0 && !/取消/.test(said)) return undefined
    return { kind: 'withdraw', clarity: isNamed ? 'named' : 'plain' }
  }
  if (options.length > 0) return /^(?:\+ ?1|我也是|同上)$/.test(said) ? { kind: 'second', clarity: 'bare' } : undefined
  const [, size] = RESIZE.exec(said) ?? []
  return size ? { kind: 'resize', people: numberOf(size), clarity: 'plain' } : readJoin(said)
}

function readJoin(said: string): Reply | undefined {
  const [, companion] = WITH_COMPANION.exec(said) ?? []
  if (companion) return { kind: 'join', people: 2, remark: `和${companion}`, clarity: 'named' }
  for (const { clarity, start } of JOINS) {
    const [opening] = start.exec(said) ?? []
    if (opening === undefined) continue
    let rest = said.slice(opening.length).replace(/^(?:参加|一下)/, '')
    let people: number | undefined
    // In "+1 带一个朋友" the later count is the one that is meant.
    for (let party = readParty(rest); party; party = readParty(rest)) ({ people, rest } = party)
    const remark = rest.replace(/^[ ,:(]+|\)$/g, '')
    const mayRemark = (clarity !== 'bare' || people !== undefined) && /^[ ,:(]/.test(rest) && !NOT_A_REMARK.test(rest)
    if (!rest || mayRemark) return { kind: 'join', people, remark: remark || undefined, clarity }
  }
  return undefined
}

/** A number of people at the start of a text, the speaker among them. */
export function readParty(text: string): { people: number; rest: string } | undefined {
  const match = PARTY.exec(text)
  if (!match) return undefined
  const { all, adults, children, guests, bare } = match.groups ?? {}
  const parts = all ? [all] : adults && children ? [adults, children] : ['1', guests ?? bare ?? '1']
  return { people: parts.reduce((sum, part) => sum + numberOf(part), 0), rest: text.slice(match[0].length) }
}

function readVote(said: string, options: string[]): Reply | undefined {
  const names = options.map(tidy)
  const direct = !ONE_VOTE.test(said) && choicesIn(said, names)
  if (direct) return { kind: 'vote', choices: direct, clarity: 'bare' }
  const opening = VOTING.exec(said)
  const rest = said.slice(opening?.[0].length).replace(ONE_VOTE, '')
  const verb = opening?.groups?.verb
  // After a verb a reason may follow: 选A，离得近.
  const choices =
    choicesIn(rest, names) ?? (verb && !QUESTION.test(rest) && choicesIn(rest.replace(/,.*|了$/, ''), names))
  return choices ? { kind: 'vote', choices, clarity: verb || ONE_VOTE.test(said) ? 'plain' : 'bare' } : undefined
}

/** The options that a text lists by name, letter or number, if it holds nothing else. */
function choicesIn(text: string, names: string[]): number[] | undefined {
  const spellings = [
    ...names.map((name, index) => ({ spelling: name, index })).sort((a, b) => b.spelling.length - a.spelling.length),
    ...names.flatMap((_, index) =>
      [letterOf(index).toLowerCase(), `第${NUMERALS[index] ?? index + 1}个`, `${index + 1}号`, `${index + 1}`].map(
        (spelling) => ({ spelling, index }),
      ),
    ),
  ]
  const chosen: number[] = []
  for (let rest = text; rest; ) {
    const fits = (spelling: string) =>
      spelling && rest.startsWith(spelling) && !(/\d$/.test(spelling) && /\d/.test(rest[spelling.length] ?? ''))
    const found = spellings.find(({ spelling }) => fits(spelling))
    // Letters run together only in order, so that "bad" and "aa" are words.
    if (!found || (/^[a-z]{2,}$/.test(text) && found.index <= (chosen.at(-1) ?? -1))) return undefined
    chosen.push(found.index)
    rest = rest.slice(found.spelling.length).replace(BETWEEN_CHOICES, '')
  }
  return chosen.length > 0 ? [...new Set(chosen)] : undefined
}

export interface Chain {
  /** What stands above the numbered lines, less the word 接龙. */
  heading: string
  lines: { number: number; text: string }[]
}

/** A message with numbered lines, as when a 接龙 is copied and one line added. */
export function readChain(text: string): Chain | undefined {
  const rows = text.normalize('NFKC').split(/[\r\n]+/)
  const parsed = rows.map((row) => /^\s*(\d{1,3})(?:\s*[.、,:)。]|\s)\s*(?!\d+(?:\D|$)(?<!\d{5}\D?))(\S.*)$/.exec(row))
  const lines = parsed.flatMap((match) => (match ? { number: Number(match[1]), text: String(match[2]).trim() } : []))
  const heading = rows.slice(0, parsed.findIndex(Boolean)).join(' ')
  return lines.length > 0
    ? {
        heading: fold(heading)
          .replace(/#?接龙:?/g, '')
          .trim(),
        lines,
      }
    : undefined
}
