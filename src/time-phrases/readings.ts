import { simplified } from '../core/simplified.ts'
import { foldWidthAndCase } from '../core/text.ts'
import { CLOCK_TERMS } from './clock.ts'
import { DATE_TERMS } from './dates.ts'
import { LAST } from './day-rule.ts'
import { type Facts, type Term, term } from './facts.ts'
import { CHINESE_NUMERAL, numberOf, WHOLE } from './numerals.ts'
import { inPlainUnits, SPAN_TERMS } from './spans.ts'

const EVERY = '(?:每一?个?|every |each )'

const REPEAT_TERMS: Term[] = [
  term('每个|每逢?|every|each', { each: 'every' }),
  term('每间?隔|间隔|每过', { each: 'gap' }),
  term('一次', { apiece: true }),
  term(`${EVERY}(?:天|日|day)|天天|daily|everyday`, { unit: 'day' }),
  term(`${EVERY}(?:周|week)|weekly`, { unit: 'week' }),
  term(`${EVERY}(?:月|month)|monthly`, { unit: 'month' }),
  term(`${EVERY}月[底末]`, { unit: 'month', dates: [LAST] }),
  term(`${EVERY}(?:年|year)|yearly|annually`, { unit: 'year' }),
  term(`${EVERY}(?:小时|钟头|hour)|hourly`, { unit: 'hour' }),
  term(`${EVERY}(?:分钟|minute)`, { unit: 'minute' }),
  term(`${EVERY}(?:秒钟?|second)`, { unit: 'second' }),
  term(`每逢?个?(?:小时的?)?(?:整点|(半)点)|每个?小时的?第?(${WHOLE})分钟?`, (half, minute) => ({
    cron: `${half ? 30 : numberOf(minute ?? '0')} * * * *`,
  })),
  term('开始|起|starting(?: from)?', { starts: true }),
]

/** Words that add nothing to the time. */
const FILLER = term(
  '[ ,、。!?~()[\\]"“”吧哦啊呀]|请|记得|[待等一]会儿?|的|在|于|从|和|与|及|都|左右|[准定]时|大约|大概|的时候|(?:提醒我?|[叫喊]我)(?:一下)?|at|on|of|and|from',
  {},
)

const TERMS = [...CLOCK_TERMS, ...DATE_TERMS, ...SPAN_TERMS, ...REPEAT_TERMS, FILLER]
const LONGEST_TERM = 48
const MOST_TIMES = 24
const MOST_READINGS = 64

const NUMERAL = `(?:\\d|${CHINESE_NUMERAL})`
const WORD_EDGE = `(?:[a-z.]|${NUMERAL})`
const LOOSE_SPACE = new RegExp(`(?<!${WORD_EDGE}) | (?!${WORD_EDGE})`, 'g')
const NUMERAL_PAIR = new RegExp(`^${CHINESE_NUMERAL}{2}$`)
const OPENING = /^(?:等到|到了|等一?下(?![下个周月午一])|倒计时|(?:从今)?[以今往]后(?=每))/
/** Said without 日 or 号, these are festivals of the lunar calendar. */
const LUNAR_SAYING = /(?<![十闰]|[公阳新]历.*)(?:八月十五|二月二|三月三|五月五|七月七|九月九)(?![日号十])/
const EVE_WITH_HOUR = new RegExp(`(?<=平安夜|万圣夜|跨年夜)的?(?=${NUMERAL}+[点:])`)
/** 明天早一点 asks for "a bit earlier", not for one in the morning. */
const A_BIT = new RegExp(`(?<![今明后昨每])[早晚]一点(?![半钟整]|${NUMERAL})`)

/** One spelling for each word, and spaces only where they keep two words or numbers apart. */
function normalise(phrase: string): string {
  return inPlainUnits(simplified(foldWidthAndCase(phrase).replace(/\p{Cf}/gu, '')))
    .replace(/〇/g, '零')
    .replace(/每一个(?=周|工作日)/g, '每个')
    .replace(/\s+/g, ' ')
    .replace(LOOSE_SPACE, '')
    .replace(/\.$/, '')
    .replace(OPENING, '')
    .replace(LUNAR_SAYING, '农历$&')
    .replace(EVE_WITH_HOUR, '晚')
}

function merge(known: Facts, added: Facts): Facts | undefined {
  if (Object.keys(added).some((key) => key !== 'times' && key !== 'lunar' && key in known)) return undefined
  const times = [...(known.times ?? []), ...(added.times ?? [])]
  return times.length > MOST_TIMES ? undefined : { ...known, ...added, ...(times.length > 0 && { times }) }
}

/** Every way to cut the whole phrase into terms that do not contradict each other, longest terms first. */
export function readingsOf(phrase: string): Facts[] {
  const text = normalise(phrase)
  const suffixes = new Map<number, Facts[]>([[text.length, [{}]]])

  function readFrom(start: number): Facts[] {
    const known = suffixes.get(start)
    if (known) return known
    const readings = new Map<string, Facts>()
    for (let end = Math.min(text.length, start + LONGEST_TERM); end > start; end--) {
      const seam = text.slice(end - 1, end + 1)
      if (/^(?:\d\d|[a-z]{2})$/.test(seam)) continue
      const words = text.slice(start, end)
      for (const [pattern, read] of TERMS) {
        const match = pattern.exec(words)
        const facts = match && read(...match.slice(1))
        // 周二十点 and 初八九点 run two numbers together. Nothing else does.
        if (!facts || (NUMERAL_PAIR.test(seam) && !(facts.weekdays || facts.lunar))) continue
        for (const rest of readFrom(end)) {
          const merged = readings.size < MOST_READINGS && merge(facts, rest)
          if (merged) readings.set(JSON.stringify(merged), merged)
        }
      }
    }
    suffixes.set(start, [...readings.values()])
    return [...readings.values()]
  }

  if (!text || A_BIT.test(text)) return []
  return readFrom(0).map(({ apiece, ...facts }) => (apiece && facts.span ? { each: 'every', ...facts } : facts))
}
