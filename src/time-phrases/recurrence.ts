import { Cron } from 'croner'
import { DAY } from '../core/time.ts'
import { type DayRule, daysOf } from './day-rule.ts'
import { dateOf, dayOf, instantOf, wallTime } from './wall-clock.ts'
import { hasCalendarFor } from './workdays.ts'

/** How something repeats, as it is stored. Without a `zone` of its own it follows the configured one. */
export type Recurrence =
  | { type: 'interval'; milliseconds: number; from: number }
  | { type: 'cron'; pattern: string; zone?: string }
  /** `times` count from midnight, in order. The small hours of a day's night lie past 24:00. */
  | { type: 'calendar'; days: DayRule; times: number[]; zone?: string }

const CRON_SAMPLES = 100
const SOON = 90 * DAY

/** Reads wall times, so that one rule covers clock changes for every kind of repeat. Throws on a bad pattern. */
const wallCron = (pattern: string) => new Cron(pattern, { utcOffset: 0 })

/** The first occurrence later than `after`, if there is one. */
export function nextOccurrence(repeat: Recurrence, after: number, configuredZone: string): number | undefined {
  if (repeat.type === 'interval') {
    const { milliseconds, from } = repeat
    return from + Math.max(0, Math.floor((after - from) / milliseconds) + 1) * milliseconds
  }
  const zone = repeat.zone ?? configuredZone
  for (const wall of wallTimes(repeat, wallTime(after, zone))) {
    const instant = instantOf(wall, zone)
    if (instant > after) return instant
  }
  return undefined
}

/** What whoever sets a repeat on working days should know, if a year soon to come has no calendar yet. */
export function calendarCaveat(repeat: Recurrence | undefined, firstDue: number, zone: string): string | undefined {
  if (repeat?.type !== 'calendar' || !repeat.days.workdays) return undefined
  const years = [firstDue, firstDue + SOON].map((instant) => dateOf(dayOf(wallTime(instant, zone))).year)
  const year = years.find((each) => !hasCalendarFor(each))
  return year === undefined
    ? undefined
    : `我还没有 ${year} 年的放假调休安排，先按周一到周五算，法定节日当天跳过。主人可以在配置里补上。`
}

/** The least time between two occurrences. */
export function shortestGap(repeat: Recurrence, from: number): number {
  if (repeat.type === 'interval') return repeat.milliseconds
  const times =
    repeat.type === 'cron'
      ? wallCron(repeat.pattern).nextRuns(CRON_SAMPLES, new Date(from)).map(Number)
      : [...repeat.times, ...repeat.times.map((time) => time + DAY)].sort((a, b) => a - b)
  return Math.min(...times.slice(1).map((time, index) => time - (times[index] ?? 0)))
}

function* wallTimes(repeat: Exclude<Recurrence, { type: 'interval' }>, from: number): Generator<number> {
  if (repeat.type === 'calendar') {
    for (const day of daysOf(repeat.days, dayOf(from) - 1)) yield* repeat.times.map((time) => day * DAY + time)
    return
  }
  const cron = wallCron(repeat.pattern)
  for (let next = cron.nextRun(new Date(from)); next; next = cron.nextRun(next)) yield +next
}
