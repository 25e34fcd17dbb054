import { Failure } from '../../core/failure.ts'
import type { Turn } from '../caller.ts'
import type { CallPlan } from '../plan.ts'

/** What a plain member may have the bot do. More needs `manager`. */
const MEMBERS_MENTIONS = 5
const MEMBERS_MESSAGES = 3

/** Counted per turn as well as per call, or a model could pass the limit through many small calls. */
const mentionsMade = new WeakMap<Turn | CallPlan, number>()

/** Declares that the call notifies people: by mentioning or by poking them, so many times in all. */
export function declareMentions(plan: CallPlan, count: number): void {
  const turn = plan.caller.turn?.origin ?? plan.caller.turn
  const inCall = (mentionsMade.get(plan) ?? 0) + count
  const earlier = () => (turn && mentionsMade.get(turn)) ?? 0
  mentionsMade.set(plan, inCall)
  if (earlier() + inCall > MEMBERS_MENTIONS) plan.require('manager', `一次 @ 或戳超过 ${MEMBERS_MENTIONS} 人次`)
  if (turn) plan.charges.push(() => mentionsMade.set(turn, earlier() + count))
}

export function declareMentionOfAll(plan: CallPlan): void {
  plan.require('manager', '@全体成员')
  plan.mentionsEveryone = true
  if (plan.target?.type !== 'group') throw new Failure('param', '只能在群里 @全体成员')
  // LLOneBot would drop the mention and send the rest.
  plan.botRole = 'admin'
}

/** Declares that the call sends so many separate messages. */
export function declareMessages(plan: CallPlan, count = 1): void {
  if (count > MEMBERS_MESSAGES) plan.require('manager', `连发超过 ${MEMBERS_MESSAGES} 条消息`)
}
