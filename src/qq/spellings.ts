import type { Message } from './events.ts'
import { type Segment, toSegments } from './segments.ts'
import { asDate, asFields, asNumber, asText, type Fields } from './values.ts'

// OneBot's implementations spell some fields in their own ways, and stored rows keep what they gave. Segments are
// respelled as they arrive and as they are read back, so that no other reader has to know.

/** By kind of segment: our field, and what stands in for it. */
const OTHER_SPELLINGS = new Map<string, (data: Fields) => Fields>([
  ['file', (data) => ({ name: data.file_name, file_id: data.id, file_size: data.size })],
  ['image', (data) => ({ name: data.filename, sub_type: data.subType })],
  ['face', (data) => ({ name: asText(asFields(data.raw).faceText).replace('/', '') || undefined })],
])

export function respell(segment: Segment): Segment {
  const data: Fields = segment.data
  const others = Object.entries(OTHER_SPELLINGS.get(segment.type)?.(data) ?? {})
  const missing = others.filter(([key, value]) => value !== undefined && data[key] === undefined)
  return missing.length > 0 ? ({ ...segment, data: { ...data, ...Object.fromEntries(missing) } } as Segment) : segment
}

/** An item as a `node`, or a `forward`'s `content`, holds it. */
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
    segments: segmentsOf(fields).map(respell),
  }
}

function segmentsOf({ message, content }: Fields): Segment[] {
  // go-cqhttp puts an inner forward's items where the segments would be.
  const holdsItems = Array.isArray(content) && asFields(content[0]).sender !== undefined
  return toSegments(message ?? (holdsItems ? { type: 'forward', data: { content } } : content))
}
