import { Failure } from '../core/failure.ts'
import { LAST } from './day-rule.ts'
import { type Facts, hasOnly } from './facts.ts'
import { onlyMeaning, quoting } from './parse.ts'
import { OFFSET_FACTS, type Present, resolveOnce } from './resolve.ts'

// Times that bound a look at what was said. 周一 and 12月29日 are the last to have been here, not the next to come.

export const PAST_HINT = '写成 昨天、上周、最近3天、3小时前 或 2027-01-01 08:00；只写日期是指那天 0 点'
const LATELY = /^(?:最近|过去的?|近|这(?=[\d两二三四五六七八九十半]))|[之以]?内$|以来$/g
const NOW = /^(?:现在|此刻|目前|now)$/i

/** Where a period begins. 上周 and 12月 begin on their first day, and 三天 three days ago. */
export function parseSince(phrase: string, present: Present): number {
  return read(phrase, present, 'first', (current, previous) => (current > present.now ? previous : current))
}

/** Where a period that begins at `since` ends. One that is still under way may end in the future. */
export function parseUntil(phrase: string, present: Present, since?: number): number {
  return read(phrase, present, 'first', (current, previous, facts) => {
    const isOver = since === undefined ? !hasOnly(facts, 'times') : previous >= since
    return current > present.now && isOver ? previous : current
  })
}

/** The midnight at which the last day of 上周 or 12月 begins. For a single day, its own. */
export function parseLastDay(phrase: string, present: Present): number {
  const since = parseSince(phrase, present)
  return read(phrase, present, 'last', (current, previous) => (previous >= since ? previous : current))
}

type Edge = 'first' | 'last'

function read(
  phrase: string,
  { now, zone }: Present,
  edge: Edge,
  choose: (current: number, previous: number, facts: Facts) => number,
): number {
  if (NOW.test(phrase)) return now + 1
  const resolve = (facts: Facts, present: Present) => {
    const [current, previous = current] = cyclesOf(withDay(facts, edge), present)
    return choose(current, previous, facts)
  }
  return quoting(phrase, () => onlyMeaning(phrase.replace(LATELY, ''), now, zone, resolve), PAST_HINT)
}

/** A whole week, month or year as one of its days, and a bare length of time as that long ago. */
function withDay(facts: Facts, edge: Edge): Facts {
  const isFirst = edge === 'first'
  const { span } = facts
  if (span && hasOnly(facts, 'span'))
    return { shift: { months: -span.months, days: -span.days, milliseconds: -span.milliseconds } }
  if (hasOnly(facts)) return facts
  if (hasOnly(facts, 'weekOffset')) return { ...facts, weekdays: [isFirst ? 1 : 7] }
  if (!hasOnly(facts, 'year', 'yearOffset', 'month', 'monthOffset')) return facts
  const month = facts.month ?? (facts.monthOffset !== undefined ? undefined : isFirst ? 1 : 12)
  return { ...facts, month, dates: [isFirst ? 1 : LAST] }
}

/** What the facts name in this year, month, week or day, and in the one before. Just one, if they say which. */
function cyclesOf(facts: Facts, present: Present): [number, number?] {
  const asSaid = (): [number] => [resolveOnce(facts, present, false)]
  const anchors = [...OFFSET_FACTS, 'year', 'instant', 'shift', 'sameTime'] as const
  if (anchors.some((key) => facts[key] !== undefined)) return asSaid()
  const { month, occasion, dates, nth, weekdays } = facts
  const offset = month || occasion ? 'yearOffset' : dates || nth ? 'monthOffset' : weekdays ? 'weekOffset' : 'dayOffset'
  const [current, previous] = [0, -1].flatMap((steps) => {
    try {
      return [resolveOnce({ ...facts, [offset]: steps }, present, false)]
    } catch (error) {
      if (error instanceof Failure) return []
      throw error
    }
  })
  return current === undefined ? asSaid() : [current, previous]
}
