import type { Scope } from '../../core/scope.ts'
import { DAY } from '../../core/time.ts'
import { erasure } from '../../store/erasure.ts'
import { type Chat, chatKey } from '../chat.ts'
import type { Parcel } from './parcel.ts'
import { officialTables } from './tables.ts'

const KEPT = DAY

/** What the bot has said and QQ would not yet let out, by chat. It outlasts a restart, but not a day. */
export class HeldParcels {
  readonly #scope: Scope
  readonly #selfId: number
  #chats: Set<string> | undefined

  constructor(scope: Scope, selfId: number) {
    this.#scope = scope
    this.#selfId = selfId
  }

  has(chat: Chat): boolean {
    return this.#holding.has(chatKey(chat))
  }

  /** Oldest first. */
  of(chat: Chat): Parcel[] {
    if (!this.has(chat)) return []
    const sql = 'SELECT parcel FROM official_held WHERE account = ? AND chat = ? AND held_at > ? ORDER BY id'
    return this.#db
      .all<{ parcel: string }>(sql, this.#selfId, chatKey(chat), Date.now() - KEPT)
      .map(({ parcel }) => JSON.parse(parcel))
  }

  set(chat: Chat, parcels: Parcel[]): void {
    if (parcels.length === 0 && !this.has(chat)) return
    const [db, key] = [this.#db, chatKey(chat)]
    db.transaction(() => {
      db.run('DELETE FROM official_held WHERE account = ? AND chat = ?', this.#selfId, key)
      const sql = 'INSERT INTO official_held VALUES (NULL, ?, ?, ?, ?)'
      const links = this.#scope.use(erasure)
      for (const parcel of parcels.filter(({ madeFrom = [] }) => !links.hasErasedAny(madeFrom))) {
        const { id } = db.run(sql, this.#selfId, key, Date.now(), JSON.stringify(parcel))
        links.derive(`held:${id}`, parcel.madeFrom ?? [])
      }
    })
    if (parcels.length > 0) this.#holding.add(key)
    else this.#holding.delete(key)
  }

  get #holding(): Set<string> {
    if (this.#chats) return this.#chats
    this.#db.run('DELETE FROM official_held WHERE held_at <= ?', Date.now() - KEPT)
    const rows = this.#db.all<{ chat: string }>('SELECT chat FROM official_held WHERE account = ?', this.#selfId)
    this.#chats = new Set(rows.map(({ chat }) => chat))
    return this.#chats
  }

  get #db() {
    return this.#scope.use(officialTables)
  }
}
