import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { maskSecrets } from '../../core/secrets.ts'
import { MEGABYTE } from '../../core/size.ts'
import { expectKind, HEADER_BYTES, identify } from '../../media/identify.ts'
import { forQQ } from '../../media/images.ts'
import { qrCodePng } from '../../media/qr-code.ts'
import { imageSegment } from '../../media/segments.ts'
import { handOver, TRANSFER_TIMEOUT, withPayload } from '../../media/transfer.ts'
import { inline, type Payload, startOf } from '../../qq/payload.ts'
import { eitherChat } from '../../runtime/fields/chats.ts'
import { exactlyOne } from '../../runtime/fields/choice.ts'
import { base64Source, mediaSource, videoSource } from '../../runtime/fields/media.ts'
import { defineTool } from '../../runtime/tool.ts'
import { Attachment } from '../../runtime/values.ts'
import { caption, deliver } from './deliver.ts'

/** QQ takes nothing larger as a video. */
const LARGEST_VIDEO = 100 * MEGABYTE

export const sendImage = defineTool({
  name: 'send_image',
  category: 'media',
  description: '发图片：网址、收到的图片 ID、data/files 里的路径或 base64',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  input: z
    .object({ url: mediaSource.optional(), base64: base64Source.optional(), message: caption, ...eitherChat })
    .transform(({ url, base64, ...rest }, context) => ({ image: exactlyOne({ url, base64 }, context), ...rest })),
  summary: '发一张图片',
  run: async ({ image, message }, context) =>
    deliver(context, imageSegment(await forQQ(await image.load(context, 'image'))), { text: message }),
})

export const sendFlashImage = defineTool({
  name: 'send_flash_image',
  category: 'media',
  description: '发闪照（看一次就消失的图片）',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  needs: { qq: 'flash segment' },
  alternative: '可以用 send_image，但那样图片会一直留着',
  input: z
    .object({ url: mediaSource.optional(), file: mediaSource.optional(), ...eitherChat })
    .transform(({ url, file, ...rest }, context) => ({ image: exactlyOne({ url, file }, context), ...rest })),
  summary: '发一张闪照',
  async run({ image }, context) {
    // One that we do not know would most likely ignore the flag, and the picture would stay for good.
    if (!(await context.qq.has('flash segment'))) {
      throw new Failure('unsupported', '不确定当前协议端能不能发闪照', {
        hint: '可以用 send_image，但那样图片会一直留着',
      })
    }
    const file = inline(await forQQ(await image.load(context, 'image')))
    return deliver(context, { type: 'image', data: { file, type: 'flash' } })
  },
})

export const sendVideo = defineTool({
  name: 'send_video',
  category: 'media',
  description: '发视频，最大 100 MB',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  timeoutMs: TRANSFER_TIMEOUT,
  input: z
    .object({ url: videoSource.optional(), file: videoSource.optional(), cover: mediaSource.optional(), ...eitherChat })
    .transform(({ url, file, ...rest }, context) => ({ video: exactlyOne({ url, file }, context), ...rest })),
  summary: '发一段视频',
  async run({ video, cover }, context) {
    const poster = cover && { thumb: inline(await forQQ(await cover.load(context, 'image'))) }
    const send = async (payload: Payload) => {
      const { extension } = expectKind(await identify(await startOf(payload, HEADER_BYTES)), 'video')
      return handOver(context, { ...payload, name: `video.${extension}` }, 'video', (file) =>
        deliver(context, { type: 'video', data: { file, ...poster } }),
      )
    }
    return withPayload(context, video, send, LARGEST_VIDEO)
  },
})

export const generateQrcode = defineTool({
  name: 'generate_qrcode',
  category: 'media',
  description: '在本地生成二维码并发出；没有会话时返回图片',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  input: z.object({
    text: z.string().min(1).max(5000),
    size: z.int().min(50).max(2000).default(300).describe('边长，像素'),
    ...eitherChat,
  }),
  summary: '发一个二维码',
  async run({ text, size, group_id, user_id }, context) {
    const png = await qrCodePng(maskSecrets(text), size)
    const hasAudience = context.caller.chat ?? group_id ?? user_id
    return hasAudience ? deliver(context, imageSegment(png)) : { image: new Attachment('image/png', png) }
  },
})
