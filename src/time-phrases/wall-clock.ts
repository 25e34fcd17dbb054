import { DAY, timeInZone, zoneOffset } from '../core/time.ts'

// A wall time is what a zone's clocks show, counted as if it were UTC. A day is a count of days from 1970-01-01.
// Neither ever meets the host's own zone.

export const wallTime = (instant: number, zone: string): number => instant + zoneOffset(instant, zone)

export const dayOf = (wall: number): number => Math.floor(wall / DAY)

/** A time that the clocks show twice is the first of the two. One that they skip moves on by the gap. */
export function instantOf(wall: number, zone: string): number {
  const [before, after] = [wall - zoneOffset(wall - DAY, zone), wall - zoneOffset(wall + DAY, zone)]
  return wallTime(before, zone) !== wall && wallTime(after, zone) === wall ? after : before
}

/** Months and dates past their range carry over. */
export const dayAt = (year: number, month: number, date: number): number =>
  new Date(0).setUTCFullYear(year, month - 1, date) / DAY

export function dateOf(day: number): { year: number; month: number; date: number } {
  const moment = new Date(day * DAY)
  return { year: moment.getUTCFullYear(), month: moment.getUTCMonth() + 1, date: moment.getUTCDate() }
}

/** Monday is 1 and Sunday 7. */
export const weekdayOf = (day: number): number => day - mondayOf(day) + 1

export const mondayOf = (day: number): number => Math.floor((day + 3) / 7) * 7 - 3

export const weekdayName = (day: number): string => `星期${'一二三四五六日'[weekdayOf(day) - 1]}`

/** `2027-01-01` */
export const dayText = (day: number): string => new Date(day * DAY).toISOString().slice(0, -14)

/** `1月3日（周日）08:00`, with the year unless it is this one. Never 明天, which would hide a misreading after midnight. */
export function spellTime(instant: number, zone: string): string {
  const day = dayOf(wallTime(instant, zone))
  const { year, month, date } = dateOf(day)
  const isThisYear = year === dateOf(dayOf(wallTime(Date.now(), zone))).year
  const weekday = weekdayName(day).replace('星期', '周')
  return `${isThisYear ? '' : `${year}年`}${month}月${date}日（${weekday}）${timeInZone(instant, zone).slice(-5)}`
}

/** A month after 31 January is the last day of February. */
export function addMonths(day: number, months: number): number {
  const { year, month, date } = dateOf(day)
  return Math.min(dayAt(year, month + months, date), dayAt(year, month + months + 1, 0))
}
