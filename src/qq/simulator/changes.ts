import { Failure } from '../../core/failure.ts'
import { SECOND } from '../../core/time.ts'
import type { RawSegment } from '../segments.ts'
import type { By, Happening, PendingRequest, Seat } from './happenings.ts'
import type { Draft, Message } from './messages.ts'
import type { Member, World } from './world.ts'

export type Asking = Pick<PendingRequest, 'type' | 'userId' | 'inviterId'> & { groupId?: number; comment?: string }

let lastRequestId = Date.now() * 1000

/** Things that happen on QQ, whoever does them: each changes the world and tells the players. None checks rights. */
export class Changes {
  readonly #world: World

  constructor(world: World) {
    this.#world = world
  }

  /** The bot speaks. `asGiven` is the message before its media was stored. */
  send(draft: Omit<Draft, 'userId'>, asGiven: RawSegment[]): Message {
    const world = this.#world
    const viaGroupId = draft.chat.type === 'private' && !world.friends.has(draft.chat.id) ? draft.viaGroupId : undefined
    const message = world.addMessage({ ...draft, viaGroupId, userId: world.self.userId })
    this.#tell({ kind: 'sent', message, asGiven })
    return message
  }

  /** 0 seconds lifts the mute. */
  mute({ seconds, ...seat }: By<Seat> & { seconds: number }): void {
    this.#member(seat).mutedUntil = seconds > 0 ? Date.now() + seconds * SECOND : 0
    this.#tell({ kind: 'mute', ...seat, seconds: seconds > 0 ? seconds : 0 })
  }

  muteAll(change: By<{ groupId: number; muted: boolean }>): void {
    this.#world.existingGroup(change.groupId).wholeMuted = change.muted
    this.#tell({ kind: 'whole mute', ...change })
  }

  setAdmin({ groupId, userId, admin }: Seat & { admin: boolean }): void {
    const member = this.#member({ groupId, userId })
    if ((member.role === 'admin') === admin) return
    member.role = admin ? 'admin' : 'member'
    this.#tell({ kind: 'admin', groupId, userId, admin })
  }

  setCard({ groupId, userId, card }: Seat & { card: string }): void {
    const member = this.#member({ groupId, userId })
    const oldCard = member.card
    member.card = card
    if (card !== oldCard) this.#tell({ kind: 'card', groupId, userId, card, oldCard })
  }

  setTitle({ groupId, userId, title }: Seat & { title: string }): void {
    this.#member({ groupId, userId }).title = title
    this.#tell({ kind: 'title', groupId, userId, title })
  }

  rename(change: By<{ groupId: number; name: string }>): void {
    this.#world.existingGroup(change.groupId).name = change.name
    this.#tell({ kind: 'rename', ...change })
  }

  /** `operatorId` let them in. When the bot itself joins, the group comes into being. */
  join({ groupId, userId, operatorId = userId }: Seat & { operatorId?: number }): void {
    const world = this.#world
    if (userId === world.self.userId && !world.group(groupId)) {
      world.addGroup({ id: groupId, name: `群${groupId}` })
      if (operatorId !== userId) world.addMember(groupId, { ...world.person(operatorId), role: 'owner' })
    } else if (!world.member(groupId, userId)) world.addMember(groupId, world.person(userId))
    this.#tell({ kind: 'join', groupId, userId, operatorId })
  }

  /** A kick when there is an `operatorId`. */
  leave({ groupId, userId, operatorId = 0 }: Seat & { operatorId?: number }): void {
    if (userId === this.#world.self.userId) this.#world.groups.delete(groupId)
    else this.#world.existingGroup(groupId).members.delete(userId)
    this.#tell({ kind: 'leave', groupId, userId, operatorId })
  }

  disband(change: By<{ groupId: number }>): void {
    this.#world.groups.delete(change.groupId)
    this.#tell({ kind: 'disband', ...change })
  }

  befriend({ userId, remark }: { userId: number; remark?: string }): void {
    this.#world.addFriend({ ...this.#world.person(userId), remark })
    this.#tell({ kind: 'friend', userId })
  }

  /** By its author, unless there is an `operatorId`. */
  recall({ messageId, operatorId }: { messageId: number; operatorId?: number }): void {
    const message = this.#message(messageId)
    message.recalled = true
    this.#tell({ kind: 'recall', message, operatorId: operatorId ?? message.userId })
  }

  poke(poke: { groupId?: number; userId: number; targetId: number }): void {
    this.#tell({ kind: 'poke', ...poke })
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
    this.#tell({ kind: 'reaction', message, userId, emojiId, added })
  }

  markEssence({ messageId, operatorId, added = true }: By<{ messageId: number; added?: boolean }>): void {
    const message = this.#message(messageId)
    const { essence } = this.#world.postings
    if (added) essence.set(messageId, { messageId, operatorId, time: Date.now() })
    else essence.delete(messageId)
    this.#tell({ kind: 'essence', message, operatorId, added })
  }

  request({ type, userId, inviterId, groupId = 0, comment = '' }: Asking): PendingRequest {
    const world = this.#world
    if (type === 'add') world.existingGroup(groupId)
    world.person(userId)
    const request = { id: ++lastRequestId, type, userId, inviterId, groupId, comment, time: Date.now() }
    world.requests.set(request.id, request)
    this.#tell({ kind: 'request', request })
    return request
  }

  /** The bot answers a request. */
  answer({ id, type, groupId, userId }: PendingRequest, approved: boolean, remark?: string): void {
    const bot = this.#world.self.userId
    this.#world.requests.delete(id)
    if (!approved) return
    if (type === 'friend') this.befriend({ userId, remark })
    else if (type === 'add') this.join({ groupId, userId, operatorId: bot })
    else this.join({ groupId, userId: bot, operatorId: userId })
  }

  setOnline(online: boolean): void {
    this.#world.online = online
    this.#tell({ kind: 'online', online })
  }

  #tell(happening: Happening): void {
    this.#world.happenings.emit(happening)
  }

  #member({ groupId, userId }: Seat): Member {
    const member = this.#world.member(groupId, userId)
    if (!member) throw new Failure('param', `模拟器的群 ${groupId} 里没有成员 ${userId}`)
    return member
  }

  #message(id: number): Message {
    const message = this.#world.messages.get(id)
    if (!message) throw new Failure('param', `模拟器里没有消息 ${id}`)
    return message
  }
}
