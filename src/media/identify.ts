import { Failure } from '../core/failure.ts'
import { describeSize } from '../core/size.ts'

export type MediaKind = 'image' | 'audio' | 'video' | 'other'

/** Bytes, and what they are by their own account. A name or a Content-Type is never believed. */
export interface Media {
  bytes: Buffer
  kind: MediaKind
  mimeType: string
  /** Without a dot. */
  extension: string
}

const KIND_LABELS: Record<MediaKind, string> = { image: '图片', audio: '音频', video: '视频', other: '文件' }
const SILK_HEADER = '#!SILK_V3'
/** Enough of a file to identify it by. */
export const HEADER_BYTES = 4100

export async function identify(content: Uint8Array): Promise<Media> {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.byteLength)
  // QQ puts one byte of its own before the header.
  if (bytes.subarray(0, SILK_HEADER.length + 1).includes(SILK_HEADER)) {
    return { bytes, kind: 'audio', mimeType: 'audio/silk', extension: 'silk' }
  }
  const { fileTypeFromBuffer } = await import('file-type')
  const found = await fileTypeFromBuffer(bytes).catch(() => undefined)
  const mimeType = found?.mime.replace(/;.*/, '') ?? 'application/octet-stream'
  const kind = (['image', 'audio', 'video'] as const).find((each) => mimeType.startsWith(each)) ?? 'other'
  return { bytes, kind, mimeType, extension: found?.ext ?? 'bin' }
}

/** Refuses media of any other kind, saying what it is instead. */
export function expectKind(media: Media, ...kinds: [MediaKind, ...MediaKind[]]): Media {
  if (kinds.includes(media.kind)) return media
  const looksLikePage = /^\s*</.test(media.bytes.toString('utf8', 0, 100))
  const unknown = media.bytes.length === 0 ? '空的' : looksLikePage ? '网页或 SVG' : '认不出的格式'
  const actual = media.extension === 'bin' ? unknown : `${media.extension} ${KIND_LABELS[media.kind]}`
  throw new Failure('param', `这不是${KIND_LABELS[kinds[0]]}，它的内容是${actual}`, {
    hint: looksLikePage ? '要用直接指向文件的网址，而不是展示它的页面' : undefined,
  })
}

export function tooLarge(what: string, maxBytes: number): Failure {
  return new Failure('limit', `${what} 超过了 ${describeSize(maxBytes)} 的上限`)
}
