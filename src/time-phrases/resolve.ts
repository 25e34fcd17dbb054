import { DAY, HOUR } from '../core/time.ts'
import { isUndecided, type TimeOfDay, timesOfDay, undecided } from './clock.ts'
import { type DayRule, daysOf, isDayOf, WEEKEND, WORKDAYS } from './day-rule.ts'
import { type Facts, hasOnly, refusal, type Span } from './facts.ts'
import { addMonths, dateOf, dayAt, dayOf, instantOf, mondayOf, wallTime } from './wall-clock.ts'

export interface Present {
  now: number
  zone: string
}

const LONGEST_SHIFT_YEARS = 1000
export const DAY_FACTS = ['lunar', 'year', 'month', 'dates', 'weekdays', 'nth', 'occasion'] as const
export const OFFSET_FACTS = ['dayOffset', 'weekOffset', 'monthOffset', 'yearOffset'] as const

export function ruleOf({ lunar, year, month, dates, weekdays, nth, occasion }: Facts): DayRule {
  if (nth && weekdays?.length !== 1) throw refusal()
  return { lunar, year, month, dates, ...(weekdays === WORKDAYS ? { workdays: true } : { weekdays }), nth, occasion }
}

/** The one instant that the facts name. With `needsClock` off, a day alone stands for its midnight. */
export function resolveOnce(facts: Facts, present: Present, needsClock: boolean): number {
  const { now, zone } = present
  if (facts.instant !== undefined && hasOnly(facts, 'instant')) return facts.instant
  const shift = facts.shift ?? facts.span
  if (shift && (hasOnly(facts, 'shift', 'sameTime', 'starts') || hasOnly(facts, 'span'))) return shifted(shift, present)
  if (!hasOnly(facts, ...DAY_FACTS, ...OFFSET_FACTS, 'shift', 'times', 'sameTime')) throw refusal()
  if (hasOnly(facts) || (facts.sameTime && facts.times)) throw refusal()
  if (hasOnly(facts, 'sameTime')) return now
  if (!needsClock && facts.weekdays === WEEKEND && !facts.times)
    return resolveOnce({ ...facts, weekdays: [6] }, present, false)

  const wall = wallTime(now, zone)
  const today = dayOf(wall)
  const [said, another] = facts.sameTime ? [{ time: wall - today * DAY, isOpen: false }] : timesOfDay(facts.times)
  if (another) throw refusal('说了不止一个钟点，请分开设置')
  if (said && hasOnly(facts, 'times')) return instantOf(nextShowing(said, wall), zone)

  const clock = said ?? { time: 0, isOpen: false }
  // Just after midnight, 今晚两点 is still the night that is under way.
  const isTonight = facts.dayOffset === 0 && clock.time > DAY && (today - 1) * DAY + clock.time > wall
  const latest = isUndecided(clock) ? clock.time + 12 * HOUR : clock.time
  const day = isTonight ? today - 1 : chooseDay(facts, today, (each) => !said || each * DAY + latest > wall)
  if (!said && needsClock) throw refusal('没有说几点')
  if (isUndecided(clock) && day * DAY + clock.time > wall) throw undecided()
  return instantOf(day * DAY + latest, zone)
}

function shifted({ months, days, milliseconds }: Span, { now, zone }: Present): number {
  if (Math.abs(months / 12 + (days + milliseconds / DAY) / 365) > LONGEST_SHIFT_YEARS) throw refusal('太远了')
  if (months === 0 && days === 0) return now + milliseconds
  const wall = wallTime(now, zone)
  const today = dayOf(wall)
  return instantOf(wall + (addMonths(today, months) + days - today) * DAY, zone) + milliseconds
}

/** With no day named, the next time that the clock shows it. */
function nextShowing(clock: TimeOfDay, wall: number): number {
  const turn = clock.isOpen ? DAY / 2 : DAY
  const next = clock.time + (Math.floor((wall - clock.time) / turn) + 1) * turn
  const isDistantNight = next % DAY >= HOUR && isUndecided({ ...clock, time: next % DAY }) && next - wall > 6 * HOUR
  if (isDistantNight) throw undecided()
  return next
}

/** The day that the facts name: where they leave a choice, the first that `isAhead`. */
export function chooseDay(facts: Facts, today: number, isAhead: (day: number) => boolean): number {
  const { dayOffset, shift, weekdays, dates, occasion, nth } = facts
  const rule = ruleOf(facts)
  const offsets = { ...facts, ...(shift && offsetOf(shift, facts)) }
  if (
    [shift, dayOffset, facts.weekOffset, facts.monthOffset, facts.yearOffset].filter((each) => each !== undefined)
      .length > 1
  )
    throw refusal()
  if ((weekdays?.length ?? 0) > 1 || (dates?.length ?? 0) > 1) throw refusal('说了不止一天；要重复请加“每”')

  const exactly = (day: number) => {
    if (!isDayOf(rule, day)) throw refusal('里的日期和星期对不上')
    return day
  }
  if (dayOffset !== undefined) return exactly(today + dayOffset)
  if (offsets.weekOffset !== undefined) {
    if (!weekdays?.[0]) throw refusal('没有说星期几')
    return exactly(mondayOf(today) + 7 * offsets.weekOffset + weekdays[0] - 1)
  }
  if (shift && offsets.monthOffset === undefined) {
    const wall = shifted(shift, { now: today * DAY, zone: 'UTC' })
    return exactly(dayOf(wall))
  }

  const current = dateOf(today)
  if (offsets.yearOffset !== undefined) {
    if (rule.year !== undefined) throw refusal()
    rule.year = current.year + offsets.yearOffset
  }
  if (offsets.monthOffset !== undefined) {
    if (rule.year !== undefined || rule.month || rule.lunar) throw refusal()
    const { year, month } = dateOf(addMonths(today, offsets.monthOffset))
    Object.assign(rule, { year, month })
  }
  const namesDay = occasion || ((dates || nth) && (rule.month || !rule.year)) || (weekdays && !rule.month && !rule.year)
  if (!namesDay) throw refusal('没有说是哪一天')
  if (rule.year !== undefined && !(rule.year >= 1000 && rule.year <= 9990)) throw refusal('太远了')

  // A weekday beside a date only confirms it.
  const searched = dates || occasion ? { ...rule, weekdays: undefined } : rule
  for (const day of daysOf(searched, rule.year === undefined ? today : dayAt(rule.year, 1, 1))) {
    // Today's own date means today, even once the hour has passed.
    if (rule.month || rule.year || occasion || isAhead(day)) return exactly(day)
  }
  throw refusal('是不存在的日期')
}

/** 两周后的周一 counts weeks, and 三个月后的5号 months. */
function offsetOf({ months, days, milliseconds }: Span, { weekdays, dates }: Facts): Facts {
  if (milliseconds !== 0) throw refusal()
  if (weekdays && months === 0 && days % 7 === 0) return { weekOffset: days / 7 }
  return dates && days === 0 ? { monthOffset: months } : {}
}
