import { activity } from '../activity/activity.ts'
import type { Scope } from '../core/scope.ts'
import { DAY } from '../core/time.ts'
import { describeSegments } from '../qq/describe.ts'
import type { Segment } from '../qq/segments.ts'
import { indexed } from '../retrieval/substring-index.ts'
import type { Database } from '../store/database.ts'
import { chatTag, historyTables, type MessageRow, speakerTag, toStoredMessage } from './tables.ts'

// The search index, `message_days` and the daily totals are made from stored messages, many at a time: one at a time
// they cost twice what storing the message does. A crash loses nothing, since `message_days` says how far they have got.

const LAST_INDEXED = '(SELECT coalesce(max(last), 0) FROM message_days)'

export const hasUnindexed = (db: Database): boolean =>
  db.get(`SELECT 1 FROM messages WHERE record > ${LAST_INDEXED}`) !== undefined

/** For every account's messages. Call it within `Activity.transaction`. */
export function indexNewMessages(scope: Scope): void {
  const db = scope.use(historyTables)
  const totals = scope.use(activity)
  for (const row of db.all<MessageRow & { self_id: number }>(`SELECT * FROM messages WHERE record > ${LAST_INDEXED}`)) {
    const { record, chat, sender, segments, isErased } = toStoredMessage(row)
    noteDay(db, row.time, record)
    if (sender.userId !== row.self_id) totals.count('messages', chat, sender.userId, row.time)
    if (isErased) continue
    const tokens = `${chatTag(chat)} ${speakerTag(sender.userId)} ${indexed(searchableText(segments))}`
    db.run('INSERT INTO message_text (rowid, tokens) VALUES (?, ?)', record, tokens)
  }
}

/** For a stored message whose time has been corrected. */
export function noteNewTime(db: Database, time: number, record: number): void {
  if (db.get(`SELECT 1 WHERE ? <= ${LAST_INDEXED}`, record)) noteDay(db, time, record)
}

function noteDay(db: Database, time: number, record: number): void {
  db.run(
    `INSERT INTO message_days VALUES (?1, ?2, ?2) ON CONFLICT DO UPDATE SET first = min(first, ?2), last = max(last, ?2)`,
    Math.floor(time / DAY),
    record,
  )
}

/** What search looks through: the words, and the names of files, cards and faces. */
export function searchableText(segments: readonly Segment[]): string {
  return describeSegments(
    segments.filter(({ type }) => type !== 'reply'),
    { brief: true },
  )
}
