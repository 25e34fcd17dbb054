import { accountService, type Scope } from '../core/scope.ts'
import { accountId } from '../qq/account-id.ts'
import { type Chat, chatKey } from '../qq/chat.ts'
import { Backlog } from '../store/backlog.ts'
import type { Database } from '../store/database.ts'
import { historyTables } from './tables.ts'
import { historyWriter } from './writer.ts'

/** How many of the latest records are searched for an account's last message. */
const SEARCHED_RECORDS = 10_000

/** A time for which a chat's messages may be missing from the store. */
export interface Gap {
  outage: number
  since: number
  until: number
  /** QQ's history was asked, and does not reach further back. */
  isFinal: number
}

/** The record of when one account was not listening, and of how much of that each chat has made up for. */
export class Outages {
  readonly #scope: Scope
  readonly #db: Database
  readonly #backlog: Backlog

  constructor(scope: Scope) {
    this.#scope = scope
    this.#db = scope.use(historyTables)
    this.#backlog = new Backlog(scope, '断线记录', (work) => this.#db.transaction(work))
  }

  /** When the account is last known to have been listening. A line can be dead for long before that is noticed. */
  get lastHeard(): number | undefined {
    this.#scope.use(historyWriter).flush()
    const times = this.#rows<{ time: number }>(
      `SELECT since AS time FROM outages WHERE self_id = ?1 AND until IS NULL UNION ALL SELECT * FROM (
         SELECT time FROM messages NOT INDEXED WHERE self_id = ?1 AND user_id != ?1
           AND record > (SELECT max(record) FROM messages) - ${SEARCHED_RECORDS} ORDER BY record DESC LIMIT 1)`,
    ).map(({ time }) => time)
    // A time still to come was read from a wrong clock.
    const past = times.map((time) => Math.min(time, Date.now()))
    return past.length > 0 ? Math.max(...past) : undefined
  }

  /** Ends the outage, if there was one. Call it before storing anything that was heard after it. */
  resume(): void {
    const [selfId, since, now] = [this.#scope.use(accountId).known, this.lastHeard, Date.now()]
    this.#backlog.add(() => {
      this.#db.run('DELETE FROM outages WHERE self_id = ? AND until IS NULL', selfId)
      if (since !== undefined) this.#db.run('INSERT INTO outages VALUES (NULL, ?, ?, ?)', selfId, since, now)
      this.#db.run('INSERT INTO outages VALUES (NULL, ?, ?, NULL)', selfId, now)
    })
  }

  get hasEverListened(): boolean {
    return this.#rows('SELECT 1 FROM outages WHERE self_id = ? LIMIT 1').length > 0
  }

  /** Oldest first. */
  gapsIn(chat: Chat): Gap[] {
    return this.#rows<Gap>(
      `SELECT id AS outage, since, min(until, coalesce(reached, until)) AS until, reached IS NOT NULL AS isFinal
       FROM outages LEFT JOIN outage_fills ON outage = id AND chat = ?2
       WHERE self_id = ?1 AND outages.until IS NOT NULL AND (reached IS NULL OR reached > since) ORDER BY id`,
      chatKey(chat),
    )
  }

  markFilled(chat: Chat, gaps: Gap[], reached: number): void {
    this.#backlog.add(() => {
      for (const { outage } of gaps)
        this.#db.run('INSERT OR REPLACE INTO outage_fills VALUES (?, ?, ?)', outage, chatKey(chat), reached)
    })
  }

  #rows<Row>(sql: string, ...values: string[]): Row[] {
    this.#backlog.flush()
    return this.#db.all<Row>(sql, this.#scope.use(accountId).known, ...values)
  }
}

export const outages = accountService('outages', (scope) => new Outages(scope))
