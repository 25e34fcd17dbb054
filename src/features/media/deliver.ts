import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { isSameChat } from '../../qq/chat.ts'
import { replySegment, type Segment, textSegment } from '../../qq/segments.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { locateMessage, messageNumber } from '../../runtime/fields/messages.ts'
import { Reference } from '../../runtime/reference.ts'

/** Words that go in the same message. */
export const caption = z.string().max(2000).optional().describe('附带的文字')

/** A message to quote, which must be in the chat that is spoken to. */
export const quotedMessage = messageNumber
  .transform(
    (id) =>
      new Reference('content', async (plan) => {
        const meant = plan.target
        const { chat } = await locateMessage(plan, id)
        if (meant && chat && !isSameChat(meant, chat))
          throw new Failure('param', `消息 ${id} 不在要发往的会话里，不能引用`)
        return id
      }),
  )
  .optional()

/** Sends one message to the call's target. */
export async function deliver(
  context: ToolContext,
  segment: Segment,
  around: { text?: string; replyTo?: number } = {},
) {
  const { qq, target } = context
  const { text = '', replyTo } = around
  return {
    message_id: await qq.send(target, [...(replyTo ? [replySegment(replyTo)] : []), segment, textSegment(text)]),
  }
}
