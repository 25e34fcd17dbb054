import { Failure } from '../../core/failure.ts'
import type { CallPlan } from '../../runtime/plan.ts'
import type { Mandate } from '../../runtime/standing-rights.ts'
import type { Job, NewJob } from './job.ts'

/** What a job demands of its creator, both when it is set and when it falls due. */
export function demandFor({ kind, chat, recipient }: NewJob, plan: CallPlan): void {
  const { caller } = plan
  // A task runs with a person's whole rights, which a token or a narrowed tool set does not have.
  const isConfined = caller.role !== 'owner' || caller.groups || caller.restrictions?.length
  if (kind === 'task' && caller.userId === undefined && isConfined) {
    throw new Failure('denied', '定时任务以主人的身份运行，受限的调用者不能创建', { hint: '改用 set_reminder' })
  }
  if (chat) plan.touch(chat)
  else plan.touchUnknown('主人的私聊')
  if (recipient && recipient !== caller.userId) plan.require('manager', '提醒别人')
}

/** `isHere`: it goes to the chat in which it is asked for. */
export const roleToSet = (isHere: boolean, recipient?: number, creator?: number): NewJob['requiredRole'] =>
  !isHere ? 'admin' : recipient && recipient !== creator ? 'manager' : 'member'

export function mandateOf(job: Job): Mandate {
  return {
    creator: job.creator,
    tool: job.tool,
    askedIn: job.requiredRole === 'admin' ? undefined : job.chat,
    demand: (plan) => demandFor(job, plan),
    // A task's own calls pass the policy when they are made.
    trustsUnknownRank: true,
  }
}
