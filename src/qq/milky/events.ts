import { groupChat, privateChat } from '../chat.ts'
import type { NoticeDetails, QQEvent } from '../events.ts'
import { asDate, asFields, asNumber, asText, type Fields } from '../values.ts'
import { toRequest } from './flags.ts'
import { chatOf, type Ids } from './ids.ts'
import { placeIn, stampOf, toMessage } from './incoming.ts'

/** Undefined for an event that we do not know or have no use for, and for one too broken to act on. */
export function toEvent(envelope: Fields, ids: Ids): QQEvent | undefined {
  const { selfId } = ids
  const type = asText(envelope.event_type)
  const data = asFields(envelope.data)
  const place = placeIn(data)
  const operatorId = asNumber(data.operator_id)

  if (type === 'message_receive') {
    const stamp = stampOf(data)
    if (!place || stamp.senderId <= 0) return undefined
    const message = toMessage(data, place, ids, ids.idOfNew(place, stamp))
    if (message.segments.length === 0) return undefined
    return { type: 'message', selfId, ...message, chat: chatOf(place), isTemporary: place.message_scene === 'temp' }
  }
  if (type === 'message_recall') {
    const about = { userId: asNumber(data.sender_id), operatorId }
    return (
      place && { type: 'notice', selfId, chat: chatOf(place), ...about, kind: 'recall', messageId: ids.idOf(place) }
    )
  }
  const request = toRequest(type.replace(/^group_/, ''), data)
  if (request) return { type: 'request', selfId, ...request, time: asDate(envelope.time) ?? new Date() }

  const [groupId, userId] = [asNumber(data.group_id), asNumber(data.user_id)]
  const details = (groupId || userId) && detailsOf(type, data, ids)
  if (!details) return undefined
  const chat = groupId ? groupChat(groupId) : privateChat(userId)
  return { type: 'notice', selfId, chat, userId, operatorId, time: asDate(envelope.time), ...details }
}

type Details = NoticeDetails & { userId?: number; operatorId?: number }

function detailsOf(type: string, data: Fields, ids: Ids): Details | undefined {
  const { selfId } = ids
  const messageId = () =>
    ids.idOf({ message_scene: 'group', peer_id: asNumber(data.group_id), message_seq: asNumber(data.message_seq) })
  const selfOrFriend = (isSelf: unknown) => (isSelf === true ? selfId : asNumber(data.user_id))
  switch (type) {
    case 'group_member_increase':
      return { kind: 'join', operatorId: asNumber(data.operator_id) || asNumber(data.invitor_id) }
    case 'group_member_decrease':
      return { kind: 'leave', isKicked: ![0, data.user_id].includes(asNumber(data.operator_id)) }
    case 'group_disband':
      return { kind: 'leave', userId: selfId, isKicked: false }
    case 'group_admin_change':
      return { kind: 'admin', isAdmin: data.is_set === true }
    case 'group_mute':
      return { kind: 'mute', seconds: asNumber(data.duration) }
    case 'group_whole_mute':
      return { kind: 'whole mute', isMuted: data.is_mute === true }
    case 'group_name_change':
      return { kind: 'group name', name: asText(data.new_group_name) }
    case 'group_essence_message_change':
      return { kind: 'essence', messageId: messageId(), isAdded: data.is_set === true }
    case 'group_message_reaction':
      return { kind: 'reaction', messageId: messageId(), emojiId: asText(data.face_id), isAdded: data.is_add === true }
    case 'group_nudge':
      return { kind: 'poke', userId: asNumber(data.sender_id), targetId: asNumber(data.receiver_id) }
    case 'friend_nudge':
      return { kind: 'poke', userId: selfOrFriend(data.is_self_send), targetId: selfOrFriend(data.is_self_receive) }
    case 'group_file_upload':
    case 'friend_file_upload': {
      const file = { fileId: asText(data.file_id), name: asText(data.file_name), size: asNumber(data.file_size) }
      return { kind: 'upload', userId: selfOrFriend(data.is_self), ...file }
    }
    default:
      return undefined
  }
}
