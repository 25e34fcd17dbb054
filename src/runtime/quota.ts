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

/** Counts the call against the caller's daily quota, once it is sure to run. The owner is exempt. */
export function chargeDaily(plan: CallPlan, { name, label, limit }: DailyQuota, amount = 1): void {
  if (plan.callerRole === 'owner') return
  const counts = plan.scope.use(dailyCounts)
  const subject = callerName(plan.caller)
  const check = () => {
    if (counts.used(name, subject) + amount <= limit) return
    throw new Failure('limit', `今天${label}的额度（${limit}）不够了`, { hint: '明天再试，或请主人调高额度' })
  }
  check()
  plan.charges.push(() => {
    check()
    counts.add(name, subject, amount)
  })
}

/** Gives back one use that `chargeDaily` counted. */
export function refundDaily({ role, caller, use }: ToolContext, name: string): void {
  if (role !== 'owner') use(dailyCounts).add(name, callerName(caller), -1)
}
