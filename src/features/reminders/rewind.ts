import type { Jobs } from './jobs.ts'

/** Moves each repeat that was last advanced at a time later than `horizon` back to its next true occurrence. */
export async function rewindRepeats(jobs: Jobs, now: number, horizon: number, zone: string): Promise<void> {
  const repeats = jobs.advancedAfter(horizon)
  if (repeats.length === 0) return
  const { nextOccurrence } = await import('../../time-phrases/recurrence.ts')
  for (const { id, repeat, dueAt, remark } of repeats) {
    const next = repeat && nextOccurrence(repeat, now, zone)
    if (next !== undefined && next < dueAt) jobs.advance(id, next, remark)
  }
}
