import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { models } from '../../llm/models.ts'
import { nameOf } from '../../media/received.ts'
import { asNumber, asText } from '../../qq/values.ts'
import { mediaSource, receivedId } from '../../runtime/fields/media.ts'
import { defineTool } from '../../runtime/tool.ts'
import { mediaFields } from '../media/handles.ts'
import { askAboutImage, readText } from '../media/read-image.ts'

const COPY_TEXT = '逐行抄下图片里的全部文字，不要加任何说明。'

export const getFile = defineTool({
  name: 'get_file',
  category: 'file',
  description: '取消息里的文件的名字、大小和下载链接',
  effect: 'read',
  role: 'member',
  input: z.object({ file_id: receivedId('file') }),
  async run({ file_id: received }, { qq }) {
    const copy = await qq.api.freshCopy(received)
    if (!copy.url && !copy.path) throw new Failure('onebot', '协议端找不到这个文件', { hint: '群文件用 get_file_url' })
    const { file_size, size } = received.segment.data
    return mediaFields({ ...copy, name: copy.name || nameOf(received), size: copy.size || asNumber(file_size ?? size) })
  },
})

export const getPrivateFileUrl = defineTool({
  name: 'get_private_file_url',
  category: 'file',
  description: '取私聊里收到的文件的下载链接',
  effect: 'read',
  role: 'member',
  needs: { qq: 'privateFileUrl' },
  alternative: '用 get_msg 看消息里自带的链接',
  input: z.object({ file_id: receivedId('file') }),
  async run({ file_id: { segment, chat } }, { qq }) {
    const { file_id, file, file_hash } = segment.data
    const from = { userId: chat?.type === 'private' ? chat.id : undefined, hash: asText(file_hash) }
    return { url: await qq.api.privateFileUrl(asText(file_id ?? file), from) }
  },
})

export const ocrImage = defineTool({
  name: 'ocr_image',
  category: 'file',
  description: '识别图片里的文字',
  effect: 'read',
  role: 'member',
  traits: ['fetches url'],
  input: z.object({ image: mediaSource }),
  summary: '识别一张图片里的文字',
  async run({ image }, context) {
    try {
      return { text: (await readText(context, image)) || '（没有读到文字）', by: 'QQ OCR' }
    } catch (error) {
      const isUnserved = error instanceof Failure && ['unsupported', 'onebot', 'connect', 'config'].includes(error.kind)
      if (!isUnserved || !context.use(models).has('vision')) throw error
      return { text: await askAboutImage(context, image, COPY_TEXT), by: '看图模型' }
    }
  },
})

export const canSendImage = defineTool({
  name: 'can_send_image',
  category: 'file',
  description: '查协议端能不能发图片',
  effect: 'read',
  role: 'member',
  needs: { through: 'canSend' },
  input: z.object({}),
  run: async (_args, { qq }) => ({ yes: await qq.api.canSend('image') }),
})

export const canSendRecord = defineTool({
  name: 'can_send_record',
  category: 'file',
  description: '查协议端能不能发语音',
  effect: 'read',
  role: 'member',
  needs: { through: 'canSend' },
  input: z.object({}),
  run: async (_args, { qq }) => ({ yes: await qq.api.canSend('record') }),
})
