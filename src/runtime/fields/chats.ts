import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { qqNumber } from '../../core/settings.ts'
import { groupChat, privateChat } from '../../qq/chat.ts'
import type { CallPlan } from '../plan.ts'
import { Reference } from '../reference.ts'

export const groupReference = (id: number | undefined) =>
  new Reference('chat', (plan) => {
    const groupId = id ?? plan.groupId
    plan.touch(groupChat(groupId))
    return groupId
  })

/** The group that the call is about. It defaults to the current one; any other needs `admin`. */
export const groupId = qqNumber.optional().meta({ chatDefault: true }).transform(groupReference)

/** A group that must be spelt out, or with `.optional()` may be absent. */
export const namedGroupId = qqNumber.transform(groupReference)

/** The person whose private chat the call reads or writes. Any but the current chat needs `admin`. */
export const privateChatId = qqNumber.transform(
  (id) =>
    new Reference('chat', (plan) => {
      plan.touch(privateChat(id))
      return id
    }),
)

/** Parameters for a tool that works in either kind of chat. Its handler reads `target`. */
export const eitherChat = {
  group_id: namedGroupId.optional().describe('群号；和 user_id 都不填就是当前会话'),
  user_id: qqNumber
    .transform(
      (id) =>
        new Reference('chat', (plan) => {
          // Otherwise what was meant for one person would go to the group.
          if (plan.chats.length > 0) throw new Failure('param', 'group_id 和 user_id 只能填一个')
          plan.touch(privateChat(id))
          return id
        }),
    )
    .optional()
    .describe('私聊对象'),
}

export const noCache = z.boolean().optional()

/** The group that a tool speaks in. Left out, it names no chat, so the pipeline may still divert what is said. */
export const spokenGroupId = qqNumber
  .optional()
  .meta({ chatDefault: true })
  .transform((id) => (id === undefined ? new Reference('chat', (plan) => plan.groupId) : groupReference(id)))

/** A `prepare`. Outside a chat there is nowhere to send to, so the tool only returns what it found. */
export function sendsOnlyInChat(_args: unknown, plan: CallPlan): void {
  if (!plan.caller.chat) plan.effect = 'read'
}
