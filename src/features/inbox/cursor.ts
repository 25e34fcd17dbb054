import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import type { Scope } from '../../core/scope.ts'
import { historyTables } from '../../history/tables.ts'

// A cursor is the number of a stored record, and a mark of the message in it. Records only ever rise, also for what is
// fetched late, so nothing can come to stand behind a cursor. Restoring a backup is the exception, which the mark shows.

const FORM = /^(\d{1,15})(?:-([a-z\d]+))?$/
const START_AGAIN = { hint: '不带 cursor 调用一次 get_new_messages，取得新的' }

export const cursorField = z.string().trim().max(100).optional()

export interface Position {
  record: number
  /** When the message at the cursor was sent, if it is still stored. */
  time?: Date
  /** Some of what came after it has been deleted for its age. */
  isOvertaken: boolean
}

const markOf = (messageId: number) => Math.abs(messageId).toString(36).slice(-4)

function rowAt(scope: Scope, record: number) {
  const sql = 'SELECT message_id AS id, time FROM messages WHERE record = ?'
  return scope.use(historyTables).get<{ id: number; time: number }>(sql, record)
}

/** The last record ever given out, which may have been pruned since. */
export function lastIssued(scope: Scope): number {
  const sql = `SELECT seq FROM sqlite_sequence WHERE name = 'messages'`
  return scope.use(historyTables).get<{ seq: number }>(sql)?.seq ?? 0
}

export function writeCursor(scope: Scope, record: number): string {
  return `${record}-${markOf(rowAt(scope, record)?.id ?? 0)}`
}

export function readCursor(scope: Scope, cursor: string): Position {
  const [, number, mark] = FORM.exec(cursor) ?? []
  if (!number) throw new Failure('param', 'cursor 要原样填上次结果里 cursor: 后面的值', START_AGAIN)
  const record = Number(number)
  const row = rowAt(scope, record)
  const last = lastIssued(scope)
  if (record > last || (row && mark && mark !== markOf(row.id))) {
    throw new Failure('param', '这个 cursor 不属于现在的聊天记录，可能恢复过备份或换了目录', START_AGAIN)
  }
  return { record, time: row && new Date(row.time), isOvertaken: record < last && !rowAt(scope, record + 1) }
}
