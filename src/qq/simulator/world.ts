import { Emitter } from '../../core/emitter.ts'
import { Failure } from '../../core/failure.ts'
import { dayInZone, MINUTE, SECOND } from '../../core/time.ts'
import type { GroupRole } from '../chat.ts'
import { BoundedMap, MEBIBYTE } from './bounded.ts'
import type { Happening, PendingRequest } from './happenings.ts'
import { Media } from './media.ts'
import { type Draft, type Message, Messages, type Numbering } from './messages.ts'
import { Postings } from './postings.ts'

// Every time in the world is in epoch milliseconds.

export interface Person {
  userId: number
  nickname: string
}

export interface Friend extends Person {
  remark: string
}

export interface Member extends Person {
  card: string
  role: GroupRole
  title: string
  /** 0 when not muted. */
  mutedUntil: number
  joinTime: number
  lastSentTime: number
}

export interface Folder {
  id: string
  name: string
  userId: number
  time: number
}

export interface GroupFile extends Folder {
  /** `/` for the root. */
  folderId: string
  size: number
  /** The name of its content in `world.media`. */
  content: string
}

export interface Group {
  id: number
  name: string
  wholeMuted: boolean
  members: Map<number, Member>
  files: BoundedMap<string, GroupFile>
  folders: BoundedMap<string, Folder>
}

export const inSeconds = (time: number): number => Math.floor(time / SECOND)
/** QQ's inner name for an account. */
export const uidOf = (userId: number): string => `u_${userId}`

const RANKS: Record<GroupRole, number> = { member: 0, admin: 1, owner: 2 }
const LIKES_A_DAY = 10
const RECALL_WINDOW = 2 * MINUTE

export const ROOT_FOLDER = '/'
export const FILES_PER_GROUP = 1500

/** What QQ knows. Changing it directly tells nobody; `Changes` also tells the players. */
export class World {
  readonly self: Person
  readonly groups = new Map<number, Group>()
  readonly friends = new Map<number, Friend>()
  /** Everyone with an account, strangers included. */
  readonly people = new Map<number, Person>()
  readonly requests = new BoundedMap<number, PendingRequest>({ count: 200, bytes: MEBIBYTE })
  /** Today's profile likes, by who received them. */
  readonly likes = new Map<number, { day: string; count: number }>()
  readonly media = new Media()
  readonly postings = new Postings()
  readonly messages: Messages
  readonly happenings = new Emitter<Happening>()
  online = true

  constructor(self: Person, numbering: Numbering = {}) {
    this.self = self
    this.people.set(self.userId, self)
    this.messages = new Messages(numbering)
  }

  group(id: number): Group | undefined {
    return this.groups.get(id)
  }

  member(groupId: number, userId: number): Member | undefined {
    return this.group(groupId)?.members.get(userId)
  }

  /** Someone with that number, made up if need be. */
  person(userId: number): Person {
    return this.people.get(userId) ?? this.addPerson({ userId, nickname: `用户${userId}` })
  }

  addPerson({ userId, nickname }: Person): Person {
    const person = { userId, nickname }
    if (userId === this.self.userId) return this.self
    this.people.set(userId, person)
    return person
  }

  addGroup({ id, name, botRole = 'member' }: { id: number; name: string; botRole?: GroupRole }): Group {
    const bounds = { count: FILES_PER_GROUP, bytes: MEBIBYTE }
    const group: Group = {
      id,
      name,
      wholeMuted: false,
      members: new Map(),
      files: new BoundedMap(bounds),
      folders: new BoundedMap(bounds),
    }
    this.groups.set(id, group)
    this.addMember(id, { ...this.self, role: botRole })
    return group
  }

  addMember(groupId: number, given: Person & Partial<Member>): Member {
    const member: Member = {
      mutedUntil: 0,
      joinTime: Date.now(),
      lastSentTime: 0,
      title: '',
      ...given,
      card: given.card ?? '',
      role: given.role ?? 'member',
    }
    this.existingGroup(groupId).members.set(member.userId, member)
    this.addPerson(member)
    return member
  }

  addFriend({ userId, nickname, remark = '' }: Person & Partial<Friend>): Friend {
    const friend = { userId, nickname, remark }
    this.friends.set(userId, friend)
    this.addPerson(friend)
    return friend
  }

  /** Adds a message to its chat, as its author stands there now. */
  addMessage(draft: Draft): Message {
    const member = draft.chat.type === 'group' ? this.member(draft.chat.id, draft.userId) : undefined
    const message = this.messages.add({ ...draft, seat: member && { card: member.card, role: member.role } })
    if (member) member.lastSentTime = Math.max(member.lastSentTime, message.time)
    return message
  }

  /** False once they would pass the day's limit. */
  addLikes(userId: number, times: number): boolean {
    const day = dayInZone(Date.now(), 'Asia/Shanghai')
    const earlier = this.likes.get(userId)
    const count = (earlier?.day === day ? earlier.count : 0) + times
    if (count <= LIKES_A_DAY) this.likes.set(userId, { day, count })
    return count <= LIKES_A_DAY
  }

  botRole(group: Group): GroupRole {
    return group.members.get(this.self.userId)?.role ?? 'member'
  }

  botOutranks(group: Group, role: GroupRole = 'member'): boolean {
    return RANKS[this.botRole(group)] > RANKS[role]
  }

  botMayRecall({ chat, userId, time }: Message): boolean {
    const group = chat.type === 'group' ? this.group(chat.id) : undefined
    if (userId === this.self.userId && Date.now() - time <= RECALL_WINDOW) return true
    const authorRole = userId === this.self.userId ? 'member' : group?.members.get(userId)?.role
    return group !== undefined && this.botOutranks(group, authorRole)
  }

  isBotMuted(group: Group): boolean {
    const mutedUntil = group.members.get(this.self.userId)?.mutedUntil ?? 0
    return mutedUntil > Date.now() || (group.wholeMuted && !this.botOutranks(group))
  }

  /** For whoever scripts the world: naming a group that is not there is their mistake, not a refusal by QQ. */
  existingGroup(id: number): Group {
    const group = this.group(id)
    if (!group) throw new Failure('param', `模拟器里没有群 ${id}`)
    return group
  }
}
