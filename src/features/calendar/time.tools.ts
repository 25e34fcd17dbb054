import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { DAY, HOUR, isoInZone, MINUTE, SECOND } from '../../core/time.ts'
import { defineTool } from '../../runtime/tool.ts'
import { LONGEST_PHRASE, parseMoment } from '../../time-phrases/parse.ts'
import { dayOf, wallTime, weekdayName } from '../../time-phrases/wall-clock.ts'
import { formatTime } from './time-format.ts'

/** As seconds this would be the year 5138, so from here on a timestamp is in milliseconds. */
const FIRST_MILLISECONDS = 1e11
const RANGE = [Date.UTC(1000, 0, 2), Date.UTC(9999, 11, 30)] as const

const moment = z.string().trim().max(LONGEST_PHRASE)

function fromTimestamp(given: number): number {
  const instant = Math.round(Math.abs(given) < FIRST_MILLISECONDS ? given * SECOND : given)
  if (instant >= RANGE[0] && instant <= RANGE[1]) return instant
  throw new Failure('param', `${given} 不是以秒或毫秒计的时间戳`)
}

export const timestamp = defineTool({
  name: 'timestamp',
  category: 'utils',
  description: 'Unix 时间戳和日期时间互转；都不填是现在',
  effect: 'read',
  role: 'member',
  input: z.object({
    timestamp: z.number().optional().describe('秒或毫秒'),
    datetime: moment.optional(),
    format: z.string().max(100).optional().describe('如 YYYY-MM-DD HH:mm:ss'),
  }),
  run({ timestamp, datetime, format }, { timezone }) {
    if (timestamp !== undefined && datetime) throw new Failure('param', 'timestamp 和 datetime 只填一个')
    const now = Date.now()
    const instant =
      timestamp !== undefined ? fromTimestamp(timestamp) : datetime ? parseMoment(datetime, now, timezone) : now
    const iso = isoInZone(instant, timezone)
    return {
      datetime: iso,
      weekday: weekdayName(dayOf(wallTime(instant, timezone))),
      formatted: format && formatTime(format, instant, timezone),
      seconds: Math.floor(instant / SECOND),
      milliseconds: instant,
    }
  },
})

export const countdown = defineTool({
  name: 'countdown',
  category: 'utils',
  description: '算距离某个时间或节日还有多久，或已经过了多久',
  effect: 'read',
  role: 'member',
  input: z.object({ target: moment.describe('如 2030-06-07、春节、今天18点'), title: z.string().max(200).optional() }),
  run({ target, title }, { timezone }) {
    const now = Date.now()
    const instant = parseMoment(target, now, timezone)
    const gap = Math.abs(instant - now)
    const [days, hours, minutes, seconds] = [
      gap / DAY,
      (gap % DAY) / HOUR,
      (gap % HOUR) / MINUTE,
      (gap % MINUTE) / SECOND,
    ].map(Math.floor)
    return {
      title,
      target: isoInZone(instant, timezone),
      [instant >= now ? 'remaining' : 'elapsed']: `${days}天${hours}小时${minutes}分${seconds}秒`,
      calendar_days: dayOf(wallTime(instant, timezone)) - dayOf(wallTime(now, timezone)),
    }
  },
})
