import QuickLRU from 'quick-lru'
import { accountService } from '../core/scope.ts'
import type { Undo } from './caller.ts'
import { failedMembersIn } from './fields/batch.ts'

const KEPT = 1000

/** How to take back the latest revertible calls, by the id of their audit records, until the host restarts. */
export const recordedUndos = accountService('recorded undos', () => {
  const undos = new QuickLRU<number, Undo>({ maxSize: KEPT })

  function keep(recordId: number, undo: Undo): void {
    undos.set(recordId, Object.assign(undo, { recordId }))
  }

  /** Keeps what is left of an undo that has run. If nothing is, returns the id of the record that it took back. */
  function settle(undo: Undo, result: unknown): number | undefined {
    const { recordId } = undo
    if (recordId === undefined) return undefined
    const left = failedMembersIn(result)
    if (left.length > 0) return void keep(recordId, undo.only(left))
    undos.delete(recordId)
    return recordId
  }

  return {
    keep,
    settle,
    get: (recordId: number) => undos.get(recordId),
    forget: (recordId: number) => undos.delete(recordId),
  }
})
