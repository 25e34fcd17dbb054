import type { RawSegment } from '../segments.ts'
import type { Message } from './messages.ts'

export interface PendingRequest {
  id: number
  /** `add` asks to join a group; `invite` asks the bot into one. */
  type: 'friend' | 'add' | 'invite'
  userId: number
  /** 0 for a friend request. */
  groupId: number
  /** The member who invited them, for an `add`. */
  inviterId?: number
  comment: string
  time: number
}

export interface Seat {
  groupId: number
  userId: number
}

export type By<T> = T & { operatorId: number }

/** What has just changed in the world. Each player tells of it in its own protocol, or not at all. */
export type Happening =
  | { kind: 'message'; message: Message }
  /** The bot spoke through a player. `asGiven` is the message before its media was stored. */
  | { kind: 'sent'; message: Message; asGiven: RawSegment[] }
  | By<{ kind: 'recall'; message: Message }>
  | By<Seat & { kind: 'mute'; seconds: number }>
  | By<{ kind: 'whole mute'; groupId: number; muted: boolean }>
  | (Seat & { kind: 'admin'; admin: boolean })
  | (Seat & { kind: 'card'; card: string; oldCard: string })
  | (Seat & { kind: 'title'; title: string })
  | By<{ kind: 'rename'; groupId: number; name: string }>
  | By<Seat & { kind: 'join' }>
  /** `operatorId` is 0 for someone who left by themselves. */
  | By<Seat & { kind: 'leave' }>
  | By<{ kind: 'disband'; groupId: number }>
  | { kind: 'friend'; userId: number }
  | { kind: 'poke'; groupId?: number; userId: number; targetId: number }
  | { kind: 'reaction'; message: Message; userId: number; emojiId: string; added: boolean }
  | By<{ kind: 'essence'; message: Message; added: boolean }>
  | { kind: 'request'; request: PendingRequest }
  | { kind: 'online'; online: boolean }

/** One function for each kind of happening that a player tells of. */
export type Reporters<Context, Result = void> = {
  [Kind in Happening['kind']]?: (happening: Extract<Happening, { kind: Kind }>, context: Context) => Result
}

export function report<Context, Result>(reporters: Reporters<Context, Result>, happening: Happening, context: Context) {
  const reporter = reporters[happening.kind] as ((happening: Happening, context: Context) => Result) | undefined
  return reporter?.(happening, context)
}
