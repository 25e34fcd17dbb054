import type { Chat, GroupRole } from './chat.ts'
import type { Segment } from './segments.ts'

export interface Sender {
  userId: number
  nickname: string
  card: string
  /** As the message reported it. Always `member` outside a group. */
  role: GroupRole
  /** Where the message itself says so. */
  isRobot?: true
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

/** What is particular to each kind of notice. */
export type NoticeDetails =
  /** In a private chat, `chat` may name the message's author rather than the friend. */
  | { kind: 'recall'; messageId: number }
  | { kind: 'join' }
  | { kind: 'leave'; isKicked: boolean }
  | { kind: 'new friend' }
  | { kind: 'admin'; isAdmin: boolean }
  /** 0 seconds lifts it. */
  | { kind: 'mute'; seconds: number }
  | { kind: 'whole mute'; isMuted: boolean }
  | { kind: 'card'; card: string }
  | { kind: 'title'; title: string }
  | { kind: 'group name'; name: string }
  | { kind: 'essence'; messageId: number; isAdded: boolean }
  | { kind: 'reaction'; messageId: number; emojiId: string; isAdded: boolean }
  | { kind: 'poke'; targetId: number }
  | { kind: 'upload'; fileId: string; name: string; size: number }
  /** One that baibao has no use for. */
  | { kind: 'other' }

export type NoticeEvent = NoticeDetails & {
  type: 'notice'
  selfId: number
  chat: Chat
  /** Whom it is about; for a poke, a reaction or an upload, who did it. 0 if nobody, or unknown. */
  userId: number
  /** Who did it to them. 0 if nobody, or unknown. */
  operatorId: number
  /** Where QQ says. */
  time?: Date
}

export type NoticeKind = NoticeDetails['kind']
export type Notice<Kind extends NoticeKind> = NoticeEvent & { kind: Kind }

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
