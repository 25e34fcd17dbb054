import { configuration } from '../core/config.ts'
import { Failure } from '../core/failure.ts'
import { accountService, type Scope } from '../core/scope.ts'
import { coreSettings } from '../core/settings.ts'
import { DAY, dayInZone } from '../core/time.ts'
import { Backlog } from '../store/backlog.ts'
import { clock } from '../store/clock.ts'
import { type Database, defineTables } from '../store/database.ts'
import type { TokenCount } from './messages.ts'
import { modelSettings } from './settings.ts'

const KEPT_DAYS = 400

const tables = defineTables('model usage', [
  `CREATE TABLE model_usage (
     day TEXT NOT NULL, group_id INTEGER NOT NULL, user_id INTEGER NOT NULL, self_id INTEGER NOT NULL,
     model TEXT NOT NULL, turns INTEGER NOT NULL, requests INTEGER NOT NULL,
     input INTEGER NOT NULL, cached INTEGER NOT NULL, output INTEGER NOT NULL,
     PRIMARY KEY (day, group_id, user_id, self_id, model)
   ) STRICT, WITHOUT ROWID;
   CREATE INDEX model_usage_by_user ON model_usage (day, user_id)`,
])

/** Whose allowance a request comes out of. What is absent is not charged. */
export interface Payer {
  selfId?: number
  groupId?: number
  userId?: number
}

export interface UsageTotals extends TokenCount {
  turns: number
  requests: number
  /** What counts against a quota: providers bill a cached token at about a tenth. */
  charged: number
}

const TOTALS = `total(turns) AS turns, total(requests) AS requests, total(input) AS input, total(cached) AS cached,
  total(output) AS output, total(input - cached + cached / 10 + output) AS charged`

/** Tokens spent, by day, group, person and model, and the daily quotas on them. */
export class Usage {
  readonly #scope: Scope
  readonly #db: Database
  readonly #backlog: Backlog

  constructor(scope: Scope) {
    this.#scope = scope
    this.#db = scope.use(tables)
    this.#backlog = new Backlog(scope, '模型用量', (work) => this.#db.transaction(work))
    const forgetOld = () =>
      this.#db.run('DELETE FROM model_usage WHERE day < ?', this.#day(KEPT_DAYS, scope.use(clock).forRetention()))
    forgetOld()
    scope.every(DAY, forgetOld)
  }

  /** Stored a moment later, so that no answer waits for the disk. */
  record(payer: Payer, model: string, tokens: TokenCount, opensTurn = false): void {
    const { groupId = 0, userId = 0, selfId = 0 } = payer
    const day = this.#day()
    this.#backlog.add(() =>
      this.#db.run(
        `INSERT INTO model_usage VALUES (?, ?, ?, ?, ?, ?, 1, ?, ?, ?) ON CONFLICT DO UPDATE SET
         turns = turns + excluded.turns, requests = requests + 1,
         input = input + excluded.input, cached = cached + excluded.cached, output = output + excluded.output`,
        ...[day, groupId, userId, selfId, model, Number(opensTurn), tokens.input, tokens.cached, tokens.output],
      ),
    )
  }

  /** Today's use by one group or one person. */
  today(by: 'group_id' | 'user_id', id: number): UsageTotals {
    this.#backlog.flush()
    const sql = `SELECT ${TOTALS} FROM model_usage WHERE day = ? AND ${by} = ?`
    return this.#db.get(sql, this.#day(), id) as UsageTotals
  }

  /** Use over the last `days`, today included, heaviest first. A group or person of 0 means none. */
  breakdown(by: 'day' | 'group_id' | 'user_id' | 'model', days = 1): (UsageTotals & { key: string | number })[] {
    this.#backlog.flush()
    const sql = `SELECT ${by} AS key, ${TOTALS} FROM model_usage WHERE day >= ? GROUP BY 1 ORDER BY charged DESC`
    return this.#db.all(sql, this.#day(days - 1))
  }

  /** The daily quotas in force. 0 is no limit. */
  limits(groupId?: number, userId?: number): { groupTokens: number; userTokens: number; userTurns: number } {
    const config = this.#scope.use(configuration)
    const { models } = config.read(modelSettings)
    const own = models.user_quotas[userId ?? 0]
    return {
      groupTokens: config.readGroup(modelSettings, groupId).daily_tokens ?? models.daily_tokens_per_group,
      userTokens: own?.daily_tokens ?? models.daily_tokens_per_user,
      userTurns: own?.daily_turns ?? models.daily_turns_per_user,
    }
  }

  /** Throws `limit` once the payer has used up a quota. Owners have none. */
  admit({ groupId, userId }: Payer, opensTurn = false): void {
    if (userId && this.#scope.use(configuration).read(coreSettings).owners.includes(userId)) return
    const { groupTokens, userTokens, userTurns } = this.limits(groupId, userId)
    const reached = (used: number, limit: number) => limit > 0 && used >= limit
    if (groupId && reached(this.today('group_id', groupId).charged, groupTokens)) {
      throw new Failure('limit', '本群今天的模型额度用完了，明天恢复')
    }
    if (!userId) return
    const { charged, turns } = this.today('user_id', userId)
    if (reached(charged, userTokens) || (opensTurn && reached(turns, userTurns))) {
      throw new Failure('limit', '你今天的模型额度用完了，明天恢复')
    }
  }

  #day(daysAgo = 0, now = Date.now()): string {
    return dayInZone(now - daysAgo * DAY, this.#scope.use(configuration).read(coreSettings).timezone)
  }
}

export const modelUsage = accountService('model usage', (scope) => new Usage(scope))
