import { DAY, HOUR, MINUTE, SECOND } from '../core/time.ts'
import { type Facts, type Span, type Term, term } from './facts.ts'
import { CHINESE_NUMERAL, numberOf } from './numerals.ts'

const ENGLISH_NUMBERS: Record<string, number> = {
  ...Object.fromEntries(
    'one two three four five six seven eight nine ten eleven twelve'.split(' ').map((word, index) => [word, index + 1]),
  ),
  fifteen: 15,
  twenty: 20,
  'twenty-five': 25,
  'twenty five': 25,
  'forty five': 45,
  thirty: 30,
  forty: 40,
  'forty-five': 45,
  fifty: 50,
  sixty: 60,
  ninety: 90,
  other: 2,
  a: 1,
  an: 1,
  'half a': 0.5,
  'half an': 0.5,
}

/** Largest first, as they must be said. */
const UNITS: [pattern: string, keyof Span, size: number][] = [
  ['年|years?|yrs?|y', 'months', 12],
  ['月|months?|mo', 'months', 1],
  ['周|weeks?|wks?|w', 'days', 7],
  ['天|日|days?|d', 'days', 1],
  ['小时|钟头|(?<=[个半])钟|时|hours?|hrs?|h', 'milliseconds', HOUR],
  ['刻钟?', 'milliseconds', 15 * MINUTE],
  ['分钟?|minutes?|mins?|m', 'milliseconds', MINUTE],
  ['秒钟?|seconds?|secs?|s', 'milliseconds', SECOND],
]

const AMOUNT = `\\d{1,9}(?:\\.\\d{1,6})?|${CHINESE_NUMERAL}{1,7}?(?:点[零一二三四五六七八九]+)?|半|(?:${Object.keys(ENGLISH_NUMBERS).join('|')})(?= )`
const PART = new RegExp(
  `(${AMOUNT}) ?个?(半| ?and a half )?个?(?:${UNITS.map(([unit]) => `(${unit})`).join('|')})(?![a-z])(半钟?(?![小个分秒])| and a half)?(?:[零又, ]|and )*`,
  'y',
)

/** `1小时30分`, `一个半月`, `1h30m`, `half an hour`. */
function spanOf(text = ''): Span | undefined {
  const total = { months: 0, days: 0, milliseconds: 0 }
  let previous = -1
  for (PART.lastIndex = 0; PART.lastIndex < text.length; ) {
    const [, amount = '', half, ...rest] = PART.exec(text) ?? []
    const index = rest.findIndex(Boolean)
    const unit = UNITS[index]
    if (!unit || index <= previous) return undefined
    const count = amount === '半' ? 0.5 : (ENGLISH_NUMBERS[amount] ?? numberOf(amount))
    total[unit[1]] += (count + (half || rest.at(-1) ? 0.5 : 0)) * unit[2]
    previous = index
  }
  const days = total.days + (total.months % 1) * 30
  const milliseconds = Math.round(total.milliseconds + (days % 1) * DAY)
  if (previous < 0 || Number.isNaN(milliseconds)) return undefined
  return { months: Math.floor(total.months), days: Math.floor(days), milliseconds }
}

/** One spelling for weeks, and for the 俩 and 仨 of 俩小时. Those of 他俩 count people. */
export const inPlainUnits = (text: string): string =>
  text
    .replace(/星期|礼拜/g, '周')
    .replace(/(?<![他她你我咱们])[俩仨](?!分别)/g, (count) => (count === '俩' ? '两个' : '三个'))

const SPANS = new RegExp(`(?:${PART.source})+`, 'g')

/** The lengths of time that a text mentions. A month counts as thirty days. */
export function durationsIn(text: string): { phrase: string; milliseconds: number }[] {
  return [...text.matchAll(SPANS)].flatMap(([phrase]) => {
    const span = spanOf(phrase)
    return span ? { phrase, milliseconds: (span.months * 30 + span.days) * DAY + span.milliseconds } : []
  })
}

function shifted(text: string | undefined, sign = 1): Facts | undefined {
  const span = spanOf(text)
  return (
    span && { shift: { months: sign * span.months, days: sign * span.days, milliseconds: sign * span.milliseconds } }
  )
}

/** Without 后, these are a date or a time of day: 3月, 5日, 8时, 一点五分. */
const NOT_A_SPAN = /(?<![个半])月|日|(?<!小)时|点|\d{4}年/

export const SPAN_TERMS: Term[] = [
  term('(?:再?过|再?等)?(.+?)(?:左右)?[之以过]?后', (text) => shifted(text)),
  term('(?:再?过|再?等|\\+|in ?|after ?)(.+)', (text) => shifted(text)),
  term('(.+?) ?(?:later|from now)', (text) => shifted(text)),
  term('(.+?)(?:[之以]?前| ago)', (text) => shifted(text, -1)),
  term('p(\\d+[wd])?(?:t((?:\\d+[hms])+))?', (days = '', time = '') => shifted(days + time)),
  term('(.+[^零又, ])', (text = '') => {
    const span = NOT_A_SPAN.test(text) ? undefined : spanOf(text)
    return span && { span }
  }),
]
