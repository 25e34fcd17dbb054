import { DAY, SECOND } from '../../core/time.ts'
import { groupChat, privateChat } from '../chat.ts'
import type { Message, NoticeDetails, QQEvent } from '../events.ts'
import { toForwardItem } from '../spellings.ts'
import { asDate, asFields, asNumber, asRole, asRows, asText, type Fields } from '../values.ts'
import { GUEST, typeIn } from './flags.ts'

const LONGEST_MUTE = 30 * DAY

/** A message from an event, `get_msg`, history or a forward, in any dialect. */
export function toMessage(raw: Fields, selfId: number): Message {
  // Lagrange wraps the items of a forward as `node` segments.
  const fields = raw.type === 'node' ? asFields(raw.data) : raw
  const { id, time, sender, segments } = toForwardItem(fields)
  // NapCat also gives a temporary private chat a group_id.
  const inGroup = fields.message_type === 'group' || (!fields.message_type && asNumber(fields.group_id) > 0)
  const chatId = asNumber(inGroup ? fields.group_id : sender.userId === selfId ? fields.target_id : sender.userId)
  if (inGroup) sender.role = asRole(asFields(fields.sender).role)
  return {
    id,
    sequence: asNumber(fields.real_seq ?? fields.message_seq),
    chat: chatId > 0 ? (inGroup ? groupChat : privateChat)(chatId) : undefined,
    time,
    sender,
    segments,
  }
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
      const isTemporary = chat.type === 'private' && subType !== 'friend' && subType !== ''
      return { type: 'message', selfId, chat, ...message, isTemporary }
    }
    case 'notice': {
      const chat = groupId ? groupChat(groupId) : privateChat(userId)
      const [operatorId, time] = [asNumber(fields.operator_id), asDate(fields.time)]
      return { type: 'notice', selfId, chat, userId, operatorId, time, ...detailsOf(fields) }
    }
    case 'request': {
      const kind = fields.request_type === 'friend' ? 'friend' : subType === 'invite' ? 'invite' : 'join'
      const time = asDate(fields.time) ?? new Date()
      const [comment, flag] = [asText(fields.comment), asText(fields.flag)]
      // The event does not name a member's guest. The list does, under the same flag.
      if (kind === 'invite' && typeIn(flag) === GUEST) return undefined
      return { type: 'request', selfId, kind, groupId, userId, comment, flag, time }
    }
    default:
      return undefined
  }
}

function detailsOf(fields: Fields): NoticeDetails & { userId?: number } {
  const subType = asText(fields.sub_type)
  const name = fields.notice_type === 'notify' ? subType : asText(fields.notice_type)
  const messageId = asNumber(fields.message_id)
  if (name.startsWith('group_name')) return { kind: 'group name', name: asText(fields.name_new ?? fields.name) }
  switch (name) {
    case 'group_recall':
    case 'friend_recall':
      return { kind: 'recall', messageId }
    case 'group_increase':
      return { kind: 'join' }
    case 'group_decrease':
      return { kind: 'leave', isKicked: subType.startsWith('kick') }
    case 'friend_add':
      return { kind: 'new friend' }
    case 'group_admin':
      return { kind: 'admin', isAdmin: subType === 'set' }
    case 'group_ban': {
      const seconds = asNumber(fields.duration)
      // SnowLuma also gives 0 for a member whose number it cannot find. Only a member's mute has a length.
      const isEveryone = asNumber(fields.user_id) === 0 && (seconds <= 0 || seconds * SECOND > LONGEST_MUTE)
      if (isEveryone) return { kind: 'whole mute', isMuted: subType === 'ban' }
      return { kind: 'mute', seconds: subType === 'lift_ban' ? 0 : seconds }
    }
    case 'group_card':
      return { kind: 'card', card: asText(fields.card_new) }
    case 'title':
      return { kind: 'title', title: asText(fields.title) }
    case 'essence':
      return { kind: 'essence', messageId, isAdded: subType === 'add' }
    case 'group_msg_emoji_like':
    case 'reaction':
      return {
        kind: 'reaction',
        userId: asNumber(fields.operator_id) || asNumber(fields.user_id),
        messageId,
        emojiId: asText(fields.code ?? asRows(fields.likes)[0]?.emoji_id),
        isAdded: subType !== 'remove' && fields.is_add !== false,
      }
    case 'poke':
      return { kind: 'poke', targetId: asNumber(fields.target_id) }
    case 'group_upload': {
      const file = asFields(fields.file)
      return { kind: 'upload', fileId: asText(file.id), name: asText(file.name), size: asNumber(file.size) }
    }
    default:
      return { kind: 'other' }
  }
}
