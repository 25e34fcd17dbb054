import { setImmediate as breathe } from 'node:timers/promises'
import { DAY } from '../../core/time.ts'
import type { Jobs } from './jobs.ts'

/** Moves each repeat whose next occurrence was worked out in another zone, or by other holidays, to its true time. */
export async function alignRepeats(jobs: Jobs, zone: string): Promise<void> {
  const repeats = jobs.byWallClock()
  if (repeats.length === 0) return
  const { nextOccurrence } = await import('../../time-phrases/recurrence.ts')
  for (const { id, repeat, dueAt, phrase, remark } of repeats) {
    await breathe()
    if (repeat?.type === 'calendar' && repeat.days.workdays) {
      // A working Saturday may now come before the Monday that was due. A later start that was asked for stays.
      const mayComeSooner = dueAt - Date.now() < 3 * DAY && !/开始|起/.test(phrase)
      const next = nextOccurrence(repeat, mayComeSooner ? Date.now() : dueAt - DAY / 2, zone)
      if (next !== undefined && next !== dueAt) jobs.advance(id, next, remark)
      continue
    }
    if (!repeat || nextOccurrence(repeat, dueAt - 1, zone) === dueAt) continue
    const next = nextOccurrence(repeat, Math.max(Date.now(), dueAt - DAY), zone)
    // Where that hour has already passed in this zone, the occurrence keeps its time rather than be skipped.
    if (next !== undefined && next < dueAt + DAY) jobs.advance(id, next, remark)
  }
}
