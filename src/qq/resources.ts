import { readCard } from './cards.ts'
import type { Message } from './events.ts'
import type { RawSegment } from './segments.ts'
import { type Segment, toSegments } from './segments.ts'
import { asDate, asFields, asNumber, asRows, asText, type Fields } from './values.ts'

/** QQ itself nests merged forwards no deeper. */
export const MAX_FORWARD_DEPTH = 3

/** A `file` segment's `file` is only its name, which the sender chooses. */
const ID_FIELDS = new Map([
  ['image', ['file', 'file_id']],
  ['record', ['file', 'file_id']],
  ['video', ['file', 'file_id']],
  ['file', ['file_id', 'id']],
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

/** An item as a `node`, or a `forward`'s `content`, holds it. Stored rows keep each implementation's spelling. */
export function toForwardItem(item: Fields): Message {
  const fields = item.type === 'node' ? asFields(item.data) : item
  const sender = asFields(fields.sender)
  return {
    id: asNumber(fields.message_id),
    sequence: 0,
    chat: undefined,
    time: asDate(fields.time) ?? new Date(),
    sender: {
      userId: asNumber(fields.user_id ?? sender.user_id),
      nickname: asText(sender.nickname ?? fields.nickname),
      card: asText(sender.card),
      role: 'member',
    },
    segments: segmentsOf(fields),
  }
}

function segmentsOf({ message, content }: Fields): Segment[] {
  // go-cqhttp puts an inner forward's items where the segments would be.
  const holdsItems = Array.isArray(content) && asFields(content[0]).sender !== undefined
  return toSegments(message ?? (holdsItems ? { type: 'forward', data: { content } } : content))
}
