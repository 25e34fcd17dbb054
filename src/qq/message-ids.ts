import { accountService, type Scope } from '../core/scope.ts'
import { defineTables } from '../store/database.ts'
import type { Message } from './events.ts'

/** OneBot's ids are 32-bit, signed or not. Ours start above them all, so that a stored one never names our message. */
const FIRST_ID = 5_000_000_001

// The owner's column is not `self_id`: those are rewritten when an account first connects, and a key never may be.
const messageIdTables = defineTables('message ids', [
  `CREATE TABLE message_ids (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     account INTEGER NOT NULL,
     key TEXT NOT NULL,
     UNIQUE (account, key)
   ) STRICT`,
])

/**
 * baibao's own ids, for back ends whose ids are no numbers or can repeat. A key is any text that names one message of
 * one account for good, and starts with its protocol, such as `milky:group:300001:42`.
 */
export class MessageIds {
  /** Finds a message that is stored under the other side's own id. History sets it. */
  findStored: (id: number) => Message | undefined = () => undefined
  readonly #scope: Scope

  constructor(scope: Scope) {
    this.#scope = scope
  }

  /** The key's id, issued when the key is first seen. Every process that shares the home gets the same one. */
  idOf(selfId: number, key: string): number {
    const known = this.find(selfId, key)
    if (known) return known
    const { changes, id } = this.#scope.use(messageIdTables).run(
      `INSERT OR IGNORE INTO message_ids VALUES
         (max(?, 1 + coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'message_ids'), 0)), ?, ?)`,
      ...[FIRST_ID, selfId, key],
    )
    return changes > 0 ? id : this.idOf(selfId, key)
  }

  /** The first of `count` ids in a row that nobody else will be given, for a back end that keeps its own table. */
  reserve(count: number): number {
    const db = this.#scope.use(messageIdTables)
    return db.transaction(() => {
      const first = this.idOf(0, 'reserved')
      db.run('DELETE FROM message_ids WHERE id = ?', first)
      db.run(`UPDATE sqlite_sequence SET seq = ? WHERE name = 'message_ids'`, first + count - 1)
      return first
    })
  }

  /** The key's id, if it has one. */
  find(selfId: number, key: string): number | undefined {
    return this.#scope
      .use(messageIdTables)
      .get<{ id: number }>('SELECT id FROM message_ids WHERE account = ? AND key = ?', selfId, key)?.id
  }

  /** Undefined for an id that was not issued to this account, such as one from its days on OneBot. */
  keyOf(selfId: number, id: number): string | undefined {
    return this.#scope
      .use(messageIdTables)
      .get<{ key: string }>('SELECT key FROM message_ids WHERE id = ? AND account = ?', id, selfId)?.key
  }

  /** The keys that start so, with their ids, from the highest key down. */
  startingWith(selfId: number, prefix: string, limit = -1): { id: number; key: string }[] {
    return this.#scope
      .use(messageIdTables)
      .all(
        'SELECT id, key FROM message_ids WHERE account = ?1 AND key >= ?2 AND key < ?2 || char(127) ORDER BY key DESC LIMIT ?3',
        ...[selfId, prefix, limit],
      )
  }

  /** For a message that the other side now knows by another name. */
  rekey(id: number, key: string): void {
    this.#scope.use(messageIdTables).run('UPDATE message_ids SET key = ? WHERE id = ?', key, id)
  }

  /** For keys that will name other messages from now on. Their ids then name nothing, and are not issued again. */
  retire(selfId: number, keyPrefix: string): void {
    this.#scope
      .use(messageIdTables)
      .run('DELETE FROM message_ids WHERE account = ? AND instr(key, ?) = 1', selfId, keyPrefix)
  }
}

export const messageIds = accountService('message ids', (scope) => new MessageIds(scope))
