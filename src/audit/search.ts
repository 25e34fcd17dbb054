import type { Scope } from '../core/scope.ts'
import type { Database } from '../store/database.ts'
import { auditTables } from './audit-log.ts'
import type { AuditRecord } from './record.ts'

/** An index serves one condition. With several, a search gives up after this many rows and says where to go on. */
const ROWS_AT_ONCE = 100_000

const KINDS = { failed: `outcome != 'ok'`, changes: `effect != 'read'` }

export interface AuditFilter {
  tool?: string
  caller?: string
  /** As `group:300001`. */
  chat?: string
  only?: keyof typeof KINDS
  /** Leaves out what happened from this instant on. */
  until?: number
  /** The `next` of an earlier page. */
  before?: number
  limit: number
}

export interface AuditRow extends Pick<AuditRecord, 'time' | 'via' | 'caller' | 'tool' | 'outcome' | 'milliseconds'> {
  id: number
  self_id: number
  rule: number | null
  chat: string | null
  effect: string | null
  arguments: string | null
  message: string | null
}

/** Every account's records, newest first. A short page is not the last while it has a `next`. */
export function searchAudit(scope: Scope, filter: AuditFilter): { rows: AuditRow[]; next: number | undefined } {
  const db = scope.use(auditTables)
  const { first = 1, last = 0 } =
    db.get<{ first: number; last: number }>(
      'SELECT (SELECT min(id) FROM audit) AS first, (SELECT max(id) FROM audit) AS last WHERE last NOT NULL',
    ) ?? {}
  const end = filter.before ?? (filter.until === undefined ? last + 1 : firstFrom(db, filter.until, first, last + 1))

  const columns = (['tool', 'caller', 'chat'] as const).filter((column) => filter[column])
  const conditions = [...columns.map((column) => `${column} = ?`), ...(filter.only ? [KINDS[filter.only]] : [])]
  const start = conditions.length > 1 ? Math.max(first, end - ROWS_AT_ONCE) : first
  const rows = db.all<AuditRow>(
    `SELECT * FROM audit WHERE ${[...conditions, 'id >= ? AND id < ?'].join(' AND ')} ORDER BY id DESC LIMIT ?`,
    ...[...columns.map((column) => filter[column] ?? ''), start, end, filter.limit],
  )
  const reached = rows.length === filter.limit ? (rows.at(-1)?.id ?? start) : start
  return { rows, next: reached > first ? reached : undefined }
}

/** Rows are in time order, so bisecting their ids spares an index. */
function firstFrom(db: Database, instant: number, low: number, high: number): number {
  while (low < high) {
    const middle = Math.floor((low + high) / 2)
    const row = db.get<{ time: number }>('SELECT time FROM audit WHERE id >= ? ORDER BY id LIMIT 1', middle)
    if (row && row.time < instant) low = middle + 1
    else high = middle
  }
  return low
}
