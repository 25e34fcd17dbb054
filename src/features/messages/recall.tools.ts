import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { Refusal } from '../../qq/refusal.ts'
import { displayName } from '../../qq/roster.ts'
import { locateMessage, messageNumber } from '../../runtime/fields/messages.ts'
import { actOn, memberNow } from '../../runtime/ranks.ts'
import { defineTool } from '../../runtime/tool.ts'

export const recallMessage = defineTool({
  name: 'recall_message',
  category: 'message',
  description: '撤回一条消息，改变会话里所有人看到的内容',
  effect: 'destructive',
  role: 'manager',
  needs: { qq: 'recallMessage' },
  input: z.object({ message_id: messageNumber }),
  aliases: { delete_msg: {} },
  async prepare({ message_id }, plan) {
    const { isUnconfined, qq } = plan
    if (isUnconfined && !(await qq.implementation()).answersBlindly('recallMessage')) return
    // An implementation may still recall a message that it cannot show.
    const message = await locateMessage(plan, message_id).catch((error: unknown) => {
      if (!isUnconfined || !(error instanceof Refusal)) throw error
    })
    if (!message) return
    const { chat, sender } = message
    plan.name(sender.userId, displayName(sender))
    if (!chat || sender.userId === (await qq.selfId())) return
    if (chat.type === 'private') throw new Failure('param', '私聊里只能撤回机器人自己发的消息')
    plan.botRole = 'admin'
    // A spammer is often kicked first, and their messages are still there.
    if (sender.role === 'member' && !(await memberNow(plan, sender.userId))) return
    await actOn(plan, sender.userId, sender.userId === plan.caller.userId ? 'edit' : 'punishment')
  },
  // The question stays in the chat, so it must not repeat what is to be removed.
  summary: ({ message_id }, { people }, { names, caller }) => {
    const isQuoted = caller.message?.segments.some(
      ({ type, data }) => type === 'reply' && Number(data.id) === message_id,
    )
    return `撤回${people(...names.keys())}发的${isQuoted ? '这条' : '一条'}消息`
  },
  async run({ message_id }, { qq }) {
    await qq.api.recallMessage(message_id)
    return { recalled: message_id }
  },
})
