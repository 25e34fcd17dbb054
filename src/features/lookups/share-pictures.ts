import { Failure } from '../../core/failure.ts'
import { MEGABYTE } from '../../core/size.ts'
import { SECOND } from '../../core/time.ts'
import { expectKind, identify } from '../../media/identify.ts'
import { forQQ, forSticker } from '../../media/images.ts'
import { imageSegment, stickerSegment } from '../../media/segments.ts'
import { expectSuccess, http } from '../../net/http.ts'
import type { Segment } from '../../qq/segments.ts'
import type { ToolContext } from '../../runtime/context.ts'
import type { Picture } from './sources/pictures.ts'

const DOWNLOAD_LIMITS = { maxBytes: 8 * MEGABYTE, timeoutMs: 10 * SECOND }
const DOWNLOAD_ROUNDS = 3

export function shuffled<Item>(items: Item[]): Item[] {
  return items
    .map((item) => ({ item, order: Math.random() }))
    .sort((a, b) => a.order - b.order)
    .map(({ item }) => item)
}

/** Sends the first `count` pictures that can be downloaded, as one message. Outside a chat, lists them. */
export async function sharePictures(
  found: Picture[],
  count: number,
  context: ToolContext,
  { asStickers = false } = {},
) {
  if (found.length === 0) throw new Failure('param', '没有找到图片', { hint: '换个关键词' })
  if (!context.caller.chat) return found.slice(0, count).map(({ url, source }) => ({ url, source }))

  const waiting = [...found]
  const ready: { segment: Segment; source?: string }[] = []
  let lastFailure: Failure | undefined
  const download = async ({ url, thumbnail, source }: Picture) => {
    for (const address of thumbnail ? [url, thumbnail] : [url]) {
      try {
        const { bytes } = expectSuccess(
          await context.use(http).request(address, { ...DOWNLOAD_LIMITS, signal: context.signal }),
        )
        const image = expectKind(await identify(bytes), 'image')
        return [
          { segment: asStickers ? stickerSegment(await forSticker(image)) : imageSegment(await forQQ(image)), source },
        ]
      } catch (error) {
        if (context.signal.aborted || !(error instanceof Failure)) throw error
        lastFailure = error
      }
    }
    return []
  }
  for (let round = 0; round < DOWNLOAD_ROUNDS && ready.length < count; round++) {
    ready.push(...(await Promise.all(waiting.splice(0, count - ready.length).map(download))).flat())
  }
  if (ready.length === 0)
    throw new Failure('service', `搜到了图片，但都下载不了：${lastFailure?.message}`, { hint: lastFailure?.hint })

  const message_id = await context.qq.send(
    context.target,
    ready.map(({ segment }) => segment),
  )
  const sources = ready.flatMap(({ source }) => source ?? [])
  return { sent: ready.length, message_id, sources: sources.length > 0 ? sources : undefined }
}
