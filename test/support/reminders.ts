import { onTestFinished, vi } from 'vitest'
import { jobs } from '../../src/features/reminders/jobs.ts'

/** Sets the date for one test. It goes on ticking, and timers stay real. */
export function travelTo(time) {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(time), shouldAdvanceTime: true })
  onTestFinished(() => vi.useRealTimers())
}

/** Makes a job fall due now, or that long ago. */
export const fallDue = (account, id, ago = 0) => account.use(jobs).advance(id, Date.now() - ago)

export const jobOf = (account, id) => account.use(jobs).find(id)

/** A reminder for the owner, as the store takes it. */
export const ownersReminder = (text, dueAt) => ({
  kind: 'reminder',
  text,
  phrase: '1秒后',
  dueAt,
  chat: { type: 'private', id: 20001 },
  prefersPrivate: false,
  creator: {},
  requiredRole: 'admin',
  isPrivate: false,
})
