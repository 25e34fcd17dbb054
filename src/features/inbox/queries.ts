import { setImmediate as breathe } from 'node:timers/promises'
import type { Scope } from '../../core/scope.ts'
import { DAY } from '../../core/time.ts'
import { chatTag, historyTables, type MessageRow, type StoredMessage, toStoredMessage } from '../../history/tables.ts'
import { historyWriter } from '../../history/writer.ts'
import { accountId } from '../../qq/account-id.ts'
import { type Chat, chatKey } from '../../qq/chat.ts'
import { matchAll } from '../../retrieval/substring-index.ts'

// An inbox holds what others said, less what they recalled.

/** No index finds mentions, so this many records are looked through before other work gets a turn. */
const RECORDS_AT_ONCE = 10_000
export const MOST_COUNTED = 9999

const IS_INCOMING = 'm.self_id = ?1 AND m.user_id != ?1 AND NOT m.recalled'

/** A private message, a mention of the account or a reply to it. */
const IS_ADDRESSED = `(m.chat GLOB 'private:*' OR (instr(m.segments, '"at"') OR instr(m.segments, '"reply"')) AND EXISTS (
  SELECT 1 FROM json_each(m.segments) s WHERE CASE s.value ->> 'type'
    WHEN 'at' THEN CAST(s.value ->> '$.data.qq' AS INTEGER) = ?1
    WHEN 'reply' THEN EXISTS (
      SELECT 1 FROM messages q INDEXED BY messages_by_id
      WHERE q.message_id = CAST(s.value ->> '$.data.id' AS INTEGER) AND q.self_id = ?1 AND q.user_id = ?1 AND q.chat = m.chat)
  END))`

export interface Filter {
  /** Any one will do. */
  words: string[]
  mentionsOnly: boolean
}

/** The records after `after`, up to and including `upTo`, from whichever end is asked for. */
export interface Span {
  after: number
  upTo: number
  from: 'start' | 'end'
  limit: number
}

/** In the order in which they were met: by record, rising from the start or falling from the end. */
export async function findIncoming(scope: Scope, chats: Chat[], filter: Filter, span: Span): Promise<StoredMessage[]> {
  const step = filter.mentionsOnly ? RECORDS_AT_ONCE : Number.POSITIVE_INFINITY
  const found: StoredMessage[] = []
  let { after, upTo } = span
  while (chats.length > 0 && after < upTo && found.length < span.limit) {
    if (after !== span.after || upTo !== span.upTo) await breathe()
    const part =
      span.from === 'start'
        ? { after, upTo: Math.min(upTo, after + step) }
        : { after: Math.max(after, upTo - step), upTo }
    found.push(...select(scope, chats, filter, { ...part, from: span.from, limit: span.limit - found.length }))
    if (span.from === 'start') after = part.upTo
    else upTo = part.after
  }
  return found
}

function select(scope: Scope, chats: Chat[], { words, mentionsOnly }: Filter, span: Span): StoredMessage[] {
  if (words.length > 0) scope.use(historyWriter).index()
  const anyOf = (terms: string[]) => `(${terms.map((term) => `(${term})`).join(' OR ')})`
  const { source, record, within } =
    words.length > 0
      ? {
          source: 'message_text t CROSS JOIN messages m ON m.record = t.rowid WHERE message_text MATCH ?2',
          record: 't.rowid',
          within: `${anyOf(words.map((word) => matchAll(word)))} AND ${anyOf(chats.map(chatTag))}`,
        }
      : {
          source: 'messages m INDEXED BY messages_by_chat WHERE m.chat IN (SELECT value FROM json_each(?2))',
          record: 'm.record',
          within: JSON.stringify(chats.map(chatKey)),
        }
  // A number is bound as a float, which FTS5 would not seek to.
  return scope
    .use(historyTables)
    .all<MessageRow>(
      `SELECT m.* FROM ${source} AND ${record} > ?3 AND ${record} <= ?4 AND ${IS_INCOMING}
       ${mentionsOnly ? `AND ${IS_ADDRESSED}` : ''} ORDER BY ${record} ${span.from === 'start' ? 'ASC' : 'DESC'} LIMIT ?5`,
      ...[scope.use(accountId).known, within, BigInt(span.after), BigInt(span.upTo), span.limit],
    )
    .map(toStoredMessage)
}

/** How many messages came after a record and from a time on, up to `MOST_COUNTED`. */
export function countIncoming(scope: Scope, chat: Chat, after: number, since: number): number {
  scope.use(historyWriter).index()
  const row = scope.use(historyTables).get<{ count: number }>(
    `SELECT count(*) AS count FROM (
       SELECT 1 FROM messages m WHERE ${IS_INCOMING} AND m.chat = ?2 AND m.time >= ?4
         AND m.record > max(?3, (SELECT min(first) - 1 FROM message_days WHERE day >= ?5)) LIMIT ${MOST_COUNTED})`,
    ...[scope.use(accountId).known, chatKey(chat), after, since, Math.floor(since / DAY)],
  )
  return row?.count ?? 0
}
