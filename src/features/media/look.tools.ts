import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { models } from '../../llm/models.ts'
import { MediaSource } from '../../media/source.ts'
import { receivedId } from '../../runtime/fields/media.ts'
import { messageNumber } from '../../runtime/fields/messages.ts'
import { Reference } from '../../runtime/reference.ts'
import { defineTool } from '../../runtime/tool.ts'
import { locateCarrier } from './carriers.ts'
import { askAboutImage, readText } from './read-image.ts'

const DESCRIBE = '用中文简洁地描述这张图片，并抄下其中的文字。如果是表情包，说明它表达的情绪。'
const OCR_ONLY = '没有配置看图模型（models.vision），只用 QQ 的 OCR 读了文字，看不到画面'

export const look = defineTool({
  name: 'look',
  category: 'media',
  description: '看消息里的图片',
  effect: 'read',
  role: 'member',
  input: z
    .object({
      message: messageNumber.optional(),
      image: z.int().min(1).optional().describe('第几张'),
      file: receivedId('image').optional().describe('转发里的图'),
      question: z.string().trim().max(1000).optional(),
      refresh: z.boolean().optional(),
    })
    .transform(({ message, image = 1, file, ...rest }) => ({
      ...rest,
      received:
        file ?? new Reference('content', async (plan) => (await locateCarrier(plan, '图片', message)).item(image)),
    })),
  unused: ({ file }) => ({ message: file, image: file }),
  async run({ received, question, refresh }, context) {
    const source = MediaSource.received(received)
    if (context.use(models).has('vision')) {
      return { description: await askAboutImage(context, source, question || DESCRIBE, refresh) }
    }
    const text = await readText(context, source).catch((error: unknown) => {
      if (!(error instanceof Failure)) throw error
      throw new Failure(error.kind, `没有配置看图模型，改用 QQ 的 OCR 也没有成功：${error.message}`, {
        hint: error.hint ?? '请主人配置 models.vision',
      })
    })
    return { note: OCR_ONLY, text: text || '（没有读到文字）' }
  },
})
