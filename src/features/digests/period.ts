import { Failure } from '../../core/failure.ts'
import { DAY, dayInZone } from '../../core/time.ts'
import type { Period } from '../../history/history.ts'
import { parseMoment } from '../../time-phrases/parse.ts'
import { PAST_HINT, parseLastDay, parseSince, parseUntil } from '../../time-phrases/past.ts'

/** From midnight until now, unless the phrases say otherwise. */
export function periodOf(given: { since?: string; until?: string }, zone: string): Required<Period> {
  const now = Date.now()
  const present = { now, zone }
  const midnightBefore = (instant: number) => parseMoment(dayInZone(instant, zone), now, zone)
  const named = given.since ? parseSince(given.since, present) : undefined
  let until = given.until ? parseUntil(given.until, present, named) : now + 1
  // From 昨天 until 昨天 is the whole of that day, and from 上周 until 上周 of that week.
  if (given.until && until === named && until === midnightBefore(until))
    until = midnightBefore(parseLastDay(given.until, present) + 1.5 * DAY)
  until = Math.min(until, now + 1)
  const since = named ?? midnightBefore(until - 1)
  if (since > now) throw new Failure('param', `“${given.since}”还没有到`, { hint: PAST_HINT })
  if (since >= until) throw new Failure('param', 'since 要早于 until', { hint: PAST_HINT })
  return { since: new Date(since), until: new Date(until) }
}
