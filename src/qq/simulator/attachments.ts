import type { RawSegment } from '../segments.ts'
import { contentName, type Media, type MediaFile } from './media.ts'

/** By the types of segment that have content. */
export const EXTENSIONS = new Map([
  ['image', '.jpg'],
  ['record', '.amr'],
  ['video', '.mp4'],
  ['file', ''],
])

/**
 * The file that `base64://`, a link or a name means. The simulator is a host of its own: it has none of the caller's
 * paths, and it takes a link on trust, without fetching it.
 */
export function findSource(media: Media, source: string, extension = ''): MediaFile | undefined {
  if (source.startsWith('base64://')) return media.addBytes(Buffer.from(source.slice(9), 'base64'), extension)
  if (/^https?:\/\//.test(source)) return media.add({ name: contentName(source, extension), size: 0, url: source })
  return media.get(source)
}

/** The segment as the world keeps it: `file` is the name of its content. */
export function holding(
  media: Media,
  { type, data: { file, url, ...rest } }: RawSegment,
  { name }: MediaFile,
): RawSegment {
  if (type === 'file') media.fileIds.set(String(rest.file_id ?? name), name)
  return { type, data: { name, ...rest, file: name } }
}

/** Moves a segment's content into the world's media. Its `file` may be just a name, with or without a `url`. */
export function storeReceived(media: Media, segment: RawSegment): RawSegment {
  const extension = EXTENSIONS.get(segment.type)
  if (extension === undefined) return segment
  const { file, url, file_size: size = 0, ...rest } = segment.data
  const source = String(file ?? url)
  const content = /^(base64|https?):/.test(source) && findSource(media, source, extension)
  if (content) return holding(media, segment, content)
  const name = String(file ?? rest.name)
  if (url || !media.get(name)) media.add({ name, size: Number(size), url: url ? String(url) : undefined })
  return { type: segment.type, data: { name, ...rest, file: name } }
}
