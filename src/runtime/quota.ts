import { dailyCounts } from '../activity/daily-counts.ts'
import { Failure } from '../core/failure.ts'
import { callerName } from './caller.ts'
import type { ToolContext } from './context.ts'
import type { CallPlan } from './plan.ts'

export interface DailyQuota {
  name: string
  /** What is counted, such as 生成图片. */
  label: string
  limit: number
}

/** Refuses a caller who has used the quota up today. The owner is exempt. */
export function requireQuota({ callerRole, scope, caller }: CallPlan, { name, label, limit }: DailyQuota): void {
  if (callerRole === 'owner' || scope.use(dailyCounts).used(name, callerName(caller)) < limit) return
  throw new Failure('limit', `今天${label}的额度（${limit}）不够了`, { hint: '明天再试，或请主人调高额度' })
}

/** Counts the call against the caller's daily quota, once it is sure to run. */
export function chargeDaily(plan: CallPlan, quota: DailyQuota): void {
  if (plan.callerRole === 'owner') return
  requireQuota(plan, quota)
  plan.charges.push(() => {
    requireQuota(plan, quota)
    plan.scope.use(dailyCounts).add(quota.name, callerName(plan.caller), 1)
  })
}

/** Gives back one use that `chargeDaily` counted. */
export function refundDaily({ role, caller, use }: ToolContext, name: string): void {
  if (role !== 'owner') use(dailyCounts).add(name, callerName(caller), -1)
}
