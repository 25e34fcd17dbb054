import { Emitter } from '../../core/emitter.ts'
import { Failure } from '../../core/failure.ts'
import { logger } from '../../core/log.ts'
import { accountService, type Scope } from '../../core/scope.ts'
import { MINUTE, SECOND } from '../../core/time.ts'
import { accountId } from '../../qq/account-id.ts'
import { type Chat, chatKey } from '../../qq/chat.ts'
import type { MessageEvent } from '../../qq/events.ts'
import { type Creator, lapseOf } from '../../runtime/standing-rights.ts'
import { clock } from '../../store/clock.ts'
import { type Database, defineTables } from '../../store/database.ts'
import { type Condition, matches } from './conditions.ts'

const MOST_INTENTS = 5
const MOST_WAKES = 10
const BETWEEN_WAKES = 2 * MINUTE
const SWEEP_INTERVAL = 5 * SECOND

const tables = defineTables('attention', [
  `CREATE TABLE intents (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     self_id INTEGER NOT NULL,
     chat TEXT NOT NULL,
     expires INTEGER NOT NULL,
     due INTEGER,
     last_woke INTEGER NOT NULL DEFAULT 0,
     wakes INTEGER NOT NULL DEFAULT 0,
     terms TEXT NOT NULL
   ) STRICT;
   CREATE INDEX intents_by_chat ON intents (self_id, chat)`,
])

interface Terms {
  chat: Chat
  reason: string
  when: Condition[]
  match: 'any' | 'all'
  /** Absent in rows of format 1. */
  creator?: Creator
}

export interface Intent extends Terms {
  id: number
  expires: number
}

type Row = { id: number; expires: number; terms: string }

const toIntent = ({ id, expires, terms }: Row): Intent => ({ id, expires, ...(JSON.parse(terms) as Terms) })

/** What the bot has promised itself to keep an eye on in each chat, for a few hours at most. */
export class Intents {
  /** An intent's `at` condition has come. */
  readonly due = new Emitter<Intent>()
  readonly #scope: Scope
  readonly #db: Database
  /** Past this time nothing is watched, and a message costs no query. */
  #lastExpiry: number

  constructor(scope: Scope) {
    this.#scope = scope
    this.#db = scope.use(tables)
    this.#lastExpiry = this.#db.get<{ last: number | null }>('SELECT max(expires) AS last FROM intents')?.last ?? 0
    scope.every(SWEEP_INTERVAL, () => this.sweep())
  }

  add(terms: Terms, minutes: number): Intent {
    if (this.list(terms.chat).length >= MOST_INTENTS) {
      throw new Failure('limit', `一个会话最多同时留意 ${MOST_INTENTS} 件事`, { hint: '先 drop 一件' })
    }
    const delays = terms.when.flatMap((condition) => (condition.type === 'at' ? (condition.minutes ?? []) : []))
    const due = delays.length > 0 ? Math.round(Date.now() + Math.min(...delays) * MINUTE) : null
    const expires = Math.round(Date.now() + minutes * MINUTE)
    const sql = 'INSERT INTO intents (self_id, chat, expires, due, terms) VALUES (?, ?, ?, ?, ?)'
    const { id } = this.#db.run(sql, ...this.#key(terms.chat), expires, due, JSON.stringify(terms))
    this.#lastExpiry = Math.max(this.#lastExpiry, expires)
    return { id, expires, ...terms }
  }

  list(chat: Chat): Intent[] {
    const sql = 'SELECT id, expires, terms FROM intents WHERE self_id = ? AND chat = ? AND expires > ? ORDER BY id'
    return this.#db.all<Row>(sql, ...this.#key(chat), Date.now()).map(toIntent)
  }

  remove(chat: Chat, id: number): void {
    this.#db.run('DELETE FROM intents WHERE self_id = ? AND chat = ? AND id = ?', ...this.#key(chat), id)
  }

  /** The intent that this message wakes, if any. That intent then rests for a while. */
  trigger(message: MessageEvent): Intent | undefined {
    const now = Date.now()
    if (now >= this.#lastExpiry) return undefined
    const sql = `SELECT id, expires, terms FROM intents
      WHERE self_id = ? AND chat = ? AND expires > ? AND last_woke <= ? AND wakes < ${MOST_WAKES}`
    const intent = this.#db
      .all<Row>(sql, ...this.#key(message.chat), now, now - BETWEEN_WAKES)
      .map(toIntent)
      .find(({ when, match }) => matches(when, match, message))
    if (intent) this.#db.run('UPDATE intents SET last_woke = ?, wakes = wakes + 1 WHERE id = ?', now, intent.id)
    return intent
  }

  sweep(now = this.#scope.use(clock).forSchedule()): void {
    if (!this.#db.get('SELECT 1 FROM intents WHERE expires < ?1 OR due <= ?1', now)) return
    this.#db.run('DELETE FROM intents WHERE expires < ?', now - 2 * SWEEP_INTERVAL)
    const sql = 'UPDATE intents SET due = NULL WHERE self_id = ? AND due <= ? RETURNING id, expires, terms'
    for (const row of this.#db.all<Row>(sql, this.#scope.use(accountId).known, now)) this.due.emit(toIntent(row))
  }

  /** Whether its creator could still ask for it. If not, it is removed. */
  async stands({ id, chat, creator = {} }: Intent): Promise<boolean> {
    const lapse = await lapseOf(this.#scope, { creator, tool: 'attention', askedIn: chat, trustsUnknownRank: true })
    if (!lapse) return true
    this.remove(chat, id)
    this.#scope.use(logger).info(`关注 ${id} 已停止：${lapse}`)
    return false
  }

  #key(chat: Chat): [number, string] {
    return [this.#scope.use(accountId).known, chatKey(chat)]
  }
}

export const intents = accountService('intents', (scope) => new Intents(scope))
