import { Failure } from '../../core/failure.ts'
import { DAY, dayInZone } from '../../core/time.ts'
import type { Period } from '../../history/history.ts'
import { parseMoment } from '../../time-phrases/parse.ts'

const NOW = /^(现在|此刻|目前|now)$/i
const HINT = '写成 昨天、上周一、3小时前 或 2027-01-01 08:00；只写日期是指那天 0 点'

/** From midnight until now, unless the phrases say otherwise. */
export function periodOf(given: { since?: string; until?: string }, zone: string): Required<Period> {
  const now = Date.now()
  const midnightBefore = (instant: number) => parseMoment(dayInZone(instant, zone), now, zone)
  let until = given.until ? Math.min(latestMeaning(given.until, now, zone), now + 1) : now + 1
  const since = given.since ? latestMeaning(given.since, now, zone) : midnightBefore(until - 1)
  // From 昨天 until 昨天 is the whole of that day.
  if (since === until && since === midnightBefore(since)) until = Math.min(midnightBefore(since + 1.5 * DAY), now + 1)
  if (since > now) throw new Failure('param', `“${given.since}”还没有到`, { hint: HINT })
  if (since >= until) throw new Failure('param', 'since 要早于 until', { hint: HINT })
  return { since: new Date(since), until: new Date(until) }
}

/** 8点, 周一 and 3月5日 alone are read as the next to come. Here they mean today's, this week's and this year's. */
function latestMeaning(phrase: string, now: number, zone: string): number {
  if (NOW.test(phrase)) return now + 1
  const next = parseMoment(phrase, now, zone)
  if (next <= now) return next
  const lead = /^(周|星期|礼拜)/.test(phrase) ? '这' : /^[^年]+月/.test(phrase) ? '今年' : '今天'
  try {
    return parseMoment(lead + phrase, now, zone)
  } catch (error) {
    if (error instanceof Failure) return next
    throw error
  }
}
