import { lunarDateOf, namedDaysOn } from './almanac.ts'
import { dateOf, mondayOf, weekdayOf } from './wall-clock.ts'
import { isWorkday } from './workdays.ts'

export type CalendarUnit = 'day' | 'week' | 'month' | 'year'

export const LAST = -1
export const WEEKEND = [6, 7]
/** What 工作日 is read as. `ruleOf` knows this very list, and makes it `workdays`. */
export const WORKDAYS = [1, 2, 3, 4, 5]

/** The days that meet every condition given. Repeats are stored in this form. */
export interface DayRule {
  /** `year`, `month` and `dates` are of the lunar calendar, where a leap month is negative. */
  lunar?: true
  year?: number
  month?: number
  /** `LAST` is the month's last day. */
  dates?: number[]
  weekdays?: number[]
  /** By China's statutory calendar. */
  workdays?: true
  /** Which of the month's Mondays, say. `LAST` is the last. */
  nth?: number
  /** A festival or a solar term. */
  occasion?: string
  /** Only every so many units, counting from the one that holds the day `from`. */
  cycle?: { unit: CalendarUnit; every: number; from: number }
}

/** The longest wait for 29 February or 腊月三十, with room to spare. */
const SEARCHED_DAYS = 9 * 366

function indexOf(day: number, unit: CalendarUnit): number {
  const { year, month } = dateOf(day)
  return { day, week: (mondayOf(day) + 3) / 7, month: year * 12 + month, year }[unit]
}

export function isDayOf(rule: DayRule, day: number): boolean {
  const { lunar, year, month, dates, weekdays, workdays, nth, occasion, cycle } = rule
  if (workdays && !isWorkday(day)) return false
  if (weekdays && !weekdays.includes(weekdayOf(day))) return false
  if (cycle && (indexOf(day, cycle.unit) - indexOf(cycle.from, cycle.unit)) % cycle.every !== 0) return false
  if (occasion && !namedDaysOn(day).some(({ name }) => name === occasion)) return false
  const read = lunar ? lunarDateOf : dateOf
  const found = read(day)
  if ((year ?? found.year) !== found.year || (month ?? found.month) !== found.month) return false
  if (nth && (nth === LAST ? read(day + 7).month === found.month : Math.ceil(found.date / 7) !== nth)) return false
  return !dates || dates.includes(found.date) || (dates.includes(LAST) && read(day + 1).date === 1)
}

/** The rule's days from `from` on, as far ahead as is worth looking. */
export function* daysOf(rule: DayRule, from: number): Generator<number> {
  const last = from + (rule.year === undefined ? SEARCHED_DAYS : 2 * 366)
  for (let day = from; day <= last; day++) if (isDayOf(rule, day)) yield day
}
