import type { RawSegment } from '../segments.ts'
import { contentName, type MediaFile } from './media.ts'
import type { Qq } from './qq.ts'
import { hostPath } from './segment-shapes.ts'

const EXTENSIONS = new Map([
  ['image', '.jpg'],
  ['record', '.amr'],
  ['video', '.mp4'],
  ['file', ''],
])

/**
 * The file that a `file` parameter means. The simulator is a host of its own: it has none of the caller's paths,
 * and it takes a URL on trust, without fetching it.
 */
export function openSource(qq: Qq, source: string, extension = ''): MediaFile {
  const { media } = qq.world
  const prefix = (qq.is('napcat', 'llonebot') ? /^(base64:\/\/|data:[^,]*;base64,)/ : /^base64:\/\//).exec(source)
  if (prefix) return media.addBytes(Buffer.from(source.slice(prefix[0].length), 'base64'), extension)
  if (/^https?:\/\//.test(source)) return media.add({ name: contentName(source, extension), size: 0, url: source })
  const name = source.replace(/^file:\/\//, '').replace(hostPath(''), '')
  return media.get(name) ?? qq.refuse(`ENOENT: no such file or directory, open '${source.slice(0, 200)}'`)
}

/** A segment that the bot sends, with its content moved into the world's media. */
export function storeSent(qq: Qq, segment: RawSegment): RawSegment {
  const extension = EXTENSIONS.get(segment.type)
  if (extension === undefined) return segment
  const { file, url, ...rest } = segment.data
  const source = String((qq.is('napcat', 'llonebot') ? url || file : file || url) ?? '')
  const { name } = openSource(qq, source, extension)
  if (segment.type === 'file') qq.world.media.fileIds.set(String(rest.file_id ?? name), name)
  return { type: segment.type, data: { name, ...rest, file: name } }
}

/** The same for a segment from someone else, whose `file` may be just a name, with or without a `url`. */
export function storeReceived(qq: Qq, segment: RawSegment): RawSegment {
  const { file, url, file_size: size = 0, ...rest } = segment.data
  if (!EXTENSIONS.has(segment.type)) return segment
  if (/^(base64|https?):/.test(String(file ?? url))) return storeSent(qq, segment)
  const name = String(file ?? rest.name)
  if (url || !qq.world.media.get(name))
    qq.world.media.add({ name, size: Number(size), url: url ? String(url) : undefined })
  return { type: segment.type, data: { name, ...rest, file: name } }
}
