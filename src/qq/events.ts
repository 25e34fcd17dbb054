import { type Chat, type GroupRole, groupChat, privateChat } from './chat.ts'
import { type Segment, toSegments } from './segments.ts'
import { asDate, asFields, asNumber, asRole, asText, type Fields } from './values.ts'

export interface Sender {
  userId: number
  nickname: string
  card: string
  /** As OneBot reported it. Always `member` outside a group. */
  role: GroupRole
}

export interface Message {
  id: number
  /** QQ's own sequence number, which some implementations page history by. */
  sequence: number
  /** Unknown for a private message of our own that does not name its receiver. */
  chat: Chat | undefined
  time: Date
  sender: Sender
  segments: Segment[]
}

export interface MessageEvent extends Message {
  type: 'message'
  selfId: number
  chat: Chat
  /** A private message from someone who is not a friend. */
  isTemporary: boolean
}

export interface NoticeEvent {
  type: 'notice'
  selfId: number
  /** `notice_type`, or the `sub_type` of a `notify`. */
  name: string
  subType: string
  chat: Chat
  userId: number
  operatorId: number
  /** The event as it came, for the fields that only this kind of notice has. */
  fields: Fields
}

export interface RequestEvent {
  type: 'request'
  selfId: number
  kind: 'friend' | 'join' | 'invite'
  groupId: number | undefined
  userId: number
  comment: string
  flag: string
  time: Date
}

export type QQEvent = MessageEvent | NoticeEvent | RequestEvent

/** A message from an event, `get_msg`, history or a forward, in any dialect. */
export function toMessage(raw: Fields, selfId: number): Message {
  // Lagrange wraps the items of a forward as `node` segments.
  const fields = raw.type === 'node' ? asFields(raw.data) : raw
  const sender = asFields(fields.sender)
  const userId = asNumber(fields.user_id ?? sender.user_id)
  // NapCat also gives a temporary private chat a group_id.
  const inGroup = fields.message_type === 'group' || (!fields.message_type && asNumber(fields.group_id) > 0)
  const chatId = asNumber(inGroup ? fields.group_id : userId === selfId ? fields.target_id : userId)
  return {
    id: asNumber(fields.message_id),
    sequence: asNumber(fields.real_seq ?? fields.message_seq),
    chat: chatId > 0 ? (inGroup ? groupChat : privateChat)(chatId) : undefined,
    time: asDate(fields.time) ?? new Date(),
    sender: {
      userId,
      nickname: asText(sender.nickname ?? fields.nickname),
      card: asText(sender.card),
      role: inGroup ? asRole(sender.role) : 'member',
    },
    segments: segmentsOf(fields),
  }
}

function segmentsOf({ message, content }: Fields): Segment[] {
  // go-cqhttp puts an inner forward's items where the segments would be.
  const holdsItems = Array.isArray(content) && asFields(content[0]).sender !== undefined
  return toSegments(message ?? (holdsItems ? { type: 'forward', data: { content } } : content))
}

/** Undefined for meta events, and for anything too broken to act on. */
export function toEvent(fields: Fields): QQEvent | undefined {
  const selfId = asNumber(fields.self_id)
  const userId = asNumber(fields.user_id)
  const groupId = asNumber(fields.group_id) || undefined
  const subType = asText(fields.sub_type)
  switch (fields.post_type) {
    case 'message':
    case 'message_sent': {
      const { chat, ...message } = toMessage(fields, selfId)
      // A grey tip, or anything that the implementation cannot decode, comes as a message with nothing in it.
      if (!chat || message.sender.userId <= 0 || message.segments.length === 0) return undefined
      return {
        type: 'message',
        selfId,
        chat,
        ...message,
        isTemporary: chat.type === 'private' && subType !== 'friend' && subType !== '',
      }
    }
    case 'notice': {
      const name = fields.notice_type === 'notify' ? subType : asText(fields.notice_type)
      const chat = groupId ? groupChat(groupId) : privateChat(userId)
      return { type: 'notice', selfId, name, subType, chat, userId, operatorId: asNumber(fields.operator_id), fields }
    }
    case 'request': {
      const kind = fields.request_type === 'friend' ? 'friend' : subType === 'invite' ? 'invite' : 'join'
      const time = asDate(fields.time) ?? new Date()
      return {
        type: 'request',
        selfId,
        kind,
        groupId,
        userId,
        comment: asText(fields.comment),
        flag: asText(fields.flag),
        time,
      }
    }
    default:
      return undefined
  }
}
