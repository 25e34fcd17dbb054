import { setTimeout as delay } from 'node:timers/promises'
import * as z from 'zod'
import { isoInZone, isTimeZone, SECOND } from '../../core/time.ts'
import { defineTool } from '../../runtime/tool.ts'
import { dayOf, wallTime, weekdayName } from '../../time-phrases/wall-clock.ts'

const timeZone = z
  .string()
  .trim()
  .max(64)
  // The Etc names have their sign the other way round.
  .overwrite((zone) =>
    zone
      .replace(
        /^(?:UTC|GMT)? ?([+-])0?(\d\d??)(?::?00)?$/i,
        (_all, sign, hours) => `Etc/GMT${sign === '+' ? '-' : '+'}${hours}`,
      )
      .replace(/^(?:(?:Asia\/)?Beijing|北京(?:时间)?|东八区)$/i, 'Asia/Shanghai'),
  )
  // Intl takes CST for Chicago and BST for Dhaka.
  .refine(
    (zone) => !/^[a-z]{1,2}[sd]t$/i.test(zone) && isTimeZone(zone),
    '不是明确的时区，应形如 America/New_York 或 UTC+9',
  )

export const getCurrentTime = defineTool({
  name: 'get_current_time',
  category: 'basic',
  description: '现在的日期、时间和星期，可指定时区',
  effect: 'read',
  role: 'member',
  input: z.object({
    format: z.enum(['full', 'date', 'time', 'timestamp']).default('full'),
    timezone: timeZone.optional().describe('如 Asia/Tokyo'),
  }),
  run({ format, timezone: asked }, context) {
    const now = Date.now()
    const timezone = asked ?? context.timezone
    const datetime = isoInZone(now, timezone)
    const weekday = weekdayName(dayOf(wallTime(now, timezone)))
    return {
      full: { datetime, weekday, timezone },
      date: { date: datetime.slice(0, 10), weekday, timezone },
      time: { time: datetime.slice(11, 19), timezone },
      timestamp: { timestamp: now, seconds: Math.floor(now / SECOND) },
    }[format]
  },
})

export const sleep = defineTool({
  name: 'sleep',
  category: 'basic',
  description: '暂停几秒再继续；更久的用 set_reminder',
  effect: 'read',
  role: 'member',
  input: z.object({ seconds: z.number().min(0).max(60) }),
  async run({ seconds }, { signal, caller }) {
    const pause = delay(seconds * SECOND, undefined, { signal })
    await Promise.all([pause, seconds > 1 && caller.turn?.standAside?.(pause)])
    return { seconds }
  },
})
