import { onTestFinished, vi } from 'vitest'
import type { Scope } from '../../src/core/scope.ts'
import { jobs } from '../../src/features/reminders/jobs.ts'

/** Sets the date for one test. It goes on ticking, and timers stay real. A host that is already open doubts the jump. */
export function travelTo(time: string | number) {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(time), shouldAdvanceTime: true })
  onTestFinished(() => void vi.useRealTimers())
}

/** Makes a job fall due now, or that long ago. */
export const fallDue = (account: Scope, id: number, ago = 0) => account.use(jobs).advance(id, Date.now() - ago)

export const jobOf = (account: Scope, id: number) => account.use(jobs).find(id)

/** A reminder for the owner, as the store takes it. */
export const ownersReminder = (text: string, dueAt: number) => ({
  kind: 'reminder',
  text,
  phrase: '1秒后',
  dueAt,
  chat: { type: 'private', id: 20001 },
  prefersPrivate: false,
  creator: {},
  tool: 'set_reminder',
  requiredRole: 'admin',
  isPrivate: false,
})
