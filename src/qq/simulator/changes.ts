import type { Emitter } from '../../core/emitter.ts'
import { Failure } from '../../core/failure.ts'
import { SECOND } from '../../core/time.ts'
import type { Dialect, PerDialect } from './dialect-names.ts'
import type { Message } from './messages.ts'
import type { Member, PendingRequest, World } from './world.ts'

/** The account whose world changes, and which tells of it. */
interface Account {
  readonly selfId: number
  readonly world: World
  readonly onEvent: Emitter<object>
  is(...dialects: Dialect[]): boolean
  pick<T>(values: PerDialect<T>): T
  event(postType: string, fields: object): object
  notice(type: string, fields: object): void
}

interface Seat {
  groupId: number
  userId: number
}

type By<T> = T & { operatorId: number }

const FOREVER = 2 ** 31 - 1
const POKE_TEXT = '戳了戳'

export const uidOf = (userId: number): string => `u_${userId}`

/** Things that happen on QQ, whoever does them: each changes the world and sends its notice. None checks rights. */
export class Changes {
  readonly #qq: Account
  #lastRequestId = Date.now() * 1000

  constructor(qq: Account) {
    this.#qq = qq
  }

  /** 0 seconds lifts the mute. */
  mute({ seconds, ...seat }: By<Seat> & { seconds: number }): void {
    this.#member(seat).mutedUntil = seconds > 0 ? Date.now() + seconds * SECOND : 0
    this.#groupNotice('group_ban', seat, seconds > 0 ? 'ban' : 'lift_ban', { duration: seconds > 0 ? seconds : 0 })
  }

  muteAll({ groupId, operatorId, muted }: By<{ groupId: number; muted: boolean }>): void {
    this.#qq.world.existingGroup(groupId).wholeMuted = muted
    const duration = muted ? this.#qq.pick({ default: -1, snowluma: FOREVER }) : 0
    this.#groupNotice('group_ban', { groupId, operatorId, userId: 0 }, muted ? 'ban' : 'lift_ban', { duration })
  }

  setAdmin({ groupId, userId, admin }: Seat & { admin: boolean }): void {
    const member = this.#member({ groupId, userId })
    if ((member.role === 'admin') === admin) return
    member.role = admin ? 'admin' : 'member'
    this.#groupNotice('group_admin', { groupId, userId }, admin ? 'set' : 'unset')
  }

  setCard({ groupId, userId, card }: Seat & { card: string }): void {
    const member = this.#member({ groupId, userId })
    const cards = { card_new: card, card_old: member.card }
    member.card = card
    if (this.#qq.is('snowluma', 'lagrange') || card === cards.card_old) return
    this.#groupNotice('group_card', { groupId, userId }, undefined, cards)
  }

  setTitle({ groupId, userId, title }: Seat & { title: string }): void {
    this.#member({ groupId, userId }).title = title
    if (!this.#qq.is('snowluma', 'lagrange')) this.#groupNotice('notify', { groupId, userId }, 'title', { title })
  }

  rename({ groupId, operatorId, name }: By<{ groupId: number; name: string }>): void {
    this.#qq.world.existingGroup(groupId).name = name
    if (this.#qq.is('lagrange')) this.#qq.notice('group_name_change', { group_id: groupId, name })
    if (this.#qq.is('napcat'))
      this.#groupNotice('notify', { groupId, userId: operatorId }, 'group_name', { name_new: name })
  }

  /** `operatorId` let them in. When the bot itself joins, the group comes into being. */
  join({ groupId, userId, operatorId = userId }: Seat & { operatorId?: number }): void {
    const { world, selfId } = this.#qq
    if (userId === selfId && !world.group(groupId)) {
      world.addGroup({ id: groupId, name: `群${groupId}` })
      if (operatorId !== selfId) world.addMember(groupId, { ...world.person(operatorId), role: 'owner' })
    } else if (!world.member(groupId, userId)) world.addMember(groupId, world.person(userId))
    const how = this.#qq.is('snowluma') && operatorId !== userId ? 'invite' : 'approve'
    this.#groupNotice('group_increase', { groupId, userId, operatorId }, how)
  }

  /** A kick when there is an `operatorId`. */
  leave({ groupId, userId, operatorId = 0 }: Seat & { operatorId?: number }): void {
    const { world, selfId } = this.#qq
    if (userId === selfId) world.groups.delete(groupId)
    else world.existingGroup(groupId).members.delete(userId)
    const kick = userId === selfId ? 'kick_me' : 'kick'
    this.#groupNotice('group_decrease', { groupId, userId, operatorId }, operatorId ? kick : 'leave')
  }

  disband({ groupId, operatorId }: By<{ groupId: number }>): void {
    this.#qq.world.groups.delete(groupId)
    const how = this.#qq.is('snowluma', 'napcat') ? 'disband' : 'leave'
    this.#groupNotice('group_decrease', { groupId, userId: this.#qq.selfId, operatorId }, how)
  }

  befriend({ userId, remark }: { userId: number; remark?: string }): void {
    this.#qq.world.addFriend({ ...this.#qq.world.person(userId), remark })
    this.#qq.notice('friend_add', { user_id: userId })
  }

  /** By its author, unless there is an `operatorId`. */
  recall({ messageId, operatorId }: { messageId: number; operatorId?: number }): void {
    const message = this.#message(messageId)
    const { chat, userId } = message
    message.recalled = true
    if (chat.type === 'private') this.#qq.notice('friend_recall', { user_id: userId, message_id: messageId })
    else {
      const seat = { groupId: chat.id, userId, operatorId: operatorId ?? userId }
      this.#groupNotice('group_recall', seat, undefined, { message_id: messageId })
    }
  }

  poke({ groupId, userId, targetId }: { groupId?: number; userId: number; targetId: number }): void {
    const sender = groupId ? {} : { sender_id: userId }
    const rawInfo = [
      { type: 'qq', uid: uidOf(userId) },
      { type: 'nor', txt: POKE_TEXT },
      { type: 'qq', uid: uidOf(targetId) },
    ]
    const details = this.#qq.pick<object>({
      default: sender,
      snowluma: { action: POKE_TEXT, suffix: '', action_img_url: '' },
      napcat: { ...sender, raw_info: rawInfo },
    })
    this.#qq.notice('notify', { sub_type: 'poke', group_id: groupId, user_id: userId, target_id: targetId, ...details })
  }

  react(reaction: { messageId: number; userId: number; emojiId: string; added?: boolean }): void {
    const { messageId, userId, emojiId, added = true } = reaction
    const message = this.#message(messageId)
    message.reactions ??= new Map()
    const people = message.reactions.get(emojiId) ?? new Set()
    if (added) people.add(userId)
    else people.delete(userId)
    if (people.size > 0) message.reactions.set(emojiId, people)
    else message.reactions.delete(emojiId)

    if (message.chat.type === 'private' || this.#qq.is('go-cqhttp')) return
    const where = { group_id: message.chat.id, message_id: messageId }
    const how = { sub_type: added ? 'add' : 'remove', operator_id: userId }
    if (this.#qq.is('lagrange')) this.#qq.notice('reaction', { ...where, ...how, code: emojiId, count: people.size })
    else {
      const details = this.#qq.is('snowluma') ? { ...how, message_seq: message.seq } : { is_add: added }
      const likes = [{ emoji_id: emojiId, count: 1 }]
      this.#qq.notice('group_msg_emoji_like', { ...where, ...details, user_id: userId, likes })
    }
  }

  markEssence({ messageId, operatorId, added = true }: By<{ messageId: number; added?: boolean }>): void {
    const { chat, userId, seq } = this.#message(messageId)
    const details = {
      sender_id: userId,
      message_id: messageId,
      ...(this.#qq.is('snowluma') && { message_seq: seq, random: seq }),
    }
    this.#groupNotice('essence', { groupId: chat.id, userId, operatorId }, added ? 'add' : 'delete', details)
  }

  /** Returns the flag that answers it. */
  request(asked: Pick<PendingRequest, 'type' | 'userId'> & { groupId?: number; comment?: string }): string {
    const { type, userId, groupId = 0, comment = '' } = asked
    const { world } = this.#qq
    if (type === 'add') world.existingGroup(groupId)
    const id = ++this.#lastRequestId
    const uid = uidOf(world.person(userId).userId)
    const flag = this.#qq.pick({ default: String(id), snowluma: type === 'friend' ? uid : `${type}:${groupId}:${uid}` })
    world.requests.set(flag, { flag, id, type, userId, groupId, comment })
    const about =
      type === 'friend' ? { request_type: type } : { request_type: 'group', sub_type: type, group_id: groupId }
    this.#qq.onEvent.emit(this.#qq.event('request', { ...about, user_id: userId, comment, flag }))
    return flag
  }

  #groupNotice(type: string, seat: Seat & { operatorId?: number }, subType?: string, details?: object): void {
    const { groupId, userId, operatorId } = seat
    this.#qq.notice(type, {
      sub_type: subType,
      group_id: groupId,
      user_id: userId,
      operator_id: operatorId,
      ...details,
    })
  }

  #member({ groupId, userId }: Seat): Member {
    const member = this.#qq.world.member(groupId, userId)
    if (!member) throw new Failure('param', `模拟器的群 ${groupId} 里没有成员 ${userId}`)
    return member
  }

  #message(id: number): Message {
    const message = this.#qq.world.messages.get(id)
    if (!message) throw new Failure('param', `模拟器里没有消息 ${id}`)
    return message
  }
}
