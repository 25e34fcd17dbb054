import type { PendingRequest, Reporters, Seat } from '../happenings.ts'
import type { Message } from '../messages.ts'
import { inSeconds, uidOf } from '../world.ts'
import { messageEvent } from './message-shapes.ts'
import type { Qq } from './qq.ts'

const FOREVER = 2 ** 31 - 1
const POKE_TEXT = '戳了戳'

export function flagOf(qq: Qq, { id, type, groupId, userId }: PendingRequest): string {
  if (!qq.is('snowluma')) return String(id)
  return type === 'friend' ? uidOf(userId) : `${type}:${groupId}:${uidOf(userId)}`
}

function groupNotice(qq: Qq, type: string, seat: Seat & { operatorId?: number }, subType?: string, details?: object) {
  const { groupId, userId, operatorId } = seat
  qq.notice(type, { sub_type: subType, group_id: groupId, user_id: userId, operator_id: operatorId, ...details })
}

function announceFiles(qq: Qq, { chat, userId, segments }: Message): void {
  if (chat.type !== 'group' || qq.is('snowluma', 'napuketto')) return
  for (const { data } of segments.filter(({ type }) => type === 'file')) {
    const size = qq.world.media.get(String(data.file))?.size ?? 0
    const file = { id: data.file_id ?? data.file, name: data.name, size, busid: 102 }
    qq.notice('group_upload', { group_id: chat.id, user_id: userId, file })
  }
}

export const EVENTS: Reporters<Qq> = {
  message({ message }, qq) {
    announceFiles(qq, message)
    qq.onEvent.emit(messageEvent(qq, message))
  },

  sent({ message }, qq) {
    if (qq.reportsSelfMessages) qq.onEvent.emit(messageEvent(qq, message))
  },

  mute: ({ seconds, ...seat }, qq) =>
    groupNotice(qq, 'group_ban', seat, seconds > 0 ? 'ban' : 'lift_ban', { duration: seconds }),

  'whole mute'({ muted, ...where }, qq) {
    const duration = muted ? qq.pick({ default: -1, snowluma: FOREVER }) : 0
    groupNotice(qq, 'group_ban', { ...where, userId: 0 }, muted ? 'ban' : 'lift_ban', { duration })
  },

  admin: ({ admin, ...seat }, qq) => groupNotice(qq, 'group_admin', seat, admin ? 'set' : 'unset'),

  card({ card, oldCard, ...seat }, qq) {
    if (qq.is('snowluma', 'lagrange', 'napuketto')) return
    groupNotice(qq, 'group_card', seat, undefined, { card_new: card, card_old: oldCard })
  },

  title({ title, ...seat }, qq) {
    if (!qq.is('snowluma', 'lagrange', 'napuketto')) groupNotice(qq, 'notify', seat, 'title', { title })
  },

  rename({ groupId, operatorId, name }, qq) {
    if (qq.is('lagrange')) qq.notice('group_name_change', { group_id: groupId, name })
    if (qq.is('napcat')) groupNotice(qq, 'notify', { groupId, userId: operatorId }, 'group_name', { name_new: name })
  },

  join: (seat, qq) =>
    groupNotice(
      qq,
      'group_increase',
      seat,
      qq.is('snowluma', 'napuketto') && seat.operatorId !== seat.userId ? 'invite' : 'approve',
    ),

  leave(seat, qq) {
    const kick = seat.userId === qq.selfId ? 'kick_me' : 'kick'
    groupNotice(qq, 'group_decrease', seat, seat.operatorId && !qq.is('napuketto') ? kick : 'leave')
  },

  disband: (where, qq) =>
    groupNotice(
      qq,
      'group_decrease',
      { ...where, userId: qq.selfId },
      qq.is('snowluma', 'napcat') ? 'disband' : 'leave',
    ),

  friend: ({ userId }, qq) => qq.notice('friend_add', { user_id: userId }),

  recall({ message: { id, chat, userId, seq, time }, operatorId }, qq) {
    const which = qq.is('napuketto')
      ? { message_id: seq, user_id: operatorId, time: inSeconds(time) }
      : { message_id: id }
    if (chat.type === 'private') qq.notice('friend_recall', { user_id: userId, ...which })
    else groupNotice(qq, 'group_recall', { groupId: chat.id, userId, operatorId }, undefined, which)
  },

  poke({ groupId, userId, targetId }, qq) {
    const sender = groupId ? {} : { sender_id: userId }
    const rawInfo = [
      { type: 'qq', uid: uidOf(userId) },
      { type: 'nor', txt: POKE_TEXT },
      { type: 'qq', uid: uidOf(targetId) },
    ]
    const details = qq.pick<object>({
      default: sender,
      snowluma: { action: POKE_TEXT, suffix: '', action_img_url: '' },
      napcat: { ...sender, raw_info: rawInfo },
    })
    qq.notice('notify', { sub_type: 'poke', group_id: groupId, user_id: userId, target_id: targetId, ...details })
  },

  reaction({ message, userId, emojiId, added }, qq) {
    if (message.chat.type === 'private' || qq.is('go-cqhttp', 'napuketto')) return
    const where = { group_id: message.chat.id, message_id: message.id }
    const how = { sub_type: added ? 'add' : 'remove', operator_id: userId }
    const count = message.reactions?.get(emojiId)?.size ?? 0
    if (qq.is('lagrange')) return qq.notice('reaction', { ...where, ...how, code: emojiId, count })
    const details = qq.is('snowluma') ? { ...how, message_seq: message.seq } : { is_add: added }
    const likes = [{ emoji_id: emojiId, count: 1 }]
    qq.notice('group_msg_emoji_like', { ...where, ...details, user_id: userId, likes })
  },

  essence({ message: { id, chat, userId, seq }, operatorId, added }, qq) {
    if (qq.is('napuketto')) return
    const details = { sender_id: userId, message_id: id, ...(qq.is('snowluma') && { message_seq: seq, random: seq }) }
    groupNotice(qq, 'essence', { groupId: chat.id, userId, operatorId }, added ? 'add' : 'delete', details)
  },

  request({ request }, qq) {
    const { type, userId, groupId, comment } = request
    const about =
      type === 'friend' ? { request_type: type } : { request_type: 'group', sub_type: type, group_id: groupId }
    qq.onEvent.emit(qq.event('request', { ...about, user_id: userId, comment, flag: flagOf(qq, request) }))
  },
}
