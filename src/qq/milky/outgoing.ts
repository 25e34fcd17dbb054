import type { OutgoingSegment } from '@saltify/milky-types'
import { Failure } from '../../core/failure.ts'
import { describeSegments } from '../describe.ts'
import type { Cover } from '../operations/messages.ts'
import { INLINE } from '../payload.ts'
import { Refusal } from '../refusal.ts'
import type { Segment } from '../segments.ts'
import { asNumber, asText } from '../values.ts'
import type { Place } from './apis.ts'
import type { Dialect } from './dialects.ts'

const [SMALLEST_QQ, LARGEST_QQ] = [10001, 2 ** 32 - 1]

/** Where a message is going, and what it takes to write one for there. */
export interface Destination extends Omit<Place, 'message_seq'> {
  selfId: number
  dialect: Dialect
  placeOf(messageId: number): Place | undefined
  /** A fresh link to a received picture, clip or video. */
  linkTo(resourceId: string): Promise<string>
}

const text = (words: string): OutgoingSegment => ({ type: 'text', data: { text: words } })
const isQqNumber = (number: number) => number >= SMALLEST_QQ && number <= LARGEST_QQ

export async function toOutgoing(segments: readonly Segment[], to: Destination): Promise<OutgoingSegment[]> {
  const nodes = segments.filter(({ type }) => type === 'node')
  if (nodes.length > 0) return [await toForward(nodes, {}, to)]
  const outgoing = (await Promise.all(segments.map((segment) => convert(segment, to)))).flatMap((each) => each ?? [])
  if (outgoing.every(({ type }) => type === 'reply')) throw new Failure('param', '消息是空的')
  return outgoing
}

export async function toForward(nodes: readonly Segment[], cover: Cover, to: Destination): Promise<OutgoingSegment> {
  const { label, postsForwardItems } = to.dialect
  if (postsForwardItems) {
    const details = { class: 'unsupported', hint: '改发普通消息' } as const
    throw new Refusal('unsupported', `${label} 发合并转发时会把每一条先发到会话里`, details)
  }
  // Inside a forward, a number would quote whatever has it in the reader's chat.
  const inside = { ...to, placeOf: () => undefined }
  const messages = []
  for (const node of nodes) {
    if (node.type !== 'node' || !node.data.content) throw new Failure('unsupported', 'Milky 的合并转发不能只给消息 ID')
    const { user_id, nickname, time, content } = node.data
    const author = isQqNumber(asNumber(user_id)) ? asNumber(user_id) : to.selfId
    const segments = await toOutgoing(content, inside)
    messages.push({
      user_id: author,
      sender_name: nickname || String(author),
      time: time && Math.floor(time),
      segments,
    })
  }
  return { type: 'forward', data: { messages, title: cover.source, summary: cover.summary, prompt: cover.prompt } }
}

async function convert(segment: Segment, to: Destination): Promise<OutgoingSegment | undefined> {
  const inWords = () => text(describeSegments([segment]))
  // A path or a link would be opened on the implementation's host, with its rights.
  const uriOf = async (file = '') => (file.startsWith(INLINE) ? file : to.linkTo(file))
  switch (segment.type) {
    case 'text':
      return segment.data.text === '' ? undefined : text(asText(segment.data.text))
    case 'at': {
      const user_id = asNumber(segment.data.qq)
      if (to.message_scene !== 'group') return inWords()
      if (segment.data.qq === 'all') return { type: 'mention_all', data: {} }
      return isQqNumber(user_id) ? { type: 'mention', data: { user_id } } : inWords()
    }
    case 'face':
      if (to.dialect.cannotSendFaces) return inWords()
      return { type: 'face', data: { face_id: asText(segment.data.id), is_large: false } }
    case 'reply': {
      // A quote has only a number, so one from another chat would quote this chat's twin of it.
      const quoted = to.placeOf(asNumber(segment.data.id))
      const isHere = quoted?.message_scene === to.message_scene && quoted.peer_id === to.peer_id
      return isHere ? { type: 'reply', data: { message_seq: quoted.message_seq } } : undefined
    }
    case 'image': {
      const { file, type, sub_type, summary } = segment.data
      if (type === 'flash') throw cannotSend('闪照')
      const kind = asNumber(sub_type) > 0 ? 'sticker' : 'normal'
      return { type: 'image', data: { uri: await uriOf(file), sub_type: kind, summary } }
    }
    case 'record':
      return { type: 'record', data: { uri: await uriOf(segment.data.file) } }
    case 'video': {
      const { file, thumb } = segment.data
      return { type: 'video', data: { uri: await uriOf(file), thumb_uri: thumb ? await uriOf(thumb) : undefined } }
    }
    case 'json': {
      const { data } = segment.data
      return { type: 'light_app', data: { json_payload: typeof data === 'string' ? data : JSON.stringify(data) } }
    }
    default:
      throw cannotSend(`“${segment.type}”消息段`)
  }
}

const cannotSend = (what: string) => new Failure('unsupported', `Milky 不能发送${what}`)
