import { settle, surplus } from '../agent/compaction.ts'
import { configuration } from '../core/config.ts'
import { Emitter } from '../core/emitter.ts'
import { accountService, type Scope } from '../core/scope.ts'
import { DAY, HOUR } from '../core/time.ts'
import { estimateTokens, type Message } from '../llm/messages.ts'
import { accountId } from '../qq/account-id.ts'
import { type Chat, chatKey } from '../qq/chat.ts'
import type { Database, SqlValue } from '../store/database.ts'
import { conversationSettings } from './settings.ts'
import { conversationTables } from './tables.ts'

const IN_CHAT = 'self_id = ? AND chat = ?'
const CACHED_CHATS = 16

interface Exchange<Messages = Message[]> {
  id: number
  time: number
  tokens: number
  messages: Messages
}

/** What the model remembers of each chat: one row for each finished turn, so a turn is kept or dropped whole. */
export class Exchanges {
  readonly cleared = new Emitter<Chat>()
  /** Fires with erased text, JSON-escaped, so that turns still running do not store it again. */
  readonly erased = new Emitter<string>()
  readonly #scope: Scope
  readonly #db: Database
  readonly #cache = new Map<string, Exchange[]>()

  constructor(scope: Scope) {
    this.#scope = scope
    this.#db = scope.use(conversationTables)
    const forgetOld = () => {
      this.#db.run('DELETE FROM exchanges WHERE time < ?', Date.now() - this.#settings.history_days * DAY)
      this.#cache.clear()
    }
    forgetOld()
    scope.every(HOUR, forgetOld)
  }

  load(chat: Chat): Message[] {
    return this.#all(chat).flatMap(({ messages }) => messages)
  }

  /** `sent` marks the QQ messages that the turn sent, for `forgetHolding`. */
  append(chat: Chat, turn: readonly Message[], sent: string): void {
    const kept = this.#all(chat)
    const messages = settle(turn)
    const [time, tokens] = [Date.now(), estimateTokens(messages)]
    const sql = 'INSERT INTO exchanges (self_id, chat, time, tokens, messages, sent) VALUES (?, ?, ?, ?, ?, ?)'
    const { id } = this.#db.run(sql, ...this.#key(chat), time, tokens, JSON.stringify(messages), sent)
    kept.push({ id, time, tokens, messages })
    const sizes = kept.map((exchange) => exchange.tokens)
    const lastDropped = kept[surplus(sizes, this.#settings.history_tokens) - 1]
    if (lastDropped) this.#delete(chat, 'id <= ?', lastDropped.id)
  }

  summary(chat: Chat): { turns: number; tokens: number; since: Date | undefined } {
    const kept = this.#all(chat)
    const tokens = kept.reduce((sum, exchange) => sum + exchange.tokens, 0)
    return { turns: kept.length, tokens, since: kept[0] && new Date(kept[0].time) }
  }

  /** Starts the chat afresh, and returns how many turns it had. A turn that is running is not kept either. */
  clear(chat: Chat): number {
    this.cleared.emit(chat)
    return this.drop(chat)
  }

  /** Forgets the chat's finished turns. */
  drop(chat: Chat): number {
    return this.#delete(chat, 'true')
  }

  dropLatest(chat: Chat): void {
    this.#delete(chat, 'id = ?', this.#all(chat).at(-1)?.id ?? 0)
  }

  /** Forgets every turn that holds this text. */
  forgetHolding(chat: Chat, text: string): void {
    this.#delete(chat, 'instr(messages || sent, ?)', text)
  }

  /** As `forgetHolding`, for running turns too. Without a chat, in every chat. */
  erase(chat: Chat | undefined, text: string): void {
    const stored = JSON.stringify(text).slice(1, -1)
    this.erased.emit(stored)
    if (chat) this.forgetHolding(chat, stored)
    else {
      this.#cache.clear()
      this.#db.run(
        'DELETE FROM exchanges WHERE self_id = ? AND instr(messages, ?)',
        this.#scope.use(accountId).known,
        stored,
      )
    }
  }

  /** The record of the last stored message that the model has been shown. */
  readUpTo(chat: Chat): number {
    const sql = `SELECT record FROM read_marks WHERE ${IN_CHAT}`
    return this.#db.get<{ record: number }>(sql, ...this.#key(chat))?.record ?? 0
  }

  markRead(chat: Chat, record: number): void {
    const sql =
      'INSERT INTO read_marks VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET record = max(record, excluded.record)'
    this.#db.run(sql, ...this.#key(chat), record)
  }

  #all(chat: Chat): Exchange[] {
    const key = this.#key(chat)
    const cached = this.#cache.get(key.join())
    if (cached) return cached
    const kept = this.#db
      .all<Exchange<string>>(`SELECT id, time, tokens, messages FROM exchanges WHERE ${IN_CHAT} ORDER BY id`, ...key)
      .map((row) => ({ ...row, messages: JSON.parse(row.messages) as Message[] }))
    if (this.#cache.size >= CACHED_CHATS) this.#cache.clear()
    this.#cache.set(key.join(), kept)
    return kept
  }

  #delete(chat: Chat, condition: string, ...values: SqlValue[]): number {
    const key = this.#key(chat)
    this.#cache.delete(key.join())
    return this.#db.run(`DELETE FROM exchanges WHERE ${IN_CHAT} AND ${condition}`, ...key, ...values).changes
  }

  #key(chat: Chat): [number, string] {
    return [this.#scope.use(accountId).known, chatKey(chat)]
  }

  get #settings() {
    return this.#scope.use(configuration).read(conversationSettings).chat
  }
}

export const exchanges = accountService('exchanges', (scope) => new Exchanges(scope))
