import type { Scope } from '../core/scope.ts'
import type { Database, SqlValue } from '../store/database.ts'
import { auditTables } from './audit-log.ts'
import type { AuditRecord } from './record.ts'

/** Where no one index serves it, a search gives up after this many rows and says where to go on. */
const ROWS_AT_ONCE = 50_000

const KINDS = { failed: `outcome != 'ok'`, changes: `effect != 'read'` }

export interface AuditFilter {
  /** Any of these names. */
  tools?: string[]
  /** Any of these numbers or tokens' names, as the caller or the target. */
  people?: string[]
  /** As `group:300001`: where the call was made, or what it acted on. */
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
  targets: string | null
  effect: string | null
  arguments: string | null
  message: string | null
  is_undone: 1 | null
}

/** Every account's records, newest first. A short page is not the last while it has a `next`. */
export function searchAudit(scope: Scope, filter: AuditFilter): { rows: AuditRow[]; next: number | undefined } {
  const db = scope.use(auditTables)
  const { first = 1, last = 0 } =
    db.get<{ first: number; last: number }>(
      'SELECT (SELECT min(id) FROM audit) AS first, (SELECT max(id) FROM audit) AS last WHERE last NOT NULL',
    ) ?? {}
  const end = filter.before ?? (filter.until === undefined ? last + 1 : firstFrom(db, filter.until, first, last + 1))

  const { tools, people, chat, only } = filter
  const conditions: Condition[] = []
  if (tools) conditions.push([`tool IN (${tools.map(() => '?')})`, ...tools])
  if (people) conditions.push(involving('caller', people))
  if (chat) conditions.push(involving('chat', [chat]))
  if (only) conditions.push([KINDS[only]])
  // A name may stand for many people, and each of them adds to the cost of a row.
  const stretch = Math.floor(ROWS_AT_ONCE / Math.ceil((people?.length || 1) / 4))
  const start = conditions.length > 1 || people || chat ? Math.max(first, end - stretch) : first
  conditions.push(['id >= ? AND id < ?', start, end])
  const rows = db.all<AuditRow>(
    `SELECT * FROM audit WHERE ${conditions.map(([sql]) => sql).join(' AND ')} ORDER BY id DESC LIMIT ?`,
    ...conditions.flatMap(([, ...values]) => values),
    filter.limit,
  )
  const reached = rows.length === filter.limit ? (rows.at(-1)?.id ?? start) : start
  return { rows, next: reached > first ? reached : undefined }
}

type Condition = [sql: string, ...values: SqlValue[]]

/** A call that was refused before its targets were resolved has them only in its arguments. */
function involving(column: string, keys: string[]): Condition {
  const numbers = keys.flatMap((key) => /^(?:\w+:)?(\d+)$/.exec(key)?.[1] ?? [])
  const mentions = numbers.map(
    () => ` OR (instr(targets, ?) OR instr(arguments, ?)) AND printf(' %s %s ', targets, arguments) GLOB ?`,
  )
  const values = numbers.flatMap((number) => [number, number, `*[^0-9]${number}[^0-9]*`])
  return [`(${column} IN (${keys.map(() => '?')})${mentions.join('')})`, ...keys, ...values]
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
