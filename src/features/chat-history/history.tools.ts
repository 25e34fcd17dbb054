import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { latestMessages } from '../../history/lookup.ts'
import { isSameChat } from '../../qq/chat.ts'
import type { Message } from '../../qq/events.ts'
import { eitherChat } from '../../runtime/fields/chats.ts'
import { locatedMessage } from '../../runtime/fields/messages.ts'
import { defineTool } from '../../runtime/tool.ts'
import { listMessages } from './listing.ts'

const NEWEST = {
  keeps: 'last',
  note: (shown: readonly Message[]) =>
    `一次放不下，以上是其中最新的 ${shown.length} 条；更早的：加上 before=${shown[0]?.id}`,
} as const

export const getChatHistory = defineTool({
  name: 'get_chat_history',
  category: 'message',
  description: '按时间顺序读一个群或私聊最近的消息',
  effect: 'read',
  role: 'member',
  traits: ['frequent'],
  input: z.object({
    ...eitherChat,
    count: z.int().min(1).max(1000).default(20),
    before: locatedMessage.optional().describe('只要这条消息之前的'),
  }),
  prepare: (_args, plan) => plan.readsBack(),
  async run({ count, before }, { qq, scope, target, caller }) {
    // Only a caller who may read any chat gets this far with a message whose chat is unknown.
    const mayBeHere = before && !before.chat && target?.type === 'group' && !(await qq.has('group of fetched message'))
    if (before && !mayBeHere && !isSameChat(before.chat, target))
      throw new Failure('param', `消息 ${before.id} 不在这个会话里`)
    const { messages, source, failure } = await latestMessages(scope, qq, target, count, before)
    const shortfall = messages.length < count && `只取到 ${messages.length} 条，不足 ${count} 条`
    const reason = failure ? `向协议端要历史消息失败了（${failure.message}）` : shortfall && '没有更早的了'
    const note = [source === 'store' && '以上来自本地保存的记录', shortfall, reason].filter(Boolean).join('；')
    return listMessages(
      scope,
      messages,
      { note: note || undefined, overflow: NEWEST, skims: caller.turn !== undefined },
      { source, partial: Boolean(shortfall) },
    )
  },
})
