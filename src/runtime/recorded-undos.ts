import QuickLRU from 'quick-lru'
import { accountService } from '../core/scope.ts'
import type { Undo } from './caller.ts'

const KEPT = 1000

/** How to take back the latest revertible calls, by the id of their audit records, until the host restarts. */
export const recordedUndos = accountService('recorded undos', () => {
  const undos = new QuickLRU<number, Undo>({ maxSize: KEPT })
  const undone = new QuickLRU<number, true>({ maxSize: KEPT })
  return {
    markUndone: (recordId: number) => void undone.set(recordId, true),
    isUndone: (recordId: number) => undone.has(recordId),
    get: (recordId: number) => undos.get(recordId),
    forget: (recordId: number) => undos.delete(recordId),
    keep: (recordId: number, undo: Undo) => void undos.set(recordId, undo),
  }
})
