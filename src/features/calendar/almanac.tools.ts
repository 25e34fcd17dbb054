import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { defineTool } from '../../runtime/tool.ts'
import { namedDaysIn, namedDaysOn, solarDayOf } from '../../time-phrases/almanac.ts'
import { LONGEST_PHRASE, parseMoment } from '../../time-phrases/parse.ts'
import { dateOf, dayOf, dayText, wallTime, weekdayName } from '../../time-phrases/wall-clock.ts'

/** Before the Gregorian calendar began, the library reads a date as Julian. */
const YEARS = [1600, 9000] as const
const MONTH_NAMES: Record<string, string> = { 十一月: '冬月', 十二月: '腊月' }

const date = z.string().trim().max(LONGEST_PHRASE).optional()

function dayMeant(phrase: string | undefined, zone: string): number {
  const now = Date.now()
  const day = dayOf(wallTime(phrase ? parseMoment(phrase, now, zone) : now, zone))
  const { year } = dateOf(day)
  if (year < YEARS[0] || year > YEARS[1]) throw new Failure('param', `只能查 ${YEARS.join(' 到 ')} 年`)
  return day
}

const namesOn = (day: number, isSolarTerm: boolean) =>
  namedDaysOn(day)
    .flatMap((occasion) => (occasion.isSolarTerm === isSolarTerm ? occasion.name : []))
    .join('、') || undefined

export const getLunarDate = defineTool({
  name: 'get_lunar_date',
  category: 'basic',
  description: '公历和农历互查，带生肖、节气、节日',
  effect: 'read',
  role: 'member',
  input: z.object({ date: date.describe('如 2030-02-03、农历八月十五；默认今天') }),
  run({ date }, { timezone }) {
    const day = dayMeant(date, timezone)
    const solar = solarDayOf(day)
    const lunar = solar.getLunarDay()
    const month = lunar.getLunarMonth()
    const year = month.getLunarYear().getSixtyCycle()
    const monthName = month.getName().replace(/十[一二]月/, (name) => MONTH_NAMES[name] ?? name)
    return {
      date: dayText(day),
      weekday: weekdayName(day),
      lunar: `${year.getName()}年${monthName}${lunar.getName()}`,
      zodiac: year.getEarthBranch().getZodiac().getName(),
      festival: namesOn(day, false),
      solar_term: namesOn(day, true),
      day_ganzhi: lunar.getSixtyCycle().getName(),
      constellation: `${solar.getConstellation().getName()}座`,
    }
  },
})

export const getFestival = defineTool({
  name: 'get_festival',
  category: 'basic',
  description: '今天和接下来的节日、节气，以及还有几天；不含放假调休安排',
  effect: 'read',
  role: 'member',
  input: z.object({ date: date.describe('从哪天算起，可写节日名'), limit: z.int().min(1).max(60).default(12) }),
  run({ date, limit }, { timezone }) {
    const [today, from] = [dayMeant(undefined, timezone), dayMeant(date, timezone)]
    const { year } = dateOf(from)
    const ahead = [year, year + 1, year + 2].flatMap(namedDaysIn).filter(({ day }) => day >= from)
    // 清明 and 冬至 are both a solar term and a festival.
    return ahead
      .filter(({ name }) => !ahead.some((other) => other.name === `${name}节`))
      .slice(0, limit)
      .map(({ name, day }) => ({ name, date: dayText(day), weekday: weekdayName(day), days_left: day - today }))
  },
})
