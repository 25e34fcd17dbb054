import * as z from 'zod'
import { configuration, defineSettings } from '../core/config.ts'
import type { Scope } from '../core/scope.ts'

const DATES = /(\d{1,2})[-/.月](\d{1,2})日?/g

/** `02-05`, or `02-05~02-12`, as the first and last day in the form 205. */
const span = z.string().transform((written, context) => {
  const text = written.normalize('NFKC')
  const days = Array.from(text.matchAll(DATES), ([, month, date]) => ({ month: Number(month), date: Number(date) }))
  const [first = 0, last = first] = days.map(({ month, date }) => month * 100 + date)
  const isReal = days.every(({ month, date }) => new Date(Date.UTC(2000, month - 1, date)).getUTCMonth() === month - 1)
  if (isReal && first <= last && /^D( *[~至到-] *D)?$/.test(text.trim().replace(DATES, 'D'))) return { first, last }
  context.addIssue({ code: 'custom', message: '应形如 02-05 或 02-05~02-12' })
  return z.NEVER
})

const year = z.object({
  off: z.array(span).default([]).describe('放假的日子，如 02-05~02-12'),
  work: z.array(span).default([]).describe('调休上班的日子，如 02-14'),
})

export const holidaySettings = defineSettings({
  root: {
    holidays: z
      .record(z.string().regex(/^\d{4}$/, '应为年份，如 2027'), year)
      .default({})
      .describe('按年份补上放假安排，键是年份；“工作日”的提醒以它为准'),
  },
})

// Process-wide, since the calendar is the country's: time phrases are read far from any scope.
const homes = new Set<Scope>()

export function followDeclaredHolidays(root: Scope): void {
  homes.add(root)
  root.onClose(() => homes.delete(root))
}

export function declaredYear(number: number): z.output<typeof year> | undefined {
  return Array.from(homes, (root) => root.use(configuration).read(holidaySettings).holidays[number]).findLast(Boolean)
}
