import { Failure } from '../../core/failure.ts'
import type { RawSegment } from '../segments.ts'
import type { Fields } from '../values.ts'
import type { Quirks } from './dialects/quirks.ts'

/** Lagrange declares these as strings and throws on numbers. */
const TEXT_FIELDS = ['qq', 'id', 'user_id', 'uin']

/** Segments that some implementation needs more for. Any other message goes without asking which one it is. */
const VARYING = ['dice', 'rps', 'music']

export const dependsOnDialect = (segments: readonly RawSegment[]) =>
  segments.some(({ type, data }) => VARYING.includes(type) || 'thumb' in data)

/** A message in the strictest form that every implementation takes. */
export function toOutgoing(segments: readonly RawSegment[], quirks?: Quirks): RawSegment[] {
  const outgoing = segments
    .filter(({ type, data }) => type !== 'text' || data.text !== '')
    .map((segment) => strictest(segment, quirks))
  if (outgoing.length === 0) throw new Failure('param', '消息是空的')
  return outgoing
}

function strictest({ type, data }: RawSegment, quirks?: Quirks): RawSegment {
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
