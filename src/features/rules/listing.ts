import type { Scope } from '../../core/scope.ts'
import { ownersOf } from '../../qq/owners.ts'
import { firings } from './firings.ts'
import type { Rule } from './rule.ts'
import { describeRule } from './wording.ts'

export type RuleRow = ReturnType<typeof rowOf>

/** A rule as its group's managers may see it: without the arguments of `run`, which may be an owner's. */
export function rowOf(scope: Scope, rule: Rule) {
  const { id, groupId, terms, status, remark, creator, dueAt, endsAt } = rule
  const { ending: _ending, run, ...fields } = terms
  const nextAt = endsAt ?? (status === 'active' ? dueAt : undefined)
  return {
    id,
    group_id: groupId,
    rule: describeRule(terms),
    status,
    remark,
    creator: creator.userId ?? creator.token ?? '主人',
    fired: scope.use(firings).total(rule),
    next_at: nextAt === undefined ? undefined : new Date(nextAt),
    ...fields,
    run: run && { name: run.name },
  }
}

/** Whom a rule tells. One that was set outside chat tells the first owner. */
export const keeperOf = (scope: Scope, { creator }: Rule): number | undefined => creator.userId ?? ownersOf(scope)[0]
