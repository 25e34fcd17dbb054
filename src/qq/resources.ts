import { readCard } from './cards.ts'
import type { Message } from './events.ts'
import type { RawSegment } from './segments.ts'
import { toForwardItem } from './spellings.ts'
import { asRows, asText } from './values.ts'

/** QQ itself nests merged forwards no deeper. */
export const MAX_FORWARD_DEPTH = 3

/** A `file` segment's `file` is only its name, which the sender chooses. */
const ID_FIELDS = new Map([
  ['image', ['file', 'file_id']],
  ['record', ['file', 'file_id']],
  ['video', ['file', 'file_id']],
  ['file', ['file_id']],
  ['forward', ['id']],
])

/** The ids that the implementation gave to a message's attachments. Nothing that a sender types is among them. */
export function resourceIdsOf(segments: readonly RawSegment[]): string[] {
  return segments
    .flatMap(({ type, data }) => ID_FIELDS.get(type)?.map((key) => asText(data[key])) ?? [])
    .filter(Boolean)
}

/** A merged forward within a message. `items` is empty unless the implementation gave the content inline. */
export interface Forward {
  id: string
  items: Message[]
}

export function forwardIn(segment: RawSegment): Forward | undefined {
  const { type, data } = segment
  if (type === 'forward') return { id: asText(data.id), items: asRows(data.content).map(toForwardItem) }
  if (type === 'node') return { id: '', items: [toForwardItem(data)] }
  const id = type === 'json' || type === 'xml' ? readCard(segment).forwardId : ''
  return id ? { id, items: [] } : undefined
}
