import { isRecord } from '../core/json-schema.ts'

export interface Segment {
  type: string
  data: Record<string, unknown>
}

export const textSegment = (text: string): Segment => ({ type: 'text', data: { text } })
export const atSegment = (userId: number | 'all'): Segment => ({ type: 'at', data: { qq: String(userId) } })
export const replySegment = (messageId: number): Segment => ({ type: 'reply', data: { id: String(messageId) } })

const CQ_CODE = /\[CQ:([\w.-]+)((?:,[^,[\]]*)*)\]/g
const ESCAPES: Record<string, string> = { '&': '&amp;', '[': '&#91;', ']': '&#93;', ',': '&#44;' }
const UNESCAPES = Object.fromEntries(Object.entries(ESCAPES).map(([plain, escaped]) => [escaped, plain]))

const escapeCq = (text: string, special: RegExp) =>
  text.replace(special, (character) => ESCAPES[character] ?? character)
const unescapeCq = (text: string) => text.replace(/&(?:amp|#91|#93|#44);/g, (escaped) => UNESCAPES[escaped] ?? escaped)

export function parseCq(message: string): Segment[] {
  const segments: Segment[] = []
  let position = 0
  const takeTextUpTo = (end: number) => {
    if (end > position) segments.push(textSegment(unescapeCq(message.slice(position, end))))
  }
  for (const { 0: code, 1: type = '', 2: fields = '', index } of message.matchAll(CQ_CODE)) {
    takeTextUpTo(index)
    const entries = [...fields.matchAll(/,([^,=]+)=([^,]*)/g)].map(([, key, value = '']) => [key, unescapeCq(value)])
    segments.push({ type, data: Object.fromEntries(entries) })
    position = index + code.length
  }
  takeTextUpTo(message.length)
  return segments
}

export function formatCq(segments: readonly Segment[]): string {
  const spell = (value: unknown) => (typeof value === 'object' ? JSON.stringify(value) : String(value))
  return segments
    .map(({ type, data }) => {
      if (type === 'text') return escapeCq(String(data.text ?? ''), /[&[\]]/g)
      const given = Object.entries(data).filter(([, value]) => value !== undefined && value !== null)
      return `[CQ:${type}${given.map(([key, value]) => `,${key}=${escapeCq(spell(value), /[&[\],]/g)}`).join('')}]`
    })
    .join('')
}

/** A message as any implementation reports it: an array, a single segment or a CQ string. */
export function toSegments(message: unknown): Segment[] {
  if (typeof message === 'string') return parseCq(message)
  return [message]
    .flat()
    .flatMap((item) =>
      isRecord(item) && typeof item.type === 'string'
        ? { type: item.type, data: isRecord(item.data) ? item.data : {} }
        : [],
    )
}

/** Only what was typed, without mentions, images and the like. */
export function plainText(segments: readonly Segment[]): string {
  return segments.map(({ type, data }) => (type === 'text' ? String(data.text ?? '') : '')).join('')
}

export interface Author {
  userId: number
  name: string
  /** Unix seconds. */
  time?: number
}

/** One item of a merged forward. */
export const nodeSegment = ({ userId, name, time }: Author, content: readonly Segment[]): Segment => ({
  type: 'node',
  data: { user_id: userId, nickname: name, time, content },
})
