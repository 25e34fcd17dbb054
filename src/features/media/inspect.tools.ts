import * as z from 'zod'
import { saveAs } from '../../files/save.ts'
import { forModel, imageFacts } from '../../media/images.ts'
import { MediaSource } from '../../media/source.ts'
import { asText } from '../../qq/values.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { localPath, mediaSource } from '../../runtime/fields/media.ts'
import { messageNumber } from '../../runtime/fields/messages.ts'
import { Reference } from '../../runtime/reference.ts'
import { defineTool } from '../../runtime/tool.ts'
import { Attachment } from '../../runtime/values.ts'
import { attachmentRow, carrierOf, locateCarrier } from './carriers.ts'

const MOST_ATTACHED = 4

async function inspect(context: ToolContext, source: MediaSource) {
  const image = await source.load(context, 'image')
  return { image, facts: { ...(await imageFacts(image)), size: image.bytes.length } }
}

export const parseImage = defineTool({
  name: 'parse_image',
  category: 'media',
  description: '列出消息里的图片及其 ID 和链接，或取出一张图片本身',
  effect: 'read',
  role: 'member',
  traits: ['fetches url'],
  input: z
    .object({
      image_url: mediaSource.optional(),
      message_id: messageNumber.optional(),
      to_base64: z.boolean().optional().describe('附上图片本身'),
    })
    .transform(({ image_url, message_id, to_base64 }) => ({
      from: image_url ?? new Reference('content', (plan) => locateCarrier(plan, '图片', message_id)),
      to_base64,
    })),
  unused: ({ image_url }) => ({ message_id: image_url }),
  summary: '取出一张图片',
  async run({ from, to_base64 }, context) {
    const opened = async (source: MediaSource) => {
      const { image, facts } = await inspect(context, source)
      const shown = to_base64 ? await forModel(image) : undefined
      return { ...facts, image: shown && new Attachment(shown.mimeType, shown.bytes) }
    }
    if (from instanceof MediaSource) return opened(from)
    const rows = from.items.map(async (item, index) => ({
      ...attachmentRow(item),
      ...(to_base64 && index < MOST_ATTACHED && (await opened(MediaSource.received(item)))),
    }))
    return { message_id: from.messageId, images: await Promise.all(rows) }
  },
})

export const getImageInfo = defineTool({
  name: 'get_image_info',
  category: 'media',
  description: '查图片的真实格式、宽高、帧数和大小',
  effect: 'read',
  role: 'member',
  traits: ['fetches url'],
  input: z.object({ url: mediaSource }),
  summary: '打开一张图片',
  run: async ({ url }, context) => (await inspect(context, url)).facts,
})

export const downloadImage = defineTool({
  name: 'download_image',
  category: 'media',
  description: '下载图片：返回原图，或按 filename 存进 data/files（限主人）',
  effect: 'write',
  role: 'member',
  traits: ['fetches url'],
  input: z.object({
    url: mediaSource,
    filename: localPath.optional(),
  }),
  prepare({ filename }, plan) {
    if (!filename) plan.effect = 'read'
  },
  summary: '下载一张图片',
  async run({ url, filename }, context) {
    const { image, facts } = await inspect(context, url)
    if (!filename) return { ...facts, image: new Attachment(image.mimeType, image.bytes) }
    return { ...facts, ...(await saveAs(filename, [image.bytes], context.caller)) }
  },
  afterword: false,
})

export const parseVideo = defineTool({
  name: 'parse_video',
  category: 'media',
  description: '列出消息里的视频及其 ID 和链接',
  effect: 'read',
  role: 'member',
  input: z.object({ message_id: carrierOf('视频') }),
  run: ({ message_id: { messageId, items } }) => ({ message_id: messageId, videos: items.map(attachmentRow) }),
})

export const parseMface = defineTool({
  name: 'parse_mface',
  category: 'media',
  description: '列出消息里的表情包；商城表情带有 send_mface 要用的 ID',
  effect: 'read',
  role: 'member',
  input: z.object({ message_id: carrierOf('表情包') }),
  run: ({ message_id: { messageId, items } }) => ({
    message_id: messageId,
    stickers: items.map((item) => {
      const { emoji_id, emoji_package_id, key, summary } = item.segment.data
      return {
        summary: asText(summary),
        emoji_id: asText(emoji_id),
        emoji_package_id: asText(emoji_package_id),
        key: asText(key),
        ...attachmentRow(item),
      }
    }),
  }),
})
