import { accountService, type Scope } from '../core/scope.ts'
import { accountId } from '../qq/account-id.ts'
import type { RequestEvent } from '../qq/events.ts'
import type { Database } from '../store/database.ts'
import { historyTables } from './tables.ts'

export interface StoredRequest extends Omit<RequestEvent, 'type' | 'selfId'> {
  isAnswered: boolean
}

export type RequestFilter = Partial<Pick<RequestEvent, 'kind' | 'groupId' | 'userId' | 'flag'>>

interface RequestRow {
  kind: RequestEvent['kind']
  group_id: number
  user_id: number
  flag: string
  comment: string
  time: number
  answered: number
}

const MATCHES = `self_id = ?1 AND kind = coalesce(?2, kind) AND group_id = coalesce(?3, group_id)
  AND user_id = coalesce(?4, user_id) AND flag = coalesce(?5, flag)`

/** Join requests, invitations and friend requests, with the flags from their events. Asking again replaces one. */
export class Requests {
  readonly #scope: Scope
  readonly #db: Database

  constructor(scope: Scope) {
    this.#scope = scope
    this.#db = scope.use(historyTables)
  }

  add({ kind, groupId = 0, userId, flag, comment, time }: RequestEvent): void {
    this.#db.run(
      `INSERT INTO requests VALUES (?, ?, ?, ?, ?, ?, ?, 0)
       ON CONFLICT DO UPDATE SET flag = excluded.flag, comment = excluded.comment, time = excluded.time, answered = 0
       WHERE time < excluded.time OR flag != excluded.flag OR comment != excluded.comment`,
      ...[this.#scope.use(accountId).known, kind, groupId, userId, flag, comment, +time],
    )
  }

  /** Oldest first. */
  pending(filter: RequestFilter = {}): StoredRequest[] {
    return this.all(filter).filter(({ isAnswered }) => !isAnswered)
  }

  /** Answered or not. */
  byFlag(flag: string): StoredRequest | undefined {
    return this.all({ flag }).at(-1)
  }

  markAnswered(filter: RequestFilter): void {
    this.#db.run(`UPDATE requests SET answered = 1 WHERE ${MATCHES}`, ...this.#values(filter))
  }

  /** Answered or not, oldest first. */
  all(filter: RequestFilter): StoredRequest[] {
    return this.#db
      .all<RequestRow>(`SELECT * FROM requests WHERE ${MATCHES} ORDER BY time, rowid`, ...this.#values(filter))
      .map(({ kind, group_id, user_id, flag, comment, time, answered }) => ({
        kind,
        groupId: group_id || undefined,
        userId: user_id,
        flag,
        comment,
        time: new Date(time),
        isAnswered: answered === 1,
      }))
  }

  #values({ kind, groupId, userId, flag }: RequestFilter) {
    return [this.#scope.use(accountId).known, kind ?? null, groupId ?? null, userId ?? null, flag ?? null]
  }
}

export const requests = accountService('requests', (scope) => new Requests(scope))
