import { setImmediate as breathe } from 'node:timers/promises'
import { messageSource, noteRead } from '../core/provenance.ts'
import { accountService, type Scope } from '../core/scope.ts'
import { DAY } from '../core/time.ts'
import { accountId } from '../qq/account-id.ts'
import { type Chat, chatKey, isSameChat } from '../qq/chat.ts'
import { blend, MOST_HOLDERS, sharesOf } from '../retrieval/blend.ts'
import { nearnessIn, searchesByMeaning } from '../retrieval/meaning.ts'
import { heldByMost } from '../retrieval/ranking.ts'
import { matchEither } from '../retrieval/substring-index.ts'
import type { Database, SqlValue } from '../store/database.ts'
import { messageCorpus, shelfOf } from './corpus.ts'
import {
  chatOfKey,
  chatTag,
  historyTables,
  type MessageRow,
  type StoredMessage,
  speakerTag,
  toStoredMessage,
} from './tables.ts'
import { historyWriter } from './writer.ts'

/** From `since` up to, but not including, `until`. */
export interface Period {
  since?: Date
  until?: Date
}

export interface Search extends Period {
  /** Terms between spaces, all of which must occur; or several such wordings, of which any may. */
  query?: string | string[]
  userId?: number
  order?: 'newest' | 'oldest'
  offset?: number
  limit: number
  /** Ignores what was stored after this record, so that later pages line up with the first. */
  upToRecord?: number
  /** Reads on from a page, at none of the cost of an offset. */
  afterRecord?: number
}

export interface SpeakerCount {
  userId: number
  /** As in their latest message. */
  name: string
  count: number
  lastTime: Date
}

/** What a search may find: records and times between these bounds, with these tags of the index. */
type Confinement = Record<'first' | 'last' | 'since' | 'until', number> & { tags: string[] }

/** For each wording, how many of its latest whole matches are ranked. */
const MOST_RANKED = 200
const MOST_CARRIERS = 20
const LAST = Number.MAX_SAFE_INTEGER
/** How many records are counted before yielding, so that a busy group's week does not stall every chat. */
const RECORDS_AT_ONCE = 10_000

/** One account's stored messages. Only `find` returns one that was erased. Whatever is returned is noted as read. */
export class History {
  readonly #scope: Scope
  readonly #db: Database

  constructor(scope: Scope) {
    this.#scope = scope
    this.#db = scope.use(historyTables)
  }

  /** The latest record of any chat. */
  get lastRecord(): number {
    this.#scope.use(historyWriter).flush()
    return this.#db.get<{ last: number | null }>('SELECT max(record) AS last FROM messages')?.last ?? 0
  }

  /** Every chat that has a stored message. It steps through the index from one chat to the next. */
  chats(): Chat[] {
    return this.#rows<{ chat: string }>(
      `WITH RECURSIVE found (chat) AS (
         SELECT min(chat) FROM messages WHERE self_id = ?1 UNION ALL
         SELECT (SELECT min(chat) FROM messages WHERE self_id = ?1 AND chat > found.chat) FROM found WHERE chat NOT NULL
       ) SELECT chat FROM found WHERE chat NOT NULL`,
    ).map(({ chat }) => chatOfKey(chat))
  }

  /** A chat's latest messages, or the latest between two records, oldest first. */
  recent(chat: Chat, limit: number, beforeRecord = LAST, afterRecord = 0): StoredMessage[] {
    return this.#messages(
      `SELECT * FROM messages WHERE self_id = ? AND chat = ? AND record < ? AND record > ? AND NOT recalled
       ORDER BY record DESC LIMIT ?`,
      ...[chatKey(chat), beforeRecord, afterRecord, limit],
    ).reverse()
  }

  /** Who sent which of the same messages as `recent`, newest first, without reading them. */
  senders(chat: Chat, limit: number, beforeRecord: number, afterRecord: number): { id: number; userId: number }[] {
    return this.#rows(
      `SELECT message_id AS id, user_id AS userId FROM messages
       WHERE self_id = ? AND chat = ? AND record < ? AND record > ? AND NOT recalled ORDER BY record DESC LIMIT ?`,
      ...[chatKey(chat), beforeRecord, afterRecord, limit],
    )
  }

  /** The messages that follow a record, oldest first. */
  following(chat: Chat, limit: number, afterRecord: number): StoredMessage[] {
    return this.#messages(
      'SELECT * FROM messages WHERE self_id = ? AND chat = ? AND record > ? AND NOT recalled ORDER BY record LIMIT ?',
      ...[chatKey(chat), afterRecord, limit],
    )
  }

  /** A message in any chat. Where ids collide, the latest in `preferred` wins, then the latest of all. */
  find(messageId: number, preferred?: Chat): StoredMessage | undefined {
    return this.#messages(
      `SELECT * FROM messages INDEXED BY messages_by_id WHERE self_id = ? AND message_id = ?
       ORDER BY chat = ? DESC, record DESC LIMIT 1`,
      ...[messageId, preferred ? chatKey(preferred) : ''],
    )[0]
  }

  /** True also for a message that was never stored, if its recall was heard. */
  isRecalled(chat: Chat, messageId: number): boolean {
    const [row] = this.#rows(
      `SELECT 1 FROM messages INDEXED BY messages_by_id WHERE self_id = ?1 AND chat = ?2 AND message_id = ?3 AND recalled
       UNION ALL SELECT 1 FROM unmatched_recalls WHERE self_id = ?1 AND chat = ?2 AND message_id = ?3`,
      ...[chatKey(chat), messageId],
    )
    return row !== undefined
  }

  /** The messages that match, in order of arrival. */
  search(where: Chat | Chat[], search: Search): StoredMessage[] {
    return this.#messages(...this.#matching('m.*', this.#confine([where].flat(), search), search))
  }

  /**
   * The best first: messages that hold a whole wording, the more wordings and the newer the better, then those that
   * are near by their words and meaning together. `isPartial` if there are more whole matches than were ranked.
   */
  async searchBest(chats: Chat[], search: Search & { query: string[] }) {
    const { query: wordings, offset = 0, limit, userId } = search
    const confined = this.#confine(chats, search)
    const holding = (query: string, most: number, order: Search['order']) =>
      this.#rows<{ record: number }>(...this.#matching('m.record', confined, { query, order, limit: most })).map(
        ({ record }) => record,
      )
    const holders = wordings.map((wording) => {
      // The index is quicker to read forwards, and the costly wordings are the rare ones, for which all of it is read.
      const earliest = holding(wording, MOST_RANKED, 'oldest')
      return earliest.length < MOST_RANKED ? earliest.reverse() : holding(wording, MOST_RANKED, 'newest')
    })
    const ranked = new Set(heldByMost(holders))
    let isByMeaning = searchesByMeaning(this.#scope)
    if (isByMeaning && ranked.size < offset + limit) {
      const shares = sharesOf(wordings, (piece) => holding(piece, MOST_HOLDERS, 'oldest'))
      const selfId = this.#scope.use(accountId).known
      const speakers = 'SELECT rowid FROM message_text WHERE message_text MATCH ?'
      const nearness = await nearnessIn(this.#scope, messageCorpus(this.#scope), {
        wordings,
        shelves: chats.map((chat) => shelfOf(selfId, chat)),
        range: [confined.first, confined.last],
        among: userId ? [speakers, speakerTag(userId)] : undefined,
        also: shares.keys(),
      })
      isByMeaning = nearness !== undefined
      for (const { item } of nearness ? blend(shares, nearness) : []) ranked.add(item)
    }
    const messages = this.#messages(
      `SELECT m.* FROM json_each(?2) j CROSS JOIN messages m ON m.record = j.value
       WHERE m.self_id = ?1 AND NOT m.recalled AND m.time >= ?3 AND m.time < ?4 ORDER BY j.key LIMIT ?5 OFFSET ?6`,
      ...[JSON.stringify([...ranked]), confined.since, confined.until, limit, offset],
    )
    return { messages, isByMeaning, isPartial: holders.some(({ length }) => length === MOST_RANKED) }
  }

  /** Who said how much, most first. The account's own messages are left out. */
  async countsBySpeaker(chat: Chat, period: Period = {}): Promise<SpeakerCount[]> {
    const { first, last, since, until } = this.#bounds(period)
    const speakers = new Map<number, SpeakerCount>()
    for (let from = first; from <= last; from += RECORDS_AT_ONCE) {
      if (from > first) await breathe()
      const rows = this.#rows<{ userId: number; name: string; count: number; time: number }>(
        `SELECT user_id AS userId, iif(card = '', nickname, card) AS name, count(*) AS count, time, max(record)
         FROM messages WHERE self_id = ? AND chat = ? AND record BETWEEN ? AND ? AND time >= ? AND time < ?
           AND user_id != self_id AND NOT recalled
         GROUP BY user_id`,
        ...[chatKey(chat), from, Math.min(last, from + RECORDS_AT_ONCE - 1), since, until],
      )
      for (const { userId, name, count, time } of rows) {
        const earlier = speakers.get(userId)?.count ?? 0
        speakers.set(userId, { userId, name, count: earlier + count, lastTime: new Date(time) })
      }
    }
    return [...speakers.values()].sort((a, b) => b.count - a.count || a.userId - b.userId)
  }

  /**
   * The chats in which an image, voice clip, file or forward was seen. What a forward holds is its maker's to
   * choose, so an id seen in one counts only if no chat has it in a message of its own.
   */
  chatsWithResource(id: string): Chat[] {
    // Whoever asks is about to open it, and so reads the messages that carry it.
    this.#messages(
      'SELECT m.* FROM message_resources r CROSS JOIN messages m USING (record) WHERE r.self_id = ? AND r.id = ? ORDER BY record DESC LIMIT ?',
      ...[id, MOST_CARRIERS],
    )
    const direct = this.#chatsWith(id, false)
    return direct.length > 0 ? direct : this.#chatsWith(id, true)
  }

  /** Whether only other chats have this id in messages of their own. */
  belongsElsewhere(id: string, chat: Chat | undefined): boolean {
    const chats = this.#chatsWith(id, false)
    return chats.length > 0 && !chats.some((seenIn) => isSameChat(seenIn, chat))
  }

  /** The latest message that carries an image, voice clip or file, from `preferred` if that chat has one. */
  withResource(id: string, preferred?: Chat): StoredMessage | undefined {
    return this.#messages(
      `SELECT m.* FROM message_resources r CROSS JOIN messages m USING (record)
       WHERE r.self_id = ? AND r.id = ? AND NOT r.in_forward ORDER BY r.chat = ? DESC, record DESC LIMIT 1`,
      ...[id, preferred ? chatKey(preferred) : ''],
    )[0]
  }

  #chatsWith(id: string, inForward: boolean): Chat[] {
    return this.#rows<{ chat: string }>(
      'SELECT DISTINCT chat FROM message_resources WHERE self_id = ? AND id = ? AND in_forward = ?',
      ...[id, Number(inForward)],
    ).map(({ chat }) => chatOfKey(chat))
  }

  #confine(chats: Chat[], search: Search): Confinement {
    const { userId, afterRecord = 0, upToRecord = LAST } = search
    const bounds = this.#bounds(search)
    const tags = [`(${chats.map(chatTag).join(' OR ') || '""'})`, ...(userId ? [speakerTag(userId)] : [])]
    return { ...bounds, first: Math.max(bounds.first, afterRecord + 1), last: Math.min(bounds.last, upToRecord), tags }
  }

  #matching(columns: string, confined: Confinement, search: Search): [sql: string, ...values: SqlValue[]] {
    const { query = '', order = 'newest', offset = 0, limit } = search
    const { first, last, since, until, tags } = confined
    // A number is bound as a float, which FTS5 would not seek to.
    return [
      `SELECT ${columns} FROM message_text t CROSS JOIN messages m ON m.record = t.rowid
       WHERE m.self_id = ? AND message_text MATCH ? AND t.rowid >= ? AND t.rowid <= ? AND m.time >= ? AND m.time < ?
       ORDER BY t.rowid ${order === 'newest' ? 'DESC' : 'ASC'} LIMIT ? OFFSET ?`,
      ...[matchEither([query].flat(), tags), BigInt(first), BigInt(last), since, until, limit, offset],
    ]
  }

  #bounds(period: Period) {
    const since = +(period.since ?? 0)
    const until = +(period.until ?? LAST)
    this.#scope.use(historyWriter).index()
    const records = this.#db.get<{ first: number | null; last: number | null }>(
      'SELECT min(first) AS first, max(last) AS last FROM message_days WHERE day BETWEEN ? AND ?',
      Math.floor(since / DAY),
      Math.floor(until / DAY),
    )
    return { since, until, first: records?.first ?? 0, last: records?.last ?? 0 }
  }

  #messages(sql: string, ...values: SqlValue[]): StoredMessage[] {
    const messages = this.#rows<MessageRow>(sql, ...values).map(toStoredMessage)
    const selfId = this.#scope.use(accountId).known
    noteRead(messages.filter(({ isErased }) => !isErased).map(({ id }) => messageSource(selfId, id)))
    return messages
  }

  /** The statement's first parameter is the account. */
  #rows<Row>(sql: string, ...values: SqlValue[]): Row[] {
    this.#scope.use(historyWriter).flush()
    return this.#db.all<Row>(sql, this.#scope.use(accountId).known, ...values)
  }
}

export const history = accountService('history', (scope) => new History(scope))
