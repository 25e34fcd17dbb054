import { HOUR, MINUTE, SECOND } from '../core/time.ts'
import { type Clock, type Facts, type Period, refusal, type Term, term } from './facts.ts'
import { numberOf, WHOLE } from './numerals.ts'

const PERIOD_WORDS: Record<Period, string> = {
  'small hours': '凌晨',
  morning: '早上|早晨|早间|清晨|清早|一大?早|黎明|上午|早|晨|(?:in the )?morning',
  noon: '中午|正午|晌午|午间|noon|midday',
  afternoon: '下午|午后|(?:in the )?afternoon',
  dusk: '傍晚|黄昏',
  night: '(?:晚上|晚间|夜里|夜间|夜晚|晚|夜)(?:凌晨|半夜)?|深夜|半夜|(?:in the )?evening|night',
  midnight: '午夜|子夜|midnight',
  am: 'a\\.?m\\.?',
  pm: 'p\\.?m\\.?',
}

/** The hours of the day that each period covers. A night runs on into the next day. */
const PERIOD_HOURS: Record<Period, [first: number, last: number]> = {
  'small hours': [0, 7],
  morning: [1, 12],
  noon: [10, 14],
  afternoon: [12, 21],
  dusk: [16, 20],
  night: [17, 28],
  midnight: [22, 28],
  am: [0, 11],
  pm: [12, 23],
}

const HOUR_ALONE: Partial<Record<Period, number>> = { noon: 12, midnight: 24 }

function clock(hourText = '', minutes = 0, seconds = 0, isSpoken = false): Facts | undefined {
  const hour = numberOf(hourText)
  const milliseconds = Math.round(minutes * MINUTE + seconds * SECOND)
  if (!(Math.abs(minutes) < 60 && seconds < 60 && hour <= 24) || (hour === 24 && milliseconds > 0)) return undefined
  return { times: [{ hour, milliseconds, isDial: isSpoken && hour >= 1 && hour <= 12 && !hourText.startsWith('0') }] }
}

const MINUTES = `(半|[一三13]刻钟?|${WHOLE}(?:分钟?)?)`

function minutesOf(text = '0'): number {
  if (text === '半') return 30
  return numberOf(text.replace(/[分刻]钟?/, '').replace(/^零(?=\d)/, '')) * (text.includes('刻') ? 15 : 1)
}

export const CLOCK_TERMS: Term[] = [
  ...Object.entries(PERIOD_WORDS).map(([period, words]) => term(words, { times: [period as Period] })),
  term('(\\d{1,2}):(\\d\\d)(?::(\\d\\d(?:\\.\\d+)?))?[分点整]?', (hour, minutes, seconds = '0') =>
    clock(hour, Number(minutes), Number(seconds)),
  ),
  term(
    `(${WHOLE})(点|时)钟?(?:整|正|(?:过|零(?=\\d))?${MINUTES}(?:(?<=分)(${WHOLE})秒)?[整钟]?)?`,
    (hour, mark, minutes, seconds) => clock(hour, minutesOf(minutes), numberOf(seconds ?? '0'), mark === '点'),
  ),
  term(`(${WHOLE})点差${MINUTES}`, (hour, minutes) => clock(hour, -minutesOf(minutes), 0, true)),
  term(`差${MINUTES}(?<=[分钟刻]) ?到?(${WHOLE})点`, (minutes, hour) => clock(hour, -minutesOf(minutes), 0, true)),
  // Only beside a part of the day is 8.30 or a bare 8 surely a time.
  ...Object.entries(PERIOD_WORDS).map(([period, words]) => {
    const digits = '(\\d{1,2})(?:\\.(\\d\\d))?'
    return term(`(?:${words})${digits}|${digits} ?(?=[a-z])(?:${words})`, (...groups) => {
      const [hour, minutes = '0'] = groups.filter(Boolean)
      const times = clock(hour, Number(minutes))?.times
      return times && { times: [period as Period, ...times] }
    })
  }),
  term('([早晚])上?([六七八九十])', (part, hour) => {
    const times = clock(hour)?.times ?? []
    return { times: [part === '早' ? 'morning' : 'night', ...times] }
  }),
  term("at (\\d{1,2})|(\\d{1,2}) ?o'?clock", (hour, other) => clock(hour ?? other, 0, 0, true)),
  term('这个?时[候间]|这会儿?|此时|此刻|现在|同一时间|(?:this|same) time|now', { sameTime: true }),
]

/** A time of day, from midnight. */
export interface TimeOfDay {
  time: number
  /** Nothing said which half of the day it is in. */
  isOpen: boolean
}

function inPeriod({ hour, milliseconds }: Clock, period: Period): number | undefined {
  const [first, last] = PERIOD_HOURS[period]
  const readings = hour > 12 ? [hour] : [hour % 12, (hour % 12) + 12, (hour % 12) + 24]
  const found = readings.find((reading) => reading >= first && reading <= last && (hour > 0 || reading !== 12))
  return found === undefined ? undefined : found * HOUR + milliseconds
}

/** Pairs each clock time with its part of the day, which stands before it, or after it in English. */
export function timesOfDay(said: (Period | Clock)[] = []): TimeOfDay[] {
  const isPeriod = (item: Period | Clock | undefined) => typeof item === 'string'
  const items = isPeriod(said.at(-1)) && !isPeriod(said[0]) ? said.toReversed() : said
  const times: TimeOfDay[] = []
  let inherited: Period | undefined
  items.forEach((item, index) => {
    const [before, after] = [items[index - 1], items[index + 1]]
    if (isPeriod(item)) {
      inherited = item
      // "tonight at 8pm" names the period twice.
      if (after && (!isPeriod(after) || after === 'am' || after === 'pm')) return
      if (index > 1 && !after && (item === 'am' || item === 'pm') && !isPeriod(before)) {
        if (before && inPeriod(before, item) === times.at(-1)?.time) return
      }
      const hour = HOUR_ALONE[item]
      if (hour === undefined) throw refusal('没有说几点')
      times.push({ time: hour * HOUR, isOpen: false })
      return
    }
    const time = inherited && inPeriod(item, inherited)
    if (isPeriod(before) && time === undefined) throw refusal('里的时段和钟点对不上')
    // In 下午2点和5点 the period carries on, as long as the times keep rising.
    const applies = time !== undefined && (isPeriod(before) || time > (times.at(-1)?.time ?? 0))
    times.push(
      applies ? { time, isOpen: false } : { time: item.hour * HOUR + item.milliseconds, isOpen: !!item.isDial },
    )
  })
  return times
}

/** People who say 三点 of a day mean either three; from six on they mean the morning. */
export const isUndecided = ({ time, isOpen }: TimeOfDay): boolean => isOpen && time < 5.75 * HOUR

export const undecided = () => refusal('没有说清是凌晨还是下午')
