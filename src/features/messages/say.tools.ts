import * as z from 'zod'
import { isWorthQuoting } from '../../conversation/quoting.ts'
import { speak } from '../../conversation/speaker.ts'
import { Failure } from '../../core/failure.ts'
import { spokenText } from '../../llm/repair.ts'
import { stickerSegment } from '../../media/segments.ts'
import { isSameChat } from '../../qq/chat.ts'
import { markdownToPlainText } from '../../qq/plain-text.ts'
import { declareMentions } from '../../runtime/fields/disturbance.ts'
import { memberId } from '../../runtime/fields/members.ts'
import { messageNumber } from '../../runtime/fields/messages.ts'
import { pipeline } from '../../runtime/pipeline.ts'
import { defineTool } from '../../runtime/tool.ts'
import { stickerPicker } from '../stickers/picker.ts'
import { hasOneWish, stickerWish } from '../stickers/wish.ts'

export const say = defineTool({
  name: 'say',
  category: 'message',
  description: '在当前会话里说话',
  effect: 'write',
  role: 'member',
  traits: ['core', 'speaks'],
  needs: { chat: true },
  input: z.object({
    content: z.string().trim().min(1).max(20_000),
    reply_to: messageNumber.optional().describe('要引用的消息'),
    mention: memberId.optional().describe('要 @ 的人'),
    sticker: z.object(stickerWish).superRefine(hasOneWish).optional().describe('同 react'),
    end_turn: z.boolean().optional().describe('说完就结束本轮'),
  }),
  prepare({ mention }, plan) {
    if (mention && mention !== plan.caller.userId) declareMentions(plan, 1)
  },
  summary: '发一条消息',
  async run({ content, reply_to, mention, sticker }, { scope, qq, target, caller }) {
    const text = markdownToPlainText(spokenText(content))
    if (!text) throw new Failure('param', 'content：去掉标记之后没有内容')
    const replyTo = reply_to && isWorthQuoting(scope, target, reply_to) ? reply_to : undefined
    const { registry, policy } = scope.use(pipeline)
    const react = sticker && registry.find('react')
    const obstacle = react && policy.obstacle(react, caller)
    if (obstacle) throw obstacle
    const picked = sticker && (await scope.use(stickerPicker).pick(caller.chat ?? target, sticker))
    const ids = await speak(qq, target, text, { replyTo, mention })
    if (picked) ids.push(await qq.send(target, [stickerSegment(picked.image)]))
    return `${isSameChat(target, caller.chat) ? '已发送' : '本轮读过私密内容，已改为私聊发给调用者'}：${ids.join(' ')}`
  },
})
