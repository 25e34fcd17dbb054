import { Failure } from '../core/failure.ts'
import { DAY, timeInZone } from '../core/time.ts'
import { type Facts, refusal } from './facts.ts'
import { readingsOf } from './readings.ts'
import { fromCron, isRepeat, resolveRepeat, type When } from './repeats.ts'
import { type Present, resolveOnce } from './resolve.ts'

export const LONGEST_PHRASE = 100
const HORIZON_YEARS = 100
const CRON = /^cron ?:? ?(.*)$|^(@\w+|[\d*][\d*,/-]*(?: [\d*][\d*,/-]*)(?: [\w*?,/#-]+){3,4})$/i

/** When something is to happen: once or repeatedly, and first in the future. Throws `param` unless every word is understood. */
export function parseWhen(phrase: string, now: number, zone: string): When {
  return quoting(phrase, () => {
    const [, named, bare] = CRON.exec(phrase.normalize('NFKC').trim().replace(/\s+/g, ' ')) ?? []
    const pattern = named ?? bare
    const when =
      pattern === undefined
        ? onlyMeaning(phrase, now, zone, (facts, present) =>
            isRepeat(facts) ? resolveRepeat(facts, present) : { dueAt: resolveOnce(facts, present, true) },
          )
        : fromCron(pattern, { now, zone })
    if (when.dueAt <= now) {
      throw refusal(`是 ${timeInZone(when.dueAt, zone)}，已经过去了（现在是 ${timeInZone(now, zone)}）`)
    }
    if (when.dueAt - now > HORIZON_YEARS * 366 * DAY) throw refusal('太远了')
    return when
  })
}

/** One moment, past or future. A day with no time of day is its midnight. */
export function parseMoment(phrase: string, now: number, zone: string): number {
  return quoting(phrase, () => onlyMeaning(phrase, now, zone, (facts, present) => resolveOnce(facts, present, false)))
}

export function onlyMeaning<T>(
  phrase: string,
  now: number,
  zone: string,
  resolve: (facts: Facts, present: Present) => T,
): T {
  const meanings = new Map<string, T>()
  let firstRefusal: Failure | undefined
  for (const facts of readingsOf(phrase)) {
    try {
      const meaning = resolve(facts, { now, zone: facts.zone ?? zone })
      meanings.set(JSON.stringify(meaning), meaning)
    } catch (error) {
      if (!(error instanceof Failure)) throw error
      firstRefusal ??= error
    }
  }
  const [meaning, another] = meanings.values()
  if (another !== undefined) throw refusal('有不止一种读法')
  if (meaning === undefined) throw firstRefusal ?? refusal()
  return meaning
}

export function quoting<T>(phrase: string, parse: () => T, hint?: string): T {
  try {
    if (phrase.length > LONGEST_PHRASE) throw refusal('太长了')
    return parse()
  } catch (error) {
    if (!(error instanceof Failure)) throw error
    throw new Failure('param', `“${phrase.slice(0, LONGEST_PHRASE)}”${error.message}`, { hint: hint ?? error.hint })
  }
}
