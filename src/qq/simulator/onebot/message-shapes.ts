import type { RawSegment } from '../../segments.ts'
import { DEEPEST_FORWARD } from '../forwards.ts'
import type { Message } from '../messages.ts'
import { inSeconds } from '../world.ts'
import { napukettoRecord } from './napuketto.ts'
import type { Qq } from './qq.ts'
import { rawMessage, reportedSegments } from './segment-shapes.ts'

const NO_PROFILE = { sex: 'unknown', age: 0 }

function authorOf(qq: Qq, { chat, userId, nickname, seat }: Message) {
  const member = chat.type === 'group' ? qq.world.member(chat.id, userId) : undefined
  // NapCat looks the author up on every read. The others keep what they saw when the message came.
  const standing = qq.is('napcat') ? member : (seat ?? member)
  return {
    user_id: userId,
    nickname: nickname ?? (member ?? qq.world.people.get(userId))?.nickname ?? '',
    card: nickname === undefined ? (standing?.card ?? '') : '',
    role: standing?.role,
  }
}

function commonFields(qq: Qq, message: Message, segments: RawSegment[]) {
  const { chat, viaGroupId } = message
  const raw = rawMessage(qq, segments)
  return {
    time: inSeconds(message.time),
    message_type: chat.type,
    sub_type: chat.type === 'group' ? 'normal' : viaGroupId ? 'group' : 'friend',
    message_id: message.id,
    group_id: chat.type === 'group' ? chat.id : undefined,
    user_id: message.userId,
    message: qq.messageFormat === 'string' ? raw : segments,
    raw_message: raw,
  }
}

/** The standard's shape, which all but NapCat keep to. */
function standardFields(qq: Qq, message: Message) {
  const { card, role = 'member', ...person } = authorOf(qq, message)
  const inGroup = message.chat.type === 'group'
  return {
    ...commonFields(qq, message, reportedSegments(qq, message)),
    message_seq: qq.is('lagrange') ? undefined : message.seq,
    font: 0,
    sender: { ...person, ...(inGroup && { card, role }), ...NO_PROFILE },
    anonymous: inGroup ? null : undefined,
  }
}

function napcatFields(qq: Qq, message: Message, segments = reportedSegments(qq, message)) {
  const { chat, id, viaGroupId } = message
  const own = message.userId === qq.selfId
  const sender = authorOf(qq, message)
  return {
    self_id: qq.selfId,
    ...commonFields(qq, message, segments),
    message_seq: id,
    real_id: id,
    real_seq: String(message.seq),
    sender: viaGroupId && !own ? { ...sender, nickname: '临时会话' } : sender,
    font: 14,
    message_format: qq.messageFormat,
    post_type: own ? 'message_sent' : 'message',
    message_sent_type: own ? 'self' : undefined,
    group_name: chat.type === 'group' ? (qq.world.group(chat.id)?.name ?? '') : undefined,
    ...(viaGroupId && { group_id: viaGroupId, temp_source: 0 }),
  }
}

export function messageEvent(qq: Qq, message: Message): object {
  const own = message.userId === qq.selfId
  if (qq.is('napuketto')) {
    const sub_type = message.chat.type === 'group' ? 'normal' : message.viaGroupId ? 'group' : 'friend'
    return qq.event('message', { ...napukettoRecord(qq, message), sub_type, user_id: message.userId, font: 0 })
  }
  if (!qq.is('napcat'))
    return qq.event(own && !qq.is('lagrange') ? 'message_sent' : 'message', standardFields(qq, message))
  return {
    ...napcatFields(qq, message),
    target_id: own || message.chat.type === 'private' ? message.chat.id : undefined,
  }
}

export function historyItem(qq: Qq, message: Message): object {
  if (qq.is('napuketto')) return napukettoRecord(qq, message)
  return qq.is('napcat') ? napcatFields(qq, message) : { ...standardFields(qq, message), real_id: message.id }
}

/** The reply to `get_msg`. */
export function messageRecord(qq: Qq, message: Message): object {
  const { chat, userId, reactions = [] } = message
  const record = historyItem(qq, message)
  if (qq.is('napcat')) {
    const likes = [...reactions].map(([emojiId, people]) => ({ emoji_id: emojiId, likes_cnt: String(people.size) }))
    return { ...record, emoji_likes_list: likes }
  }
  if (qq.is('lagrange')) return { ...record, group_id: undefined }
  if (!qq.is('snowluma') || userId !== qq.selfId) return record
  // SnowLuma stores what the bot sends before QQ has described it.
  const sender = { user_id: userId, nickname: '', ...NO_PROFILE }
  return { ...record, sender, anonymous: undefined, target_id: chat.type === 'private' ? chat.id : undefined }
}

/** One item of the reply to `get_forward_msg`. */
export function forwardItem(qq: Qq, item: Message, depth = 1): object {
  if (qq.is('napuketto')) return napukettoRecord(qq, item)
  const segments = reportedSegments(qq, item)
  const { user_id, nickname, card } = authorOf(qq, item)
  if (qq.is('napcat'))
    return napcatFields(
      qq,
      item,
      segments.map((segment) => withInnerForward(qq, segment, depth)),
    )
  if (qq.is('lagrange')) return { type: 'node', data: { user_id: String(user_id), nickname, content: segments } }
  const common = commonFields(qq, item, segments)
  if (!qq.is('snowluma')) return { content: common.message, sender: { user_id, nickname }, time: common.time }
  return {
    self_id: qq.selfId,
    ...common,
    message_seq: item.seq,
    real_id: item.id,
    sender: { user_id, nickname, card: item.chat.type === 'group' ? card : undefined },
    raw_message: '',
    font: 14,
    message: segments,
    message_format: 'array',
    post_type: 'message',
  }
}

/** NapCat gives a nested forward's items inline. */
function withInnerForward(qq: Qq, segment: RawSegment, depth: number): RawSegment {
  const items =
    segment.type === 'forward' && depth < DEEPEST_FORWARD && qq.world.messages.forwards.get(String(segment.data.id))
  return items
    ? { ...segment, data: { ...segment.data, content: items.map((item) => forwardItem(qq, item, depth + 1)) } }
    : segment
}
