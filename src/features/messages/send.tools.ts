import * as z from 'zod'
import { qqNumber } from '../../core/settings.ts'
import { groupChat, isSameChat, privateChat } from '../../qq/chat.ts'
import { atSegment, replySegment, textSegment } from '../../qq/segments.ts'
import { eitherChat, spokenGroupId } from '../../runtime/fields/chats.ts'
import { declareMessages } from '../../runtime/fields/disturbance.ts'
import { mediaSource } from '../../runtime/fields/media.ts'
import { identifyPerson, numberOrName } from '../../runtime/fields/members.ts'
import { messagesReference, rawSegments, withMedia } from '../../runtime/fields/segments.ts'
import { Reference } from '../../runtime/reference.ts'
import { defineTool } from '../../runtime/tool.ts'
import { compose, countMessages, deliver, messageText } from './outgoing.ts'

const content = { message: messageText.optional(), image_url: mediaSource.in.optional() }

export const sendGroupMessage = defineTool({
  name: 'send_group_message',
  category: 'message',
  description: '往群里发文字或图片',
  effect: 'write',
  role: 'member',
  traits: ['speaks', 'frequent'],
  needs: { qq: 'group messages' },
  input: z
    .object({ group_id: spokenGroupId, ...content, at_user: numberOrName.optional().describe('QQ号、名字或 all') })
    .transform(({ group_id, message, image_url, at_user }) => ({
      group_id,
      messages: messagesReference([compose({ at: at_user, text: message, image: image_url })]),
    })),
  prepare: countMessages,
  summary: '发一条群消息',
  run: deliver,
})

/** The private chat with someone, who if named is looked for in `groupId`, the current group or among the friends. */
const receiver = (given: string, groupId: number | undefined) =>
  new Reference('chat', async (plan) => {
    if (groupId) plan.touch(groupChat(groupId))
    const chat = privateChat(await identifyPerson(plan, given))
    plan.touch(chat)
    // The first chat is the target.
    plan.chats.reverse()
    return chat.id
  })

export const sendPrivateMessage = defineTool({
  name: 'send_private_message',
  category: 'message',
  description: '给某人发私聊',
  effect: 'write',
  role: 'member',
  traits: ['speaks', 'frequent'],
  needs: { qq: 'private messages' },
  input: z
    .object({ user_id: numberOrName, ...content, group_id: qqNumber.optional().describe('非好友时借道的群') })
    .transform(({ user_id, message, image_url, group_id }) => ({
      user_id: receiver(user_id, group_id),
      group_id,
      messages: messagesReference([compose({ text: message, image: image_url })]),
    })),
  prepare: countMessages,
  summary: '发一条私聊消息',
  async run(args, context) {
    const { qq, target, caller } = context
    const through = args.group_id ?? (caller.chat?.type === 'group' ? caller.chat.id : undefined)
    if (!through) return deliver(args, context)
    return {
      message_id: await qq.send(target, await withMedia(args.messages.flat(), context), { throughGroup: through }),
    }
  },
})

export const replyCurrentMessage = defineTool({
  name: 'reply_current_message',
  category: 'message',
  description: '回复刚收到的这条消息，可引用它或 @ 对方',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  needs: { chat: true },
  alternative: '用 send_group_message 或 send_private_message',
  input: z
    .object({ message: messageText, at_sender: z.boolean().optional(), quote: z.boolean().optional() })
    .transform(({ message, ...how }) => ({ ...how, messages: messagesReference([[textSegment(message)]]) })),
  prepare: (_args, plan) => declareMessages(plan),
  summary: '回复这条消息',
  run({ messages, at_sender, quote }, context) {
    const { target, caller } = context
    const lead = [
      ...(quote && caller.message && isSameChat(target, caller.chat) ? [replySegment(caller.message.id)] : []),
      ...(at_sender && caller.userId && target.type === 'group' ? [atSegment(caller.userId), textSegment(' ')] : []),
    ]
    return deliver({ messages: [[...lead, ...messages.flat()]] }, context)
  },
})

export const sendRawMessage = defineTool({
  name: 'send_raw_message',
  category: 'message',
  description: '按 OneBot 消息段发一条混合消息：text、at、reply、face、image、record、video、json、node 等',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  input: z
    .object({ segments: rawSegments, ...eitherChat })
    .transform(({ segments, ...chat }) => ({ ...chat, messages: messagesReference([segments]) })),
  prepare: countMessages,
  summary: '发一条消息',
  run: deliver,
})
