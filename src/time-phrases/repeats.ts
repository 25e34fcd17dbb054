import { messageOf } from '../core/failure.ts'
import { DAY, HOUR, MINUTE, SECOND } from '../core/time.ts'
import { isUndecided, timesOfDay, undecided } from './clock.ts'
import type { CalendarUnit, DayRule } from './day-rule.ts'
import { type Facts, hasOnly, refusal, type Span } from './facts.ts'
import { nextOccurrence, type Recurrence } from './recurrence.ts'
import { chooseDay, DAY_FACTS, OFFSET_FACTS, type Present, resolveOnce, ruleOf } from './resolve.ts'
import { dayOf, instantOf, wallTime } from './wall-clock.ts'

export interface When {
  dueAt: number
  repeat?: Recurrence
}

const SHORT_UNITS = { hour: HOUR, minute: MINUTE, second: SECOND }
const LONGEST_CYCLE_YEARS = 5

/** The facts that say which days of each unit are meant. */
const WITHIN: Record<CalendarUnit, (keyof Facts)[]> = {
  day: ['weekdays', 'isRoutine'],
  week: ['weekdays', 'isRoutine'],
  month: ['lunar', 'dates', 'nth', 'weekdays'],
  year: ['lunar', 'month', 'dates', 'nth', 'weekdays', 'occasion'],
}

export const isRepeat = ({ each, unit, isRoutine, cron }: Facts): boolean => Boolean(each || unit || isRoutine || cron)

export function resolveRepeat(facts: Facts, present: Present): When {
  const { each, unit, span, cron, starts, ...rest } = facts
  if (cron && hasOnly(facts, 'cron')) return fromCron(cron, present, facts.zone)
  if (cron || (span && (!each || unit)) || (each === 'gap' && !span)) throw refusal()
  if (span && span.months / 12 + (span.days + span.milliseconds / DAY) / 365 > LONGEST_CYCLE_YEARS)
    throw refusal('太远了')
  if (each === 'gap' && span?.milliseconds === 0 && span.months === 0 && (span.days === 1 || span.days === 7)) {
    throw refusal('有两种理解，请直接说每几天或每几周')
  }

  if (unit === 'hour' || unit === 'minute' || unit === 'second') return interval(SHORT_UNITS[unit], rest, present)
  if (span?.months === 0 && (span.milliseconds > 0 || hasOnly(rest, 'sameTime'))) {
    return interval(span.days * DAY + span.milliseconds, rest, present)
  }
  const cycle = span ? cycleOf(span) : { unit: unit ?? impliedUnit(rest), every: 1 }
  return calendar(cycle.unit, cycle.every, rest, starts === true, present)
}

export function fromCron(pattern: string, { now, zone }: Present, ownZone?: string): When {
  const repeat: Recurrence = { type: 'cron', pattern, zone: ownZone }
  let dueAt: number | undefined
  try {
    // With a colon in it the library would take the pattern for a date.
    if (!/^(?:@\w+|[^\s:]+(?: [^\s:]+){4,5})$/.test(pattern)) throw new Error('应有分、时、日、月、周五段')
    dueAt = nextOccurrence(repeat, now, zone)
  } catch (error) {
    throw refusal(`不是有效的 cron 表达式：${messageOf(error)}`)
  }
  if (dueAt === undefined) throw refusal('永远不会到来')
  return { dueAt, repeat }
}

/** Whatever else was said is when it begins. */
function interval(milliseconds: number, start: Facts, present: Present): When {
  if (milliseconds < SECOND) throw refusal('的间隔不到一秒')
  const from = hasOnly(start, 'sameTime') ? present.now + milliseconds : resolveOnce(start, present, true)
  return { dueAt: from, repeat: { type: 'interval', milliseconds, from } }
}

function cycleOf({ months, days, milliseconds }: Span): { unit: CalendarUnit; every: number } {
  if (milliseconds > 0 || months > 0 === days > 0) throw refusal()
  if (months > 0) return months % 12 === 0 ? { unit: 'year', every: months / 12 } : { unit: 'month', every: months }
  return days % 7 === 0 ? { unit: 'week', every: days / 7 } : { unit: 'day', every: days }
}

/** 每周一, 每晚, 每逢中秋. */
function impliedUnit({ weekdays, occasion, lunar, month, times }: Facts): CalendarUnit {
  if (weekdays) return 'week'
  if (occasion) return 'year'
  if (lunar) return month ? 'year' : 'month'
  if (times?.some((time) => typeof time === 'string')) return 'day'
  throw refusal()
}

/** A week or a month, with none of its days named, begins on its first. */
function fromFirstDay(start: Facts): Facts {
  if (hasOnly(start, 'weekOffset')) return { ...start, weekdays: [1] }
  return hasOnly(start, 'monthOffset') ? { ...start, dates: [1] } : start
}

function calendar(unit: CalendarUnit, every: number, facts: Facts, starts: boolean, { now, zone }: Present): When {
  const wall = wallTime(now, zone)
  const today = dayOf(wall)
  // 从下周一开始每天 names its first day; in 从下个月开始每周一 only the offset does.
  const startFacts = !starts ? [] : unit === 'day' ? [...DAY_FACTS, ...OFFSET_FACTS] : OFFSET_FACTS
  if (!hasOnly(facts, ...WITHIN[unit], ...startFacts, 'times', 'sameTime')) throw refusal()
  const start: Facts = Object.fromEntries(startFacts.flatMap((key) => (key in facts ? [[key, facts[key]]] : [])))
  const after = hasOnly(start)
    ? now
    : Math.max(now, instantOf(chooseDay(fromFirstDay(start), today, () => true) * DAY, zone) - 1)

  let days: DayRule = starts && unit === 'day' && !facts.isRoutine ? {} : ruleOf(facts)
  const hasDate = days.dates !== undefined ? !facts.weekdays : days.nth !== undefined
  const isComplete = {
    day: true,
    week: days.weekdays ?? days.workdays,
    month: hasDate,
    year: days.occasion || (days.month && hasDate),
  }
  if (unit === 'week' && every > 1 && !isComplete.week) return calendar('day', 7 * every, facts, starts, { now, zone })
  if (!isComplete[unit] || (days.lunar && every > 1)) throw refusal('没有说是哪一天')

  if (facts.sameTime && facts.times) throw refusal()
  const said = facts.sameTime ? [{ time: wall - today * DAY, isOpen: false }] : timesOfDay(facts.times)
  if (said.length === 0) throw refusal('没有说几点')
  if (said.some(isUndecided)) throw undecided()
  const times = [...new Set(said.map(({ time }) => time))].sort((a, b) => a - b)

  const dueAt = nextOccurrence({ type: 'calendar', days, times }, after, zone)
  if (dueAt === undefined) throw refusal('是不存在的日期')
  if (every > 1) days = { ...days, cycle: { unit, every, from: dayOf(wallTime(dueAt, zone) - (times[0] ?? 0)) } }
  return { dueAt, repeat: { type: 'calendar', days, times, zone: facts.zone } }
}
