import * as z from 'zod'
import { exchanges } from '../../conversation/exchanges.ts'
import { describeChat } from '../../qq/chat.ts'
import { defineTool } from '../../runtime/tool.ts'

export const getConversationContext = defineTool({
  name: 'get_conversation_context',
  category: 'context',
  description: '查看机器人在当前会话里记得多少轮对话',
  effect: 'read',
  role: 'member',
  needs: { chat: true },
  input: z.object({}),
  run: (_args, { use, target }) => ({ chat: describeChat(target), ...use(exchanges).summary(target) }),
})

export const clearConversation = defineTool({
  name: 'clear_conversation',
  category: 'context',
  description: '清空机器人在当前会话里的对话上下文；聊天记录和长期记忆不受影响',
  effect: 'write',
  role: 'member',
  needs: { chat: true },
  input: z.object({ confirm: z.boolean().refine(Boolean, '要清空就填 true') }),
  prepare(_args, plan) {
    if (plan.caller.chat?.type === 'group') plan.require('manager', '清空全群共用的对话')
  },
  summary: () => '清空我记得的对话',
  isRequested: (_args, words) =>
    words.orders({ says: /对话(?:记录)?|上下文|会话/, with: /清[空除理掉]?|重置|忘[掉了记]/ }).length > 0,
  run: (_args, { use, target }) => ({ cleared_turns: use(exchanges).clear(target) }),
})
