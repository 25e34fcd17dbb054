import { LunarFestival, SolarDay, SolarFestival, SolarTerm } from 'tyme4ts'
import { dateOf, dayAt, weekdayOf } from './wall-clock.ts'

export interface NamedDay {
  name: string
  day: number
  isSolarTerm: boolean
}

const [THURSDAY, SUNDAY] = [4, 7]

const nthWeekday = (year: number, month: number, nth: number, weekday: number) =>
  dayAt(year, month, 7 * nth - 6 + ((weekday + 7 - weekdayOf(dayAt(year, month, 1))) % 7))

/** Kept in China, and not in the library's lists. */
const POPULAR: Record<string, (year: number) => number> = {
  情人节: (year) => dayAt(year, 2, 14),
  愚人节: (year) => dayAt(year, 4, 1),
  母亲节: (year) => nthWeekday(year, 5, 2, SUNDAY),
  父亲节: (year) => nthWeekday(year, 6, 3, SUNDAY),
  万圣夜: (year) => dayAt(year, 10, 31),
  双十一: (year) => dayAt(year, 11, 11),
  感恩节: (year) => nthWeekday(year, 11, 4, THURSDAY),
  平安夜: (year) => dayAt(year, 12, 24),
  圣诞节: (year) => dayAt(year, 12, 25),
  跨年夜: (year) => dayAt(year, 12, 31),
}

export const OCCASION_NAMES = [
  ...LunarFestival.NAMES,
  ...SolarFestival.NAMES,
  ...Object.keys(POPULAR),
  ...SolarTerm.NAMES,
]

export function solarDayOf(day: number): SolarDay {
  const { year, month, date } = dateOf(day)
  return SolarDay.fromYmd(year, month, date)
}

const fromSolar = (solar: SolarDay) => dayAt(solar.getYear(), solar.getMonth(), solar.getDay())

/** A leap month is negative. */
export function lunarDateOf(day: number): { year: number; month: number; date: number } {
  const lunar = solarDayOf(day).getLunarDay()
  return { year: lunar.getYear(), month: lunar.getLunarMonth().getMonthWithLeap(), date: lunar.getDay() }
}

const years = new Map<number, NamedDay[]>()

/** The festivals and solar terms that fall in a Gregorian year, in order. */
export function namedDaysIn(year: number): NamedDay[] {
  const known = years.get(year)
  if (known) return known
  const festival = (name: string, day: number) => ({ name, day, isSolarTerm: false })
  const occasions = [
    ...[year - 1, year].flatMap((lunarYear) =>
      LunarFestival.NAMES.flatMap((name, index) => {
        const day = LunarFestival.fromIndex(lunarYear, index)?.getDay()
        return day ? festival(name, fromSolar(day.getSolarDay())) : []
      }),
    ),
    ...SolarFestival.NAMES.flatMap((name, index) => {
      const day = SolarFestival.fromIndex(year, index)?.getDay()
      return day ? festival(name, fromSolar(day)) : []
    }),
    ...Object.entries(POPULAR).map(([name, dayIn]) => festival(name, dayIn(year))),
    // The library's year of terms opens with the winter solstice of the year before.
    ...SolarTerm.NAMES.map((_name, index) => {
      const term = SolarTerm.fromIndex(year, index + 1)
      return { name: term.getName(), day: fromSolar(term.getSolarDay()), isSolarTerm: true }
    }),
  ]
    .filter(({ day }) => dateOf(day).year === year)
    .sort((a, b) => a.day - b.day)
  years.set(year, occasions)
  return occasions
}

export const namedDaysOn = (day: number): NamedDay[] =>
  namedDaysIn(dateOf(day).year).filter((occasion) => occasion.day === day)
