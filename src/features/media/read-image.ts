import { Failure } from '../../core/failure.ts'
import { models } from '../../llm/models.ts'
import { digestOf, mediaCache } from '../../media/cache.ts'
import { forModel, forQQ } from '../../media/images.ts'
import { linkOf } from '../../media/received.ts'
import type { MediaSource } from '../../media/source.ts'
import { checkMediaId } from '../../qq/operations/media.ts'
import { inline } from '../../qq/payload.ts'
import { asText } from '../../qq/values.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { onCallersAccount } from '../../runtime/payer.ts'

const QQ_IMAGE_HOSTS = ['multimedia.nt.qq.com.cn', 'gchat.qpic.cn', 'c2cpicdw.qpic.cn']

/** The vision model's answer. It is kept, by the image's bytes and the question. */
export async function askAboutImage(context: ToolContext, source: MediaSource, question: string, refresh = false) {
  const image = await source.load(context, 'image')
  const ask = async () => {
    const { bytes, mimeType: mediaType, frames } = await forModel(image)
    const text = frames > 1 ? `${question}\n（这是一张动图，其中几帧按先后拼在了一起）` : question
    return context.use(models).ask({ text, images: [{ bytes, mediaType }] }, onCallersAccount(context))
  }
  return context.use(mediaCache).text(`seen ${digestOf(image.bytes)} ${question}`, ask, refresh)
}

/** What QQ's OCR reads in an image. */
export async function readText(context: ToolContext, source: MediaSource): Promise<string> {
  const { qq } = context
  if (await qq.has('text recognition in bytes')) {
    return qq.api.recogniseText(inline(await forQQ(await source.load(context, 'image'))))
  }
  // The implementation is handed no link but to QQ's own image servers.
  const { origin } = source
  if (origin.type === 'url' && QQ_IMAGE_HOSTS.includes(origin.url.host)) return qq.api.recogniseText(origin.url.href)
  if (origin.type === 'received' && origin.segment.type !== 'file') {
    const shopSticker = origin.segment.data.emoji_id ? linkOf(origin) : undefined
    return qq.api.recogniseText(shopSticker ?? checkMediaId(asText(origin.segment.data.file)))
  }
  throw new Failure('unsupported', `${(await qq.implementation()).label} 只能识别在 QQ 里当图片发过的图`, {
    hint: '先把图发到 QQ 里再识别，或配置 models.vision',
  })
}
