import type { Source } from '../../core/provenance.ts'
import { accountService, type Scope } from '../../core/scope.ts'
import { historyTables } from '../../history/tables.ts'
import { accountId } from '../../qq/account-id.ts'
import type { Database } from '../../store/database.ts'
import { defineDerivedTables, erasedAs, erasure } from '../../store/erasure.ts'

const signUpTables = defineDerivedTables('sign-ups', [
  `-- Only the question is stored. The answers are the group's stored messages after "after_record".
   CREATE TABLE sign_ups (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     self_id INTEGER NOT NULL,
     group_id INTEGER NOT NULL,
     creator INTEGER,
     title TEXT NOT NULL,
     options TEXT NOT NULL,
     is_multiple INTEGER NOT NULL,
     places INTEGER,
     announcement INTEGER NOT NULL,
     after_record INTEGER NOT NULL,
     last_record INTEGER,
     opened_at INTEGER NOT NULL,
     closes_at INTEGER NOT NULL
   ) STRICT;
   CREATE INDEX sign_ups_by_group ON sign_ups (self_id, group_id);
   ${erasedAs('sign-up', 'sign_ups')}`,
])

/** A sign-up or, if it has options, a vote. */
export interface SignUp {
  id: number
  groupId: number
  /** Null if it was opened outside a chat. */
  creator: number | null
  title: string
  options: string[]
  isMultiple: boolean
  places: number | null
  /** The id of the message that announced it. */
  announcement: number
  afterRecord: number
  /** The last record that counts, if it was closed by hand. */
  lastRecord: number | null
  openedAt: number
  closesAt: number
}

export const sourceOf = ({ id }: Pick<SignUp, 'id'>): Source => `sign-up:${id}`
export const isOpen = ({ closesAt }: SignUp): boolean => closesAt > Date.now()
export const kindOf = ({ options }: Pick<SignUp, 'options'>): string => (options.length > 0 ? '投票' : '报名')

/** Once its first answers have left the history, its tally would be wrong. */
const IS_PRUNED = 'after_record < (SELECT min(record) - 1 FROM messages)'

export class SignUps {
  readonly #scope: Scope
  readonly #db: Database

  constructor(scope: Scope) {
    this.#scope = scope
    scope.use(historyTables)
    this.#db = scope.use(signUpTables)
  }

  /** Newest first. */
  inGroup(groupId: number): SignUp[] {
    return this.#db
      .all<Omit<SignUp, 'options'> & { options: string }>(
        `SELECT id, group_id AS groupId, creator, title, options, is_multiple AS isMultiple, places, announcement,
           after_record AS afterRecord, last_record AS lastRecord, opened_at AS openedAt, closes_at AS closesAt
         FROM sign_ups WHERE self_id = ? AND group_id = ? AND (${IS_PRUNED}) IS NOT TRUE ORDER BY id DESC`,
        ...[this.#scope.use(accountId).known, groupId],
      )
      .map((row) => ({ ...row, options: JSON.parse(row.options), isMultiple: Boolean(row.isMultiple) }))
  }

  add(signUp: Omit<SignUp, 'id' | 'lastRecord'>, madeFrom: Source[]): number {
    const { groupId, creator, title, options, isMultiple, places, announcement, afterRecord } = signUp
    return this.#db.transaction(() => {
      this.#db.run(`DELETE FROM sign_ups WHERE ${IS_PRUNED}`)
      const { id } = this.#db.run(
        'INSERT INTO sign_ups VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, ?, ?)',
        ...[this.#scope.use(accountId).known, groupId, creator, title, JSON.stringify(options), Number(isMultiple)],
        ...[places, announcement, afterRecord, signUp.openedAt, signUp.closesAt],
      )
      this.#scope.use(erasure).derive(sourceOf({ id }), madeFrom)
      return id
    })
  }

  close(id: number, lastRecord: number): void {
    this.#db.run('UPDATE sign_ups SET last_record = ?, closes_at = ? WHERE id = ?', lastRecord, Date.now(), id)
  }
}

export const signUps = accountService('sign-ups', (scope) => new SignUps(scope))
