import type { Command, Invocation } from '../../../runtime/chat-parts.ts'
import type { Room } from '../room.ts'

/** The door's own commands also see their room. */
export type RoomInvocation = Invocation & { room: Room }
export type RoomCommand = Command<RoomInvocation>
