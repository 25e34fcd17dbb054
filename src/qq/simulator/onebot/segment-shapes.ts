import { formatCq, type RawSegment } from '../../segments.ts'
import type { Message } from '../messages.ts'
import type { Qq } from './qq.ts'

type Data = RawSegment['data']

/** Returns the segment as the dialect reports it, or nothing if it drops it. */
type Shape = (data: Data, qq: Qq, message: Message) => RawSegment | undefined

/** Where NapCat and others say that they keep a file, on their own host. */
export const hostPath = (name: string): string => `/qq-data/${name}`

function mediaOf(data: Data, qq: Qq) {
  const file = String(data.file)
  return { file, url: qq.world.media.link(file), size: qq.world.media.get(file)?.size ?? 0 }
}

function playable(type: string): Shape {
  return (data, qq) => {
    const { file, url, size } = mediaOf(data, qq)
    const local = qq.is('napcat', 'llonebot') && { path: hostPath(file), file_size: String(size) }
    return { type, data: { file, url, ...local } }
  }
}

const SHAPES: Record<string, Shape> = {
  at: (data) => ({ type: 'at', data: { qq: String(data.qq) } }),

  reply(data, qq, message) {
    const quoted = qq.world.messages.get(Number(data.id))
    if (!quoted && qq.is('napcat')) return undefined
    // In the bot's own messages SnowLuma reports the quoted sequence number where the id belongs.
    const id = quoted && qq.is('snowluma') && message.userId === qq.selfId ? quoted.seq : data.id
    return { type: 'reply', data: { id: String(id) } }
  },

  face(data, qq, message) {
    const id = String(data.id)
    if (!qq.is('napcat')) return { type: 'face', data: { id } }
    const face = { faceIndex: Number(id), faceType: 1 }
    if (message.userId === qq.selfId)
      return { type: 'face', data: { id, raw: { ...face, faceText: '', sourceType: 1 } } }
    const unset = { resultId: null, chainCount: null }
    return { type: 'face', data: { id, raw: { ...face, faceText: null, ...unset }, ...unset } }
  },

  image(data, qq) {
    const { file, url, size } = mediaOf(data, qq)
    const kind = Number(data.sub_type ?? data.subType ?? 0)
    const shown = qq.pick<Data>({
      default: { file, url, subType: kind },
      snowluma: { url, file, sub_type: kind, summary: data.summary || '[图片]' },
      napcat: { summary: data.summary ?? '', file, sub_type: kind, url, file_size: String(size) },
      lagrange: { file: url, filename: file, url, subType: kind },
    })
    return { type: 'image', data: shown }
  },

  mface(data, qq) {
    const { emoji_id, emoji_package_id, key, summary } = data
    const file = `${String(emoji_id).slice(0, 2)}-${emoji_id}.gif`
    const sticker = { summary, url: data.url ?? qq.world.media.link(file), key, emoji_id, emoji_package_id }
    if (!qq.is('snowluma', 'napcat')) return { type: 'mface', data: sticker }
    return { type: 'image', data: { file, ...sticker, ...(qq.is('snowluma') && { sub_type: 0 }) } }
  },

  record: playable('record'),
  video: playable('video'),

  file(data, qq) {
    const { url, size } = mediaOf(data, qq)
    const { name, file_id: id = data.file } = data
    const shown = qq.pick<Data>({
      default: { file: name, file_id: id, file_size: String(size), url },
      snowluma: { file: name, file_id: id, file_size: size, name, size, id, url, file_hash: '' },
      llonebot: { file: name, file_id: id, file_size: String(size), url: '' },
      lagrange: { file_name: name, file_id: id, file_hash: '', url },
    })
    return { type: 'file', data: shown }
  },

  forward({ id }, qq, message) {
    if (!qq.is('napcat') || message.userId !== qq.selfId || message.seq === 0) return { type: 'forward', data: { id } }
    // NapCat reads the bot's own forwards back as the card that it built.
    const card = { app: 'com.tencent.multimsg', prompt: '[聊天记录]', meta: { detail: { resid: id } }, view: 'contact' }
    return { type: 'json', data: { data: JSON.stringify(card) } }
  },
}

export function reportedSegments(qq: Qq, message: Message): RawSegment[] {
  return message.segments.flatMap((segment) =>
    Object.hasOwn(SHAPES, segment.type) ? (SHAPES[segment.type]?.(segment.data, qq, message) ?? []) : segment,
  )
}

export function rawMessage(qq: Qq, segments: RawSegment[]): string {
  if (!qq.is('snowluma')) return formatCq(segments)
  const spell = (segment: RawSegment) => formatCq([segment])
  return segments.map((each) => (each.type === 'text' ? spell(each).replaceAll(',', '&#44;') : spell(each))).join('')
}
