import QuickLRU from 'quick-lru'
import type { Scope } from '../../core/scope.ts'
import { DAY, HOUR } from '../../core/time.ts'
import type { Chat } from '../chat.ts'
import type { Message } from '../events.ts'
import { messageIds } from '../message-ids.ts'
import { officialTables } from './tables.ts'

const RESERVED_AT_ONCE = 200
/** A duplicate follows closely on its original. */
const REMEMBERED = 1000
/** A quote of anything older is read from the text that comes with it. */
const SEARCHED = 20_000
const KEPT = 90 * DAY

/** QQ's two names for a message: its id, for replies and recalls, and its index, for quotes. */
export interface WireNames {
  wireId: string
  index: string | undefined
}

interface Row {
  id: number
  chat_type: Chat['type']
  chat_id: number
  wire_id: string
  idx: string | null
}

/** Ties baibao's message ids to QQ's names. Those are long and random, so no database index is kept on them. */
export class Ledger {
  /** What was quoted lately, since the bot may not have heard it and cannot fetch it. */
  readonly quoted = new QuickLRU<number, Message>({ maxSize: 200, maxAge: HOUR })
  readonly #scope: Scope
  readonly #selfId: number
  #reserved = { next: 0, end: 0 }
  #latestByName: QuickLRU<string, { id: number; chatId: number }> | undefined

  constructor(scope: Scope, selfId: number) {
    this.#scope = scope
    this.#selfId = selfId
  }

  /** The id of a message that came lately under either name. */
  findLatest(chat: Chat, { wireId, index = '' }: WireNames): number | undefined {
    const known = this.#latest.peek(wireId) ?? this.#latest.peek(index)
    return known?.chatId === chat.id ? known.id : undefined
  }

  /** An id for what has no name of QQ's: a button's press, a message that is held, or one known only from a quote. */
  newId(): number {
    if (this.#reserved.next === this.#reserved.end) {
      const next = this.#scope.use(messageIds).reserve(RESERVED_AT_ONCE)
      this.#reserved = { next, end: next + RESERVED_AT_ONCE }
      this.#db.run(
        'DELETE FROM official_messages WHERE id < (SELECT min(id) FROM official_messages WHERE time > ?)',
        Date.now() - KEPT,
      )
    }
    return this.#reserved.next++
  }

  enter(chat: Chat, names: WireNames): number {
    const id = this.newId()
    this.#db.run(
      'INSERT INTO official_messages VALUES (?, ?, ?, ?, ?, ?, ?)',
      ...[id, this.#selfId, chat.type, chat.id, Date.now(), names.wireId, names.index || null],
    )
    this.#remember(id, chat.id, names)
    return id
  }

  /** Undefined for an id that names no message of QQ's. */
  locate(id: number): (WireNames & { chat: Chat }) | undefined {
    const row = this.#db.get<Row>('SELECT * FROM official_messages WHERE id = ? AND account = ?', id, this.#selfId)
    return row && { chat: { type: row.chat_type, id: row.chat_id }, ...namesIn(row) }
  }

  atIndex(chat: Chat, index: string): number | undefined {
    return this.#db.get<Row>(
      `SELECT id FROM (SELECT id, chat_id, idx FROM official_messages WHERE account = ? ORDER BY id DESC LIMIT ${SEARCHED})
       WHERE chat_id = ? AND idx = ?`,
      ...[this.#selfId, chat.id, index],
    )?.id
  }

  /** For when a transaction was rolled back. */
  forgetWrites(): void {
    this.#reserved = { next: 0, end: 0 }
    this.#latestByName = undefined
  }

  #remember(id: number, chatId: number, { wireId, index }: WireNames): void {
    const entry = { id, chatId }
    this.#latest.set(wireId, entry)
    if (index) this.#latest.set(index, entry)
  }

  get #latest() {
    if (this.#latestByName) return this.#latestByName
    const sql = `SELECT * FROM official_messages WHERE account = ? ORDER BY id DESC LIMIT ${REMEMBERED}`
    const rows = this.#db.all<Row>(sql, this.#selfId)
    this.#latestByName = new QuickLRU({ maxSize: 2 * REMEMBERED })
    for (const row of rows.reverse()) this.#remember(row.id, row.chat_id, namesIn(row))
    return this.#latestByName
  }

  get #db() {
    return this.#scope.use(officialTables)
  }
}

const namesIn = ({ wire_id, idx }: Row): WireNames => ({ wireId: wire_id, index: idx ?? undefined })
