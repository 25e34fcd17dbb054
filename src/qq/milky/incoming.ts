import type { Message } from '../events.ts'
import { atSegment, replySegment, type Segment, textSegment } from '../segments.ts'
import { asDate, asFields, asNumber, asRole, asRows, asText, type Fields } from '../values.ts'
import type { Place, Scene } from './apis.ts'
import { chatOf, type Ids, type Stamp } from './ids.ts'

const SCENES: unknown[] = ['group', 'friend', 'temp']

/** Undefined for a scene that we do not know, or a record too broken to place. */
export function placeIn({ message_scene, peer_id, message_seq }: Fields): Place | undefined {
  if (!SCENES.includes(message_scene) || !isCount(peer_id) || !isCount(message_seq)) return undefined
  return { message_scene: message_scene as Scene, peer_id, message_seq }
}

const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0

export const stampOf = (fields: Fields): Stamp => ({
  senderId: asNumber(fields.sender_id),
  time: asNumber(fields.time),
})

/** A message from an event, `get_message` or history. */
export function toMessage(fields: Fields, place: Place, ids: Ids, id = ids.idOf(place)): Message {
  const userId = asNumber(fields.sender_id)
  const member = asFields(fields.group_member)
  // `friend` describes the peer on some implementations, and the sender on others.
  const friend = asFields(fields.friend)
  const nickname = asText(member.nickname ?? (friend.user_id === userId ? friend.nickname : ''))
  return {
    id,
    sequence: place.message_seq,
    chat: chatOf(place),
    time: asDate(fields.time) ?? new Date(),
    sender: { userId, nickname, card: asText(member.card), role: asRole(member.role) },
    segments: toSegments(fields.segments, (message_seq) => ids.idOf({ ...place, message_seq })),
  }
}

/** Items have no QQ number, and their numbers belong to some other chat, or are invented. */
export function toForwardItem(fields: Fields): Message {
  return {
    id: 0,
    sequence: 0,
    chat: undefined,
    time: asDate(fields.time) ?? new Date(),
    sender: { userId: 0, nickname: asText(fields.sender_name), card: '', role: 'member' },
    segments: toSegments(fields.segments),
  }
}

/** `idOf` gives the id of a number in the same chat. Without it, quotes are left out. */
export function toSegments(segments: unknown, idOf?: (sequence: number) => number): Segment[] {
  return asRows(segments).flatMap(({ type, data }) => toSegment(asText(type), asFields(data), idOf) ?? [])
}

function toSegment(type: string, data: Fields, idOf?: (sequence: number) => number): Segment | undefined {
  const attached = () => ({ file: asText(data.resource_id), url: asText(data.temp_url) })
  switch (type) {
    case 'text':
      return textSegment(asText(data.text))
    case 'mention':
      return { type: 'at', data: { qq: asText(data.user_id), name: asText(data.name) || undefined } }
    case 'mention_all':
      return atSegment('all')
    case 'face':
      return { type, data: { id: asText(data.face_id) } }
    case 'reply':
      // Napuketto gives 0 for a quote that it cannot place.
      return idOf && isCount(data.message_seq) && data.message_seq > 0
        ? replySegment(idOf(data.message_seq))
        : undefined
    case 'image':
      return {
        type,
        data: { ...attached(), summary: asText(data.summary), sub_type: Number(data.sub_type === 'sticker') },
      }
    case 'record':
    case 'video':
      return { type, data: attached() }
    case 'file': {
      const name = asText(data.file_name)
      const content = { file_size: asNumber(data.file_size), file_hash: asText(data.file_hash) || undefined }
      return { type, data: { file: name, name, file_id: asText(data.file_id), ...content } }
    }
    case 'forward':
      return { type, data: { id: asText(data.forward_id) } }
    case 'market_face': {
      const sticker = { emoji_id: asText(data.emoji_id), emoji_package_id: asNumber(data.emoji_package_id) }
      return {
        type: 'mface',
        data: { ...sticker, key: asText(data.key), summary: asText(data.summary), url: asText(data.url) },
      }
    }
    case 'light_app':
      return { type: 'json', data: { data: asText(data.json_payload) } }
    case 'xml':
      return { type, data: { data: asText(data.xml_payload) } }
    case 'markdown':
      return { type, data: { content: asText(data.content) } }
    default:
      return textSegment('[暂不支持的内容]')
  }
}
