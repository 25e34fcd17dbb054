import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { clip } from '../../core/text.ts'
import { groupChat } from '../../qq/chat.ts'
import { describeSegments } from '../../qq/describe.ts'
import { Refusal } from '../../qq/refusal.ts'
import { displayName } from '../../qq/roster.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { groupId } from '../../runtime/fields/chats.ts'
import { locateMessage, messageNumber, storeOf } from '../../runtime/fields/messages.ts'
import type { CallPlan } from '../../runtime/plan.ts'
import { defineTool } from '../../runtime/tool.ts'
import { Page, page, paging } from '../../runtime/values.ts'
import { messageOr } from '../messages/which-message.ts'
import { ADD_ESSENCE, REMOVE_ESSENCE } from './orders.ts'
import { ESSENCE } from './reversible.ts'
import { undoably } from './undo.ts'

const LISTED_CHARS = 500

const isMissing = (error: unknown) => error instanceof Refusal && error.class === 'missing'

export const getEssenceMsgList = defineTool({
  name: 'get_essence_msg_list',
  category: 'message',
  description: '列出群的精华消息',
  effect: 'read',
  role: 'member',
  needs: { qq: 'listEssence' },
  input: z.object({ group_id: groupId, ...paging }),
  async run({ group_id, offset, limit = 20 }, { qq, scope }) {
    const store = await storeOf({ scope })
    const listed = await qq.api.listEssence(group_id)
    const unrecalled = listed.filter(
      ({ messageId }) => !messageId || !store?.find(messageId, groupChat(group_id))?.isRecalled,
    )
    const shown = page(unrecalled, { offset, limit })
    const rows = []
    for (const { messageId, time, userId, name, segments } of shown.items) {
      const content =
        segments.length > 0 || !messageId
          ? segments
          : await qq.api.getMessage(messageId).then(
              (message) => (message.chat?.id === group_id ? message.segments : []),
              (error: unknown) => (isMissing(error) ? [] : Promise.reject(error)),
            )
      const text = clip(describeSegments(content, { brief: true }), LISTED_CHARS)
      rows.push({ message_id: messageId, time, user_id: userId, name, text })
    }
    return new Page(rows, shown.offset, shown.total)
  },
})

async function declareGroupMessage(messageId: number, plan: CallPlan): Promise<void> {
  const { chat, sender } = await locateMessage(plan, messageId)
  plan.name(sender.userId, displayName(sender))
  if (chat?.type !== 'group') throw new Failure('param', '只有群消息能设为精华')
  plan.botRole = 'admin'
}

async function mark(messageId: number, isEssence: boolean, context: ToolContext) {
  const write = () => context.qq.api[isEssence ? 'addEssence' : 'removeEssence'](messageId)
  await undoably(context, ESSENCE, (change) => change([messageId], isEssence, write))
  return { message_id: messageId, essence: isEssence }
}

const input = z.object({
  message_id: messageNumber.optional().describe('默认被引用的消息').transform(messageOr('quoted')),
})

export const setEssenceMsg = defineTool({
  name: 'set_essence_msg',
  category: 'message',
  description: '把一条群消息设为精华',
  effect: 'write',
  role: 'manager',
  needs: { qq: 'addEssence' },
  input,
  prepare: ({ message_id }, plan) => declareGroupMessage(message_id, plan),
  summary: (_args, { people }, { names }) => `把${people(...names.keys())}发的一条消息设为精华`,
  isRequested: ({ message_id }, words) => words.quoted?.id === message_id && words.orders(ADD_ESSENCE).length > 0,
  run: ({ message_id }, context) => mark(message_id, true, context),
})

export const deleteEssenceMsg = defineTool({
  name: 'delete_essence_msg',
  category: 'message',
  description: '把一条消息移出精华',
  effect: 'write',
  role: 'manager',
  needs: { qq: 'removeEssence' },
  input,
  async prepare({ message_id }, plan) {
    try {
      await declareGroupMessage(message_id, plan)
    } catch (error) {
      // NapCat lists old essence under ids that `get_msg` does not know.
      if (!isMissing(error)) throw error
      if (plan.isUnconfined) return
      const listed = plan.target?.type === 'group' ? await plan.qq.api.listEssence(plan.target.id) : []
      if (!listed.some(({ messageId }) => messageId === message_id)) throw error
      plan.botRole = 'admin'
    }
  },
  summary: (_args, { people }, { names }) => `把${people(...names.keys())}发的一条消息移出精华`,
  isRequested: ({ message_id }, words) => words.quoted?.id === message_id && words.orders(REMOVE_ESSENCE).length > 0,
  run: ({ message_id }, context) => mark(message_id, false, context),
})
