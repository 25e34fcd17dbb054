import { Emitter } from '../../core/emitter.ts'
import { logger } from '../../core/log.ts'
import { accountService, type Scope } from '../../core/scope.ts'
import { accountId } from '../../qq/account-id.ts'
import { type Database, defineTables } from '../../store/database.ts'
import type { Rule } from './rule.ts'

export const ruleTables = defineTables('rules', [
  `CREATE TABLE rules (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     self_id INTEGER NOT NULL,
     group_id INTEGER NOT NULL,
     terms TEXT NOT NULL,
     creator TEXT NOT NULL,
     status TEXT NOT NULL,
     remark TEXT,
     active_since INTEGER NOT NULL,
     repeat TEXT,
     due_at INTEGER,
     ends_at INTEGER
   ) STRICT;
   CREATE TABLE rule_firings (
     id INTEGER PRIMARY KEY,
     rule_id INTEGER NOT NULL,
     event TEXT NOT NULL,
     time INTEGER NOT NULL,
     user_id INTEGER,
     punished INTEGER NOT NULL DEFAULT 0,
     outcome TEXT,
     UNIQUE (rule_id, event)
   ) STRICT;
   CREATE INDEX rule_firings_by_time ON rule_firings (rule_id, time)`,
])

interface RuleRow {
  id: number
  group_id: number
  terms: string
  creator: string
  status: Rule['status']
  remark: string | null
  active_since: number
  repeat: string | null
  due_at: number | null
  ends_at: number | null
}

const toRule = (row: RuleRow): Rule => ({
  id: row.id,
  groupId: row.group_id,
  terms: JSON.parse(row.terms),
  creator: JSON.parse(row.creator),
  status: row.status,
  remark: row.remark ?? undefined,
  activeSince: row.active_since,
  repeat: row.repeat ? JSON.parse(row.repeat) : undefined,
  dueAt: row.due_at ?? undefined,
  endsAt: row.ends_at ?? undefined,
})

type State = Pick<Rule, 'status' | 'remark' | 'activeSince' | 'dueAt' | 'endsAt'>

/** An account's rules, read once and then kept in step with their table. Each is one object, changed in place. */
export class Rules {
  readonly changed: Emitter<Rule>
  readonly #scope: Scope
  readonly #db: Database
  #loaded: { selfId: number; byGroup: Map<number, Rule[]> } | undefined

  constructor(scope: Scope) {
    this.#scope = scope
    this.#db = scope.use(ruleTables)
    this.changed = new Emitter(scope.use(logger))
  }

  /** Oldest first, whatever their status. */
  inGroup(groupId: number): readonly Rule[] {
    return this.#byGroup.get(groupId) ?? []
  }

  get all(): Rule[] {
    return [...this.#byGroup.values()].flat()
  }

  find(id: number): Rule | undefined {
    return this.all.find((rule) => rule.id === id && rule.status !== 'cancelled')
  }

  add(draft: Pick<Rule, 'groupId' | 'terms' | 'creator' | 'repeat' | 'dueAt'>): Rule {
    const { groupId, terms, creator, repeat, dueAt } = draft
    const earlier = this.inGroup(groupId)
    const activeSince = Date.now()
    const { id } = this.#db.run(
      `INSERT INTO rules VALUES (NULL, ?, ?, ?, ?, 'active', NULL, ?, ?, ?, NULL)`,
      ...[this.#scope.use(accountId).known, groupId, JSON.stringify(terms), JSON.stringify(creator), activeSince],
      ...[repeat ? JSON.stringify(repeat) : null, dueAt ?? null],
    )
    const rule: Rule = { ...draft, id, status: 'active', activeSince }
    this.#byGroup.set(groupId, [...earlier, rule])
    this.changed.emit(rule)
    return rule
  }

  /** A rule that is over, and owes nothing, is deleted. */
  update(rule: Rule, changes: Partial<State>): void {
    const { id, groupId, status, remark, activeSince, dueAt, endsAt } = { ...rule, ...changes }
    if ((status === 'cancelled' || status === 'ended') && endsAt === undefined) {
      this.#db.run('DELETE FROM rules WHERE id = ?', id)
      const others = this.inGroup(groupId).filter((other) => other !== rule)
      this.#byGroup.set(groupId, others)
    } else {
      this.#db.run(
        'UPDATE rules SET status = ?, remark = ?, active_since = ?, due_at = ?, ends_at = ? WHERE id = ?',
        ...[status, remark ?? null, activeSince, dueAt ?? null, endsAt ?? null, id],
      )
    }
    this.changed.emit(Object.assign(rule, changes))
  }

  get #byGroup(): Map<number, Rule[]> {
    const selfId = this.#scope.use(accountId).known
    if (this.#loaded?.selfId === selfId) return this.#loaded.byGroup
    const byGroup = new Map<number, Rule[]>()
    for (const row of this.#db.all<RuleRow>('SELECT * FROM rules WHERE self_id = ? ORDER BY id', selfId))
      byGroup.set(row.group_id, [...(byGroup.get(row.group_id) ?? []), toRule(row)])
    this.#loaded = { selfId, byGroup }
    return byGroup
  }
}

export const rules = accountService('rules', (scope) => new Rules(scope))
