import { Failure } from '../core/failure.ts'
import type { CalendarUnit, DayRule } from './day-rule.ts'

/** A length of time. Months and days follow the calendar, so they are kept apart. */
export interface Span {
  months: number
  days: number
  milliseconds: number
}

export type Period = 'small hours' | 'morning' | 'noon' | 'afternoon' | 'dusk' | 'night' | 'midnight' | 'am' | 'pm'

export interface Clock {
  hour: number
  /** Past the hour. Negative in 差十分八点. */
  milliseconds: number
  /** Said as on a twelve-hour dial, so that 三点 may be 15:00. */
  isDial?: boolean
}

/** What the words of a phrase say, before any of it is set against the present. */
export interface Facts extends Omit<DayRule, 'cycle'> {
  instant?: number
  cron?: string
  zone?: string
  /** From now: 三天后. */
  shift?: Span
  /** With no direction: 三天. */
  span?: Span
  dayOffset?: number
  weekOffset?: number
  monthOffset?: number
  yearOffset?: number
  /** Parts of the day and clock times, in the order said. */
  times?: (Period | Clock)[]
  sameTime?: true
  /** 每 or 每隔, before words that say what repeats. */
  each?: 'every' | 'gap'
  /** 一次, which makes a repeat of a bare span: 半小时一次. */
  apiece?: true
  unit?: CalendarUnit | 'hour' | 'minute' | 'second'
  /** The weekdays repeat without being told to: 工作日. */
  isRoutine?: true
  /** The day or time is where a repeat begins. */
  starts?: true
}

/** A pattern for some words, and what they say. It says nothing if its numbers turn out to be no numbers. */
export type Term = [pattern: RegExp, read: (...groups: (string | undefined)[]) => Facts | undefined]

export const term = (source: string, read: Term[1] | Facts): Term => [
  new RegExp(`^(?:${source})$`),
  typeof read === 'function' ? read : () => read,
]

export function hasOnly(facts: Facts, ...allowed: (keyof Facts)[]): boolean {
  return Object.keys(facts).every((key) => key === 'zone' || allowed.includes(key as keyof Facts))
}

const EXAMPLES = '30分钟后、明天下午3点、下周一9:00、2030-03-05 09:00、每天8点、每2小时、cron:0 9 * * 1-5'

/** Why a phrase names no time. `problem` follows the quoted phrase. */
export function refusal(problem = '不是能完整读懂的时间'): Failure {
  return new Failure('param', problem, { hint: `只写时间，例如 ${EXAMPLES}` })
}
