import { isRecord } from '../core/json-schema.ts'

/** Implementations give a number either way, and stored rows keep what they gave. */
type Numeric = string | number

/** To send, `file` is `base64://` or what `takeContent` gave. Received, it is the back end's id and `url` expires. */
type Attached = { file?: string; file_id?: string; url?: string; file_size?: Numeric }

/** Each kind's `data`. History stores this form, and the seeds' tools take it as arguments. */
export interface SegmentData {
  text: { text: string }
  /** `qq` is a person's number, or `all`. */
  at: { qq: Numeric; name?: string }
  reply: { id: Numeric }
  face: { id: Numeric; name?: string }
  /** A sticker from QQ's shop. */
  mface: Attached & { emoji_id: string; emoji_package_id: Numeric; key?: string; summary?: string }
  /** A `sub_type` above 0 makes it a sticker. One from the shop may come as an image with an `emoji_id`. */
  image: Attached & { summary?: string; sub_type?: Numeric; emoji_id?: string; type?: 'flash' }
  /** `transcript` is QQ's own, where it comes with the clip. */
  record: Attached & { transcript?: string }
  video: Attached & { thumb?: string }
  /** Received only. Its `file` is only a name, which the sender chooses. */
  file: Attached & { name?: string; busid?: Numeric; file_hash?: string }
  /** A merged forward. Some come with their items, which `forwardIn` reads. */
  forward: { id: string; content?: unknown }
  /** One item of a merged forward: a real message by its id, or any content under any name. */
  node: { id?: Numeric; user_id?: Numeric; nickname?: string; time?: number; content?: readonly Segment[] }
  json: { data: string }
  xml: { data: string }
  markdown: { content: string }
  /** Buttons, in QQ's own form. */
  keyboard: { content: { rows: { buttons: object[] }[] } }
  share: { url: string; title: string; content?: string; image?: string }
  /** A song by its platform and id, or with the type `custom` by the rest. */
  music: { type: string; id?: Numeric; url?: string; audio?: string; title?: string; content?: string; image?: string }
  location: { lat: Numeric; lon: Numeric; title?: string; content?: string }
  contact: { type: string; id: Numeric }
  dice: { result?: Numeric }
  rps: { result?: Numeric }
  poke: { qq?: Numeric }
  tts: { text: string }
}

export type SegmentOf<Type extends keyof SegmentData> = {
  [Each in Type]: { type: Each; data: SegmentData[Each] }
}[Type]

/** A received message may also hold kinds and fields that are not listed, so a reader needs a default case. */
export type Segment = SegmentOf<keyof SegmentData>

/** A segment that nothing has checked: as a caller wrote it, or for a reader that trusts no field's type. */
export interface RawSegment {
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
    segments.push({ type, data: Object.fromEntries(entries) } as Segment)
    position = index + code.length
  }
  takeTextUpTo(message.length)
  return segments
}

export function formatCq(segments: readonly RawSegment[]): string {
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
        ? ({ type: item.type, data: isRecord(item.data) ? item.data : {} } as Segment)
        : [],
    )
}

/** Only what was typed, without mentions, images and the like. */
export function plainText(segments: readonly RawSegment[]): string {
  return segments.map(({ type, data }) => (type === 'text' ? String(data.text ?? '') : '')).join('')
}

export interface Author {
  userId: number
  name: string
  /** Unix seconds. */
  time?: number
}

/** One item of a merged forward. */
export const nodeSegment = <Item>({ userId, name, time }: Author, content: readonly Item[]) => ({
  type: 'node' as const,
  data: { user_id: userId, nickname: name, time, content },
})

export const isSticker = ({ type, data }: RawSegment): boolean =>
  type === 'mface' || (type === 'image' && (Boolean(data.emoji_id) || Number(data.sub_type) > 0))

/** The first segment of a kind. */
export const firstOf = <Type extends keyof SegmentData>(type: Type, segments: readonly Segment[]) =>
  segments.find((segment) => segment.type === type) as SegmentOf<Type> | undefined
