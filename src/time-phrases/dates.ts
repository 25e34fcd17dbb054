import { HOUR, isTimeZone, MINUTE } from '../core/time.ts'
import { OCCASION_NAMES } from './almanac.ts'
import { LAST, WEEKEND, WORKDAYS } from './day-rule.ts'
import { type Facts, type Term, term } from './facts.ts'
import { asDigits, numberOf, WHOLE } from './numerals.ts'
import { dateOf, dayAt } from './wall-clock.ts'

const within = (value: number, last: number) => value >= 1 && value <= last

function date(year: string | undefined, month: number, day: number): Facts | undefined {
  if (!within(month, 12) || !within(day, 31)) return undefined
  return { ...(year && { year: Number(year) }), month, dates: [day] }
}

/** 下下 is 2 and 上 is -1. */
const stepsOf = (word = '') => (word.startsWith('下') ? word.length : word.startsWith('上') ? -word.length : 0)
const STEP = '(下{1,3}|上{1,2}|这|本)一?个?'
const ENGLISH_STEPS: Record<string, number> = { last: -1, this: 0, next: 1 }

const MONTHS =
  'jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? may june? july? aug(?:ust)? sep(?:t|tember)? oct(?:ober)? nov(?:ember)? dec(?:ember)?'.split(
    ' ',
  )
const MONTH = `(${MONTHS.join('|')})\\.?`
const ORDINAL = '(?:the )?(\\d{1,2})(?:st|nd|rd|th)?'
const monthOf = (name = '') => MONTHS.findIndex((month) => month.startsWith(name.slice(0, 3))) + 1

function isoInstant(...groups: (string | undefined)[]): Facts | undefined {
  const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0] = groups
    .slice(0, 6)
    .map((text) => Number(text ?? 0))
  const [sign, hours = '0', minutes = '0'] = groups.slice(6)
  const midnight = dayAt(year, month, day)
  const isReal = dateOf(midnight).month === month && hour * 60 + minute <= 24 * 60 && minute < 60 && second < 60
  if (!isReal || Number(hours) > 14 || Number(minutes) > 59) return undefined
  const offset = (sign === '-' ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE)
  return { instant: (midnight * 24 + hour) * HOUR + minute * MINUTE + Math.round(second * 1000) - offset }
}

const NUMERIC: Term[] = [
  // In `2027-01-02 09:00-10:00` the last part ends a range: it is no offset.
  term(
    '(\\d{4})[-/]?(\\d\\d)[-/]?(\\d\\d)(?:t| (?!\\d+:\\d\\d-))(\\d\\d):?(\\d\\d)(?::?(\\d\\d(?:\\.\\d+)?))? ?(?:z|(?:utc|gmt)?([+-])(\\d\\d?)(?::?(\\d\\d))?)',
    isoInstant,
  ),
  term('(\\d{4})([-/.])(\\d\\d?)\\2(\\d\\d?)[t日号]?', (year, _mark, month, day) =>
    date(year, Number(month), Number(day)),
  ),
  term('(\\d{4})(\\d\\d)(\\d\\d)t?', (year, month, day) => date(year, Number(month), Number(day))),
  term('(\\d\\d?)(?:[-/]|\\.(?=\\d+[日号]))(\\d\\d?)[日号]?', (month, day) =>
    date(undefined, Number(month), Number(day)),
  ),
  term('(1\\d{9})(\\d{3})?', (seconds, rest = '000') => ({ instant: Number(seconds + rest) })),
]

const GREGORIAN: Term[] = [
  term('今(?:天|日|儿个?)?|today', { dayOffset: 0 }),
  term('明(?:天|日|儿个?)?|tomorrow|tmr', { dayOffset: 1 }),
  term('(大{0,3})后(?:天|日|儿个?)', (more = '') => ({ dayOffset: 2 + more.length })),
  term('后晚', { dayOffset: 2, times: ['night'] }),
  term('(?:the )?day after tomorrow', { dayOffset: 2 }),
  term('昨(?:天|日|儿个?)?|yesterday', { dayOffset: -1 }),
  term('(大?)前天', (more = '') => ({ dayOffset: -2 - more.length })),
  term('tonight|this evening', { dayOffset: 0, times: ['night'] }),
  term('this (morning|afternoon)', (period) => ({
    dayOffset: 0,
    times: [period === 'morning' ? period : 'afternoon'],
  })),
  term('([前去今明后])年', (word = '') => ({ yearOffset: '前去今明后'.indexOf(word) - 2 })),
  term('(\\d{4}|[零一二三四五六七八九]{4})年|(20\\d\\d)', (year, bare = '') => ({
    year: Number(asDigits(year ?? bare)),
  })),
  term('([2-4]\\d)年', (year) => ({ year: 2000 + Number(year) })),
  term(`${STEP}月(底|末)?`, (step, end) => ({ monthOffset: stepsOf(step), ...(end && { dates: [LAST] }) })),
  term(`(${WHOLE}|元)月份?(底|末|${WHOLE})?`, (text, day) => {
    const month = text === '元' ? 1 : numberOf(text)
    if (day && !/[底末]/.test(day)) return date(undefined, month, numberOf(day))
    return within(month, 12) ? { month, ...(day && { dates: [LAST] }) } : undefined
  }),
  term('月底|月末|最后一[天日]|(?:the )?last day', { dates: [LAST] }),
  term('第一天', { dates: [1] }),
  term('年[底末]', { month: 12, dates: [LAST] }),
  term(`(${WHOLE}(?:[日号]?[、,和及与]${WHOLE})*)[日号]|(?:the )?(\\d\\d?)(?:st|nd|rd|th)`, (list, ordinal = '') => {
    const dates = (list ?? ordinal).split(/[日号]?[、,和及与]/).map((text) => numberOf(text))
    return dates.every((day) => within(day, 31)) ? { dates } : undefined
  }),
  term(`${MONTH} ?${ORDINAL}`, (month, day) => date(undefined, monthOf(month), Number(day))),
  term(`${ORDINAL} (?:of )?${MONTH}`, (day, month) => date(undefined, monthOf(month), Number(day))),
  term('(last|this|next) (week|month|year)', (step = '', unit) => ({ [`${unit}Offset`]: ENGLISH_STEPS[step] })),
  term('公历|阳历|新历', {}),
]

const WEEKDAY_NAMES =
  'mon(?:day)? tue(?:s|sday)? wed(?:nesday)? thu(?:rs?|rsday)? fri(?:day)? sat(?:urday)? sun(?:day)?'.split(' ')
const ENGLISH_WEEKDAY = `(?:${WEEKDAY_NAMES.join('|')})s?`
const WEEKDAY = '[一二三四五六日天七1-7]'
const THROUGH = '(?:到|至|-|~| to | through )'

function weekdaysIn(text = ''): number[] {
  return (text.match(new RegExp(`${WEEKDAY}|\\b${ENGLISH_WEEKDAY}\\b`, 'g')) ?? []).map(
    (name) =>
      Number(name) ||
      '一二三四五六'.indexOf(name) + 1 ||
      WEEKDAY_NAMES.findIndex((english) => english.startsWith(name.slice(0, 3))) + 1 ||
      7,
  )
}

const WEEKDAYS: Term[] = [
  term(`${STEP}周`, (step) => ({ weekOffset: stepsOf(step) })),
  term(`${STEP}周末`, (step) => ({ weekOffset: stepsOf(step), weekdays: WEEKEND })),
  term(`${STEP}周(${WEEKDAY})`, (step, day) => ({ weekOffset: stepsOf(step), weekdays: weekdaysIn(day) })),
  term(`(last|this|next) (${ENGLISH_WEEKDAY})`, (step = '', day) => ({
    weekOffset: ENGLISH_STEPS[step],
    weekdays: weekdaysIn(day),
  })),
  term(
    `(周${WEEKDAY}(?:[、,/和与及跟 ]?(?:每?周)?${WEEKDAY}){0,6}|${ENGLISH_WEEKDAY}(?:(?:,|/|,? ?and | )${ENGLISH_WEEKDAY}){0,6})`,
    (list) => {
      const weekdays = weekdaysIn(list)
      return new Set(weekdays).size === weekdays.length ? { weekdays } : undefined
    },
  ),
  term(`(周${WEEKDAY}${THROUGH}周?${WEEKDAY}|${ENGLISH_WEEKDAY}${THROUGH}${ENGLISH_WEEKDAY})`, (range) => {
    const [first = 1, last = 1] = weekdaysIn(range)
    const weekdays = Array.from(
      { length: ((last - first + 7) % 7) + 1 },
      (_day, index) => ((first + index - 1) % 7) + 1,
    )
    return { weekdays, isRoutine: true }
  }),
  term('工作日|workdays?', { weekdays: WORKDAYS, isRoutine: true }),
  term('weekdays?', { weekdays: [1, 2, 3, 4, 5], isRoutine: true }),
  term('周末|双休日|weekends?', { weekdays: WEEKEND }),
  term('第([1-5一二三四五])个|最后一个', (nth) => ({ nth: nth ? numberOf(nth) : LAST })),
]

const LUNAR_MONTHS: Record<string, number> = { 正: 1, 冬: 11, 腊: 12 }
const LUNAR_DATE = `(初?${WHOLE})[日号]?`

function lunarDate(leap: string | undefined, monthText = '', dateText = ''): Facts | undefined {
  const month = LUNAR_MONTHS[monthText] ?? numberOf(monthText)
  const day = numberOf(dateText.replace('初', ''))
  if (!within(month, 12) || !within(day, 30)) return undefined
  return { lunar: true, month: leap ? -month : month, dates: [day] }
}

const OTHER_NAMES: Record<string, string> = {
  五一: '劳动节',
  六一: '儿童节',
  大年三十: '除夕',
  年三十: '除夕',
  过年: '春节',
  龙抬头: '龙头节',
  七月半: '中元节',
  三八: '妇女节',
  跨年: '跨年夜',
}
const withoutSuffix = (name: string) => name.replace(/(?<=..)节$/, '')

const TRADITIONAL: Term[] = [
  term('农历|阴历|旧历', { lunar: true }),
  term(`(?:农历|阴历|旧历)?(闰)?(正|冬|腊|${WHOLE}(?=月[初廿]))月${LUNAR_DATE}`, lunarDate),
  term(`(?=[农阴旧闰])(?:农历|阴历|旧历)?(闰)?(${WHOLE})月${LUNAR_DATE}`, lunarDate),
  term('初([一二三四五六七八九十])', (day) => ({ lunar: true, dates: [numberOf(day)] })),
  term('(初一[、,和]?)十五|[农阴]历十五', (first) => ({ lunar: true, dates: first ? [1, 15] : [15] })),
  term('双11', { occasion: '双十一' }),
  term(`大?年(初${WHOLE})`, (day) => lunarDate(undefined, '正', day)),
  term('([一-鿿]{2,5}?)(?:当天|那天)?', (said = '') => {
    const wanted = withoutSuffix(OTHER_NAMES[withoutSuffix(said)] ?? said)
    const occasion = OCCASION_NAMES.find((name) => withoutSuffix(name) === wanted)
    return occasion ? { occasion } : undefined
  }),
]

const ZONES: Term[] = [
  term('([a-z]{4,}/[a-z_]+)', (zone = '') => (isTimeZone(zone) ? { zone } : undefined)),
  term('北京时间|中国时间|东八区|beijing time', { zone: 'Asia/Shanghai' }),
  term('(?:utc|gmt)(?:([+-])(0?\\d|1[0-2])(?::00)?)?', (sign, hours = '0') => ({
    // These names have their sign the other way round.
    zone: `Etc/GMT${sign === '+' ? '-' : '+'}${Number(hours)}`,
  })),
]

export const DATE_TERMS: Term[] = [...NUMERIC, ...GREGORIAN, ...WEEKDAYS, ...TRADITIONAL, ...ZONES]
