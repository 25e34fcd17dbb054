import { LegalHoliday } from 'tyme4ts'
import { namedDaysIn } from './almanac.ts'
import { declaredYear } from './declared-holidays.ts'
import { dateOf, weekdayOf } from './wall-clock.ts'

const FRIDAY = 5
/** How many days the law gives each festival. The days that are swapped around them are announced year by year. */
const STATUTORY_DAYS: Record<string, number> = {
  元旦: 1,
  除夕: 4,
  清明节: 1,
  劳动节: 2,
  端午节: 1,
  中秋节: 1,
  国庆节: 3,
}

const isPublished = (year: number) => LegalHoliday.fromYmd(year, 10, 1) !== null

/** Whether the year's holidays and working weekends are known, from the library or from the operator. */
export const hasCalendarFor = (year: number): boolean => declaredYear(year) !== undefined || isPublished(year)

export function isWorkday(day: number): boolean {
  const { year, month, date } = dateOf(day)
  const declared = declaredYear(year)
  const holds = ({ first, last }: { first: number; last: number }) =>
    first <= month * 100 + date && month * 100 + date <= last
  if (declared?.work.some(holds)) return true
  if (declared?.off.some(holds)) return false
  const isWeekday = weekdayOf(day) <= FRIDAY
  if (isPublished(year)) return LegalHoliday.fromYmd(year, month, date)?.isWork() ?? isWeekday
  return (
    isWeekday &&
    !namedDaysIn(year).some((named) => day >= named.day && day < named.day + (STATUTORY_DAYS[named.name] ?? 0))
  )
}
