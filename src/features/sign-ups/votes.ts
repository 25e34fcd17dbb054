import { type Clarity, HEDGE, NUMERALS, QUESTION, tidy } from './words.ts'

export interface Vote {
  kind: 'vote'
  choices: number[]
  /** It says that it replaces an earlier one. */
  isChange: boolean
  clarity: Clarity
}

const OPENING =
  /^(?:我|俺)?(?:也|还是|就|只|要|想|必须|当然|无脑|强烈|肯定|举双手)*(?:(?<verb>改[成为选投]?|换[成为]?|选择?|投票?给?|支持)|[吃去看是站])?[ :]*/
const ONE_VOTE = / ?(?:一票|\+ ?1)$/
const CLOSING = / ?(?:[都也]?(?:可以|行|有空|ok)|走起|好了|冲+)$/
const BETWEEN_CHOICES = /^(?:[ ,、和跟与+/.]|还有)+/
const SECOND_THOUGHT = /[选改换投]|算了|还是|不对/
const AGAINST = /不|没|别|除了|腻|太.{1,4}了|刚吃|昨天|要上班|算了/
const SYNONYMS = [
  ['同意', '赞成', '赞同', '支持'],
  ['不同意', '反对', '不赞成', '不支持'],
]

export const letterOf = (index: number): string => String.fromCharCode('A'.charCodeAt(0) + index)

export function readVote(said: string, options: string[], isMultiple: boolean): Vote | undefined {
  const names = options.map(tidy)
  const isChange = /[改换只]|还是|算了/.test(said)
  const vote = (choices: number[], clarity: Clarity): Vote => ({ kind: 'vote', choices, isChange, clarity })
  const direct = !ONE_VOTE.test(said) && choicesIn(said, names)
  if (direct) return vote(direct, 'bare')
  if (isMultiple && /^我?(?:全?都(?:行|可以|有空)|全选)$/.test(said)) return vote([...names.keys()], 'bare')

  const opening = OPENING.exec(said)
  const verb = opening?.groups?.verb
  const rest = said.slice(opening?.[0].length).replace(ONE_VOTE, '').replace(CLOSING, '')
  const clarity = verb || ONE_VOTE.test(said) ? 'plain' : 'bare'
  const choices = choicesIn(rest, names)
  if (choices) return vote(choices, clarity)
  if (isAsking(said, options) || HEDGE.test(said)) return undefined
  // After a verb a reason may follow: 选A，离得近.
  const [first = '', ...reason] = rest.split(',')
  const reasoned = verb && !SECOND_THOUGHT.test(reason.join()) && choicesIn(first.replace(/了$/, ''), names)
  if (reasoned) return vote(reasoned, clarity)
  // Or an option is ruled out first: 火锅吃腻了，烧烤吧.
  const [, before = '', last] = /^(.+), ?(.+)$/.exec(said) ?? []
  const conclusion = last && AGAINST.test(before) ? readVote(last, options, isMultiple) : undefined
  return conclusion && { ...conclusion, isChange: true }
}

/** An option may hold a question word, as 哪吒 does. */
export const isAsking = (said: string, options: string[]): boolean =>
  QUESTION.test(options.reduce((rest, option) => rest.replaceAll(tidy(option), ''), said))

export const namesAnOption = (said: string, options: string[]): boolean =>
  wordsFor(options.map(tidy)).some(({ spelling }) => spelling.length > 1 && said.includes(spelling))

/** Whether a message that was not read as a vote may still have been one. */
export function mayBeVote(said: string, options: string[], hasVoted: boolean): boolean {
  const isChoosing = /^我?(?:也|还是|就|要|想)*(?:改|换|选|投)|我[选投]|,[选投改换]|都(?:行|可以)$/.test(said)
  if (isChoosing || hasVoted) return isChoosing && !/的(?:人|都|是)/.test(said)
  // 黑的, for 黑色.
  const mayAbbreviate = /^\p{sc=Han}的?$/u.test(said) && options.some((option) => tidy(option)[0] === said[0])
  return (mayAbbreviate || namesAnOption(said, options)) && (/同意|赞成|反对/.test(said) || !AGAINST.test(said))
}

/** Each option's name, a beginning or an end that no other shares, and the other words for yes and no. Longest first. */
function wordsFor(names: string[]): { spelling: string; index: number }[] {
  const isOwn = (part: string) => names.filter((name) => name.includes(part)).length === 1
  return names
    .flatMap((name, index) => {
      const starts = [2, 3, 4].map((length) => name.slice(0, length)).filter((start) => /^\p{sc=Han}+$/u.test(start))
      const ends = /\d+(?::\d\d|[点号日]半?)$/.exec(name) ?? []
      const synonyms = SYNONYMS.find((family) => family.includes(name))?.filter((word) => !names.includes(word)) ?? []
      return [name, ...[...starts, ...ends].filter(isOwn), ...synonyms].map((spelling) => ({ spelling, index }))
    })
    .sort((a, b) => b.spelling.length - a.spelling.length)
}

/** The options that a text lists by name, letter or number, if it holds nothing else. */
function choicesIn(text: string, names: string[]): number[] | undefined {
  const spellings = [
    ...wordsFor(names),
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
