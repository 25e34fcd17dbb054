import * as z from 'zod'
import { stickerSegment } from '../../media/segments.ts'
import { defineTool } from '../../runtime/tool.ts'
import { deliver, quotedMessage } from '../media/deliver.ts'
import { stickerPicker } from './picker.ts'
import { hasOneWish, stickerWish } from './wish.ts'

export const react = defineTool({
  name: 'react',
  category: 'emoji',
  description: '发一张表情包：按情绪、描述或文件名，三选一',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  needs: { chat: true },
  alternative: '用 send_saved_emoji',
  input: z
    .object({ ...stickerWish, reply_to: quotedMessage, end_turn: z.boolean().optional() })
    .superRefine(hasOneWish),
  summary: '发一张表情包',
  async run({ reply_to, ...wish }, context) {
    const { description, image } = await context.use(stickerPicker).pick(context.caller.chat ?? context.target, wish)
    return { ...(await deliver(context, stickerSegment(image), { replyTo: reply_to })), sticker: description }
  },
})
