import type { RawSegment } from '../../segments.ts'
import { EXTENSIONS, findSource, holding } from '../attachments.ts'
import type { MediaFile } from '../media.ts'
import type { Qq } from './qq.ts'
import { hostPath } from './segment-shapes.ts'

/** The file that a `file` parameter means. */
export function openSource(qq: Qq, source: string, extension = ''): MediaFile {
  const plain = (qq.is('napcat', 'llonebot') ? source.replace(/^data:[^,]*;base64,/, 'base64://') : source)
    .replace(/^file:\/\//, '')
    .replace(new RegExp(`^${hostPath('')}`), '')
  return (
    findSource(qq.world.media, plain, extension) ??
    qq.refuse(`ENOENT: no such file or directory, open '${source.slice(0, 200)}'`)
  )
}

/** A segment that the bot sends, with its content moved into the world's media. */
export function storeSent(qq: Qq, segment: RawSegment): RawSegment {
  const extension = EXTENSIONS.get(segment.type)
  if (extension === undefined) return segment
  const { file, url } = segment.data
  const source = String((qq.is('napcat', 'llonebot') ? url || file : file || url) ?? '')
  return holding(qq.world.media, segment, openSource(qq, source, extension))
}
