import type { Scope } from '../../core/scope.ts'
import { DAY } from '../../core/time.ts'
import type { Rule } from './rule.ts'
import { rules } from './store.ts'
import { describeRule, STATUS_LABELS } from './wording.ts'

/** The last thing that went wrong as each rule acted, in this run of the host. */
export const lastTroubles = new WeakMap<Rule, { time: number; problem: string }>()

function conditionOf(rule: Rule): { state: 'ok' | 'failing' | 'unused'; reason: string } {
  const { status, remark, activeSince } = rule
  if (remark && (status === 'paused' || status === 'lapsed')) {
    const remedy = status === 'paused' ? '没问题的话就恢复它' : '删掉它，请有权限的人重新设一条'
    return { state: 'failing', reason: `${STATUS_LABELS[status]}：${remark}。${remedy}` }
  }
  if (status !== 'active') return { state: 'unused', reason: STATUS_LABELS[status] }
  const trouble = lastTroubles.get(rule)
  if (trouble && trouble.time > Math.max(activeSince, Date.now() - DAY))
    return { state: 'failing', reason: `一天之内出过问题：${trouble.problem}。解决后暂停再恢复它，这条提示就会消失` }
  return { state: 'ok', reason: describeRule(rule.terms) }
}

export function ruleHealth(account: Scope) {
  return account
    .use(rules)
    .all.filter(({ status }) => status !== 'cancelled')
    .map((rule) => ({ name: `群 ${rule.groupId} 的规则 ${rule.id}`, ...conditionOf(rule) }))
}
