import { configuration } from '../core/config.ts'
import { accountService, type Scope } from '../core/scope.ts'
import { coreSettings } from '../core/settings.ts'
import { DAY, dayInZone } from '../core/time.ts'
import type { Chat } from '../qq/chat.ts'
import { type Clock, clock } from '../store/clock.ts'
import { type Database, defineTables } from '../store/database.ts'

const KEPT_DAYS = 400

const activityTables = defineTables('activity', [
  `-- Everything is counted once by group and once by user, so either dimension adds up to the whole.
   CREATE TABLE activity (
     dimension TEXT NOT NULL,
     day TEXT NOT NULL,
     -- 0 for none.
     subject INTEGER NOT NULL,
     messages INTEGER NOT NULL,
     calls INTEGER NOT NULL,
     failures INTEGER NOT NULL,
     PRIMARY KEY (dimension, day, subject)
   ) STRICT, WITHOUT ROWID`,
])

export interface Counts {
  messages: number
  calls: number
  failures: number
}

export type Dimension = 'day' | 'group' | 'user'

type Row = Counts & { dimension: Dimension; day: string; subject: number }

/** Daily totals of messages and calls across all accounts, so that charts never read the records themselves. */
export class Activity {
  readonly #scope: Scope
  readonly #db: Database
  readonly #clock: Clock
  readonly #pending = new Map<string, Row>()
  #prunedOn = ''

  constructor(scope: Scope) {
    this.#scope = scope
    this.#db = scope.use(activityTables)
    this.#clock = scope.use(clock)
  }

  count(what: keyof Counts, chat: Chat | undefined, userId: number, time = Date.now()): void {
    const day = this.day(0, time)
    this.#pendingRow('group', day, chat?.type === 'group' ? chat.id : 0)[what]++
    this.#pendingRow('user', day, userId)[what]++
  }

  /** A transaction that also stores whatever `work` counts. */
  readonly transaction = (work: () => void): void => {
    try {
      this.#db.transaction(() => {
        work()
        this.#store()
      })
    } finally {
      this.#pending.clear()
    }
  }

  #store(): void {
    if (this.#pending.size === 0) return
    for (const { dimension, day, subject, messages, calls, failures } of this.#pending.values()) {
      this.#db.run(
        `INSERT INTO activity VALUES (?1, ?2, ?3, ?4, ?5, ?6)
         ON CONFLICT DO UPDATE SET messages = messages + ?4, calls = calls + ?5, failures = failures + ?6`,
        ...[dimension, day, subject, messages, calls, failures],
      )
    }
    const today = this.day()
    if (this.#prunedOn === today) return
    this.#db.run(
      `DELETE FROM activity WHERE dimension IN ('group', 'user') AND day < ?`,
      this.day(KEPT_DAYS, this.#clock.forRetention()),
    )
    this.#prunedOn = today
  }

  /** Totals over the last `days`, today included. */
  breakdown(by: Dimension, days: number): (Counts & { key: string | number })[] {
    return this.#db.all(
      `SELECT ${by === 'day' ? 'day' : 'subject'} AS key, sum(messages) AS messages, sum(calls) AS calls,
         sum(failures) AS failures FROM activity WHERE dimension = ? AND day >= ? GROUP BY 1`,
      ...[by === 'user' ? by : 'group', this.day(days - 1)],
    )
  }

  day(daysAgo = 0, now = Date.now()): string {
    return dayInZone(now - daysAgo * DAY, this.#scope.use(configuration).read(coreSettings).timezone)
  }

  #pendingRow(dimension: Dimension, day: string, subject: number): Row {
    const key = `${dimension} ${day} ${subject}`
    const row = this.#pending.get(key) ?? { dimension, day, subject, messages: 0, calls: 0, failures: 0 }
    this.#pending.set(key, row)
    return row
  }
}

export const activity = accountService('activity', (scope) => new Activity(scope))
