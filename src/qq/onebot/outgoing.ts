import { Failure } from '../../core/failure.ts'
import { FACES } from '../faces.ts'
import type { RawSegment } from '../segments.ts'
import type { Fields } from '../values.ts'
import type { Quirks } from './dialects/quirks.ts'

/** Lagrange declares these as strings and throws on numbers. */
const TEXT_FIELDS = ['qq', 'id', 'user_id', 'uin']

/** Segments that some implementation needs more for. Any other message goes without asking which one it is. */
const VARYING = ['dice', 'rps', 'music']

const isUnknownFace = ({ type, data }: RawSegment) => type === 'face' && !FACES.has(Number(data.id))

export const dependsOnDialect = (segments: readonly RawSegment[]) =>
  segments.some(({ type, data }) => VARYING.includes(type) || isUnknownFace({ type, data }) || 'thumb' in data)

/** A message in the strictest form that every implementation takes. */
export function toOutgoing(segments: readonly RawSegment[], quirks?: Quirks): RawSegment[] {
  const outgoing = segments
    .filter(({ type, data }) => type !== 'text' || data.text !== '')
    .map((segment) => strictest(segment, quirks))
  if (outgoing.length === 0) throw new Failure('param', '消息是空的')
  return outgoing
}

function refuseDropped({ type, data }: RawSegment, quirks: Quirks): void {
  if (quirks.dropsUnknownFaces && isUnknownFace({ type, data })) {
    throw new Failure('unsupported', `这个协议端没有 ${data.id} 号表情，消息没有发出`, {
      hint: '从 get_face_list 里另选一个',
    })
  }
  if (quirks.needsMusicImage && type === 'music' && data.type === 'custom' && !data.image) {
    throw new Failure('param', 'image：这个协议端要求自定义音乐卡片带封面图')
  }
}

function strictest({ type, data }: RawSegment, quirks?: Quirks): RawSegment {
  if (quirks) refuseDropped({ type, data }, quirks)
  const { thumb, ...strict }: Fields = { ...data, ...quirks?.segmentExtras({ type, data }) }
  // Implementations spell these in two ways.
  if (thumb) strict[quirks?.videoCoverKey ?? 'thumb'] = thumb
  if (type === 'image' && strict.sub_type !== undefined) strict.subType = strict.sub_type
  if (type === 'node' && strict.content) Object.assign(strict, { uin: strict.user_id, name: strict.nickname })
  for (const field of TEXT_FIELDS) if (typeof strict[field] === 'number') strict[field] = String(strict[field])
  if (type === 'json' && typeof strict.data === 'object') strict.data = JSON.stringify(strict.data)
  if (type === 'node' && Array.isArray(strict.content))
    strict.content = strict.content.map((segment) => strictest(segment, quirks))
  return { type, data: strict }
}
