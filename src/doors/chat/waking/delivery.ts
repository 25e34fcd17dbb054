import type { SkipReason } from '../../../conversation/wake.ts'
import { configuration } from '../../../core/config.ts'
import { coreSettings } from '../../../core/settings.ts'
import { qqAccount } from '../../../qq/account.ts'
import type { GroupRole } from '../../../qq/chat.ts'
import { isOwner } from '../../../runtime/admission.ts'
import type { ChatState } from '../chat-state.ts'

/** Whether someone is more than a member here, so that members must not crowd them out. */
export function isInCharge({ scope }: ChatState, userId: number, groupRole: GroupRole = 'member'): boolean {
  const { owners, admins } = scope.use(configuration).read(coreSettings)
  return groupRole !== 'member' || owners.includes(userId) || admins.includes(userId)
}

/** Why an answer to this person could not be delivered now. */
export function deliveryObstacle(state: ChatState, userId?: number, groupRole?: GroupRole): SkipReason | undefined {
  const { scope, chat } = state
  const { outbox } = scope.use(qqAccount)
  const origin = {
    askedBy: userId,
    isOwners: userId !== undefined && isOwner(scope, userId),
    isManagers: userId !== undefined && isInCharge(state, userId, groupRole),
  }
  if (outbox.cap.refusal(chat, origin)) return 'hourly cap'
  const obstacle = outbox.obstacle(chat, { ...origin, purpose: 'answer' })
  return obstacle && (obstacle.kind === 'denied' ? 'muted' : 'cannot send')
}
