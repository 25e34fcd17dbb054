import { isRecord } from '../../../core/json-schema.ts'
import type { RawSegment } from '../../../qq/segments.ts'

// Yunzai's messages: a string, a flat segment such as `{ type: 'at', qq }`, or an array of both.

export const segment = {
  text: (text: unknown) => ({ type: 'text', text }),
  at: (qq: unknown) => ({ type: 'at', qq }),
  face: (id: unknown) => ({ type: 'face', id }),
  reply: (id: unknown) => ({ type: 'reply', id }),
  image: (file: unknown) => ({ type: 'image', file }),
  record: (file: unknown) => ({ type: 'record', file }),
  video: (file: unknown) => ({ type: 'video', file }),
  json: (data: unknown) => ({ type: 'json', data }),
  xml: (data: unknown) => ({ type: 'xml', data }),
}

export const fileText = (file: unknown): unknown =>
  file instanceof Uint8Array ? `base64://${Buffer.from(file).toString('base64')}` : file

export const flatten = ({ type, data }: RawSegment) => ({ ...data, type })

export function toWire(message: unknown): RawSegment[] {
  return [message].flat(2).flatMap((part) => {
    if (part === undefined || part === null || part === '') return []
    if (!isRecord(part)) return { type: 'text', data: { text: String(part) } }
    const { type, ...flat } = part
    // A card's `data` is its content; any other segment with a `data` is already in OneBot's form.
    const isWrapped = isRecord(flat.data) && (type !== 'json' || 'data' in flat.data)
    const data = isWrapped ? (flat.data as Record<string, unknown>) : flat
    return { type: String(type), data: data.file ? { ...data, file: fileText(data.file) } : data }
  })
}

/** A merged forward, as a message that can be sent. */
export function makeForwardMsg(nodes: unknown): RawSegment[] {
  return [nodes].flat().map((node) => {
    const fields = isRecord(node) && node.type === 'node' && isRecord(node.data) ? node.data : node
    const hasAuthor = isRecord(fields) && (fields.message ?? fields.content) !== undefined
    const {
      uin,
      user_id = uin,
      name,
      nickname = name,
      time,
      message,
      content,
    } = hasAuthor ? fields : ({ message: node } as Record<string, unknown>)
    return { type: 'node', data: { user_id, nickname, time, content: toWire(message ?? content) } }
  })
}
