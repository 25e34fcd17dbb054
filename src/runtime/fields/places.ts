import { groupChat, privateChat } from '../../qq/chat.ts'
import { ownPlace, type Place, placeName, placesAround, type Reach } from '../place.ts'
import type { CallPlan } from '../plan.ts'

export type Access = 'read' | 'write'

export const callersPlace = ({ caller }: CallPlan): Place => ownPlace(caller.chat, caller.userId)

/** What a search without a named place covers. */
export function callersReach(plan: CallPlan): Reach {
  const { chat, groups = [] } = plan.caller
  plan.showsMemories = true
  if (plan.isUnconfined && !chat) return 'everything'
  const granted = groups.map((group_id) => enterPlace(plan, { group_id, user_id: 0 }, 'read'))
  return [...granted, ...placesAround(callersPlace(plan))]
}

/** Declares a use of a place: one's own is free, a whole group's is its managers' to write, and the rest needs `admin`. */
export function enterPlace(plan: CallPlan, place: Place, access: Access): Place {
  const { group_id, user_id } = place
  if (group_id) plan.touch(groupChat(group_id))
  else if (user_id) plan.touch(privateChat(user_id))

  const isAnothers = user_id !== 0 && user_id !== plan.caller.userId
  plan.showsMemories ||= user_id === plan.caller.userId
  if (isAnothers) plan.require('admin', '使用别人的作用域')
  else if (access === 'write' && !user_id) {
    const what = `修改 ${placeName(place)} 里大家共用的内容`
    if (group_id) plan.require('manager', what)
    else plan.requireShared('admin', what)
  }
  // A write shows what it merged with, so it reveals as much as a read.
  if (isAnothers || plan.leavesCurrentChat) plan.result.markPrivate()
  return place
}
