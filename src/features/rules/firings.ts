import { accountService, type Scope } from '../../core/scope.ts'
import { DAY, MINUTE } from '../../core/time.ts'
import { clock } from '../../store/clock.ts'
import type { Database } from '../../store/database.ts'
import { BREAKER, type Rule } from './rule.ts'
import { ruleTables } from './store.ts'

const KEPT_DAYS = 30

export interface FiringRow {
  id: number
  time: number
  user_id: number | null
  /** What was done, in Chinese. Null while it is under way, or if the host was killed meanwhile. */
  outcome: string | null
}

/** Each time that a rule matched. It holds nobody's words, so erasing a message leaves nothing here to erase. */
export class Firings {
  readonly #scope: Scope
  readonly #db: Database

  constructor(scope: Scope) {
    this.#scope = scope
    this.#db = scope.use(ruleTables)
  }

  /** Is written before the rule acts. Undefined if the rule has had this event already, in any run of the host. */
  claim({ id: ruleId }: Rule, event: string, userId?: number): number | undefined {
    const { changes, id } = this.#db.run(
      'INSERT OR IGNORE INTO rule_firings (rule_id, event, time, user_id) VALUES (?, ?, ?, ?)',
      ...[ruleId, event, Date.now(), userId ?? null],
    )
    return changes > 0 ? id : undefined
  }

  /** Someone's matches in the past 24 hours. */
  strikes({ id }: Rule, userId: number): number {
    return this.#count('count(*)', 'time > ? AND user_id = ?', id, Date.now() - DAY, userId)
  }

  /** Returns how many people the rule has now punished within the breaker's span. */
  notePunishment({ id, activeSince }: Rule, firing: number): number {
    this.#db.run('UPDATE rule_firings SET punished = 1 WHERE id = ?', firing)
    const since = Math.max(activeSince, Date.now() - BREAKER.minutes * MINUTE)
    return this.#count('count(DISTINCT user_id)', 'time >= ? AND punished', id, since)
  }

  finish(firing: number, outcome: string): void {
    this.#db.run('UPDATE rule_firings SET outcome = ? WHERE id = ?', outcome, firing)
  }

  total({ id }: Rule): number {
    return this.#count('count(*)', 'true', id)
  }

  /** Newest first. */
  list({ id }: Rule, { offset, limit }: { offset: number; limit: number }): FiringRow[] {
    return this.#db.all(
      'SELECT id, time, user_id, outcome FROM rule_firings WHERE rule_id = ? ORDER BY time DESC, id DESC LIMIT ? OFFSET ?',
      ...[id, limit, offset],
    )
  }

  forgetOld(): void {
    this.#db.run('DELETE FROM rule_firings WHERE time < ?', this.#scope.use(clock).forRetention() - KEPT_DAYS * DAY)
  }

  #count(what: string, condition: string, ...values: number[]): number {
    const sql = `SELECT ${what} AS count FROM rule_firings WHERE rule_id = ? AND ${condition}`
    return this.#db.get<{ count: number }>(sql, ...values)?.count ?? 0
  }
}

export const firings = accountService('rule firings', (scope) => new Firings(scope))
