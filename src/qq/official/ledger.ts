import QuickLRU from 'quick-lru'
import type { Scope } from '../../core/scope.ts'
import { HOUR } from '../../core/time.ts'
import { type Chat, chatKey } from '../chat.ts'
import type { Message } from '../events.ts'
import { messageIds } from '../message-ids.ts'
import { officialTables } from './tables.ts'

/**
 * `message` has an id of QQ's. A `quote` is known only from the message that quotes it, a `press` is a button's, and
 * `held` is the bot's own, which QQ has not let out yet.
 */
type Kind = 'message' | 'quote' | 'press' | 'held'

/** Ties baibao's message ids to QQ's two names for a message: its id, for replies and recalls, and its index, for quotes. */
export class Ledger {
  /** What was quoted lately, since the bot may not have heard it and cannot fetch it. */
  readonly quoted = new QuickLRU<number, Message>({ maxSize: 200, maxAge: HOUR })
  readonly #scope: Scope
  readonly #selfId: number

  constructor(scope: Scope, selfId: number) {
    this.#scope = scope
    this.#selfId = selfId
  }

  find(chat: Chat, wireId: string): number | undefined {
    return this.#scope.use(messageIds).find(this.#selfId, keyOf('message', chat, wireId))
  }

  enter(kind: Kind, chat: Chat, wireId: string, index?: string): number {
    const db = this.#scope.use(officialTables)
    const id = this.#scope.use(messageIds).idOfNew(this.#selfId, keyOf(kind, chat, wireId))
    if (index) db.run('INSERT OR IGNORE INTO official_indexes VALUES (?, ?, ?)', id, chat.id, index)
    return id
  }

  /** Undefined for an id that names no message of QQ's. */
  locate(id: number): { chat: Chat; wireId: string } | undefined {
    const key = this.#scope.use(messageIds).keyOf(this.#selfId, id) ?? ''
    const [, type, chatId, wireId] = /^official:message:(group|private):(\d+):(.+)$/s.exec(key) ?? []
    return wireId ? { chat: { type: type as Chat['type'], id: Number(chatId) }, wireId } : undefined
  }

  atIndex(chat: Chat, index: string): number | undefined {
    const sql = 'SELECT message_id FROM official_indexes WHERE chat_id = ? AND idx = ?'
    return this.#scope.use(officialTables).get<{ message_id: number }>(sql, chat.id, index)?.message_id
  }

  indexOf(chat: Chat, id: number): string | undefined {
    const sql = 'SELECT idx FROM official_indexes WHERE message_id = ? AND chat_id = ?'
    return this.#scope.use(officialTables).get<{ idx: string }>(sql, id, chat.id)?.idx
  }
}

const keyOf = (kind: Kind, chat: Chat, wireId: string) => `official:${kind}:${chatKey(chat)}:${wireId}`
