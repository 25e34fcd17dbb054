import * as z from 'zod'
import { maskSecrets } from '../../core/secrets.ts'
import { markdownToPng } from '../../media/markdown.ts'
import { imageSegment } from '../../media/segments.ts'
import { eitherChat } from '../../runtime/fields/chats.ts'
import { defineTool } from '../../runtime/tool.ts'
import { deliver } from '../media/deliver.ts'

export const sendMarkdown = defineTool({
  name: 'send_markdown',
  category: 'message',
  description: '把 Markdown（标题、列表、表格、代码）排成图片发出',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  input: z.object({ content: z.string().min(1).max(8000), ...eitherChat }),
  summary: '把一段文字排成图片发出去',
  async run({ content }, context) {
    const png = await markdownToPng(maskSecrets(content), context.signal)
    return { ...(await deliver(context, imageSegment(png))), sent_as: '图片' }
  },
})
