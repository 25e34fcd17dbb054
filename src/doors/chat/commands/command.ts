import type { Scope } from '../../../core/scope.ts'
import type { Chat } from '../../../qq/chat.ts'
import type { Caller, Turn } from '../../../runtime/caller.ts'
import type { Room } from '../room.ts'

export interface Invocation {
  scope: Scope
  room: Room
  caller: Caller & { chat: Chat; userId: number; turn: Turn }
  /** What follows the command's name. */
  rest: string
}

/** Something that works without a model. */
export interface Command {
  name: string
  /** How its arguments are written. A command without any matches only when it stands alone. */
  usage?: string
  summary: string
  ownerOnly?: true
  worksUnlisted?: true
  /** For one that anybody may try in any chat, served or not: whether this person gets an answer now. */
  admits?(scope: Scope, userId: number): boolean
  /** Returns the reply, or throws a `Failure`. */
  run(invocation: Invocation): string | Promise<string>
}
