import type { TurnEvent } from '../../../conversation/turn-events.ts'
import type { Chat } from '../../../qq/chat.ts'
import type { MessageEvent } from '../../../qq/events.ts'
import type { Caller } from '../../../runtime/caller.ts'
import type { Exposure } from '../asking/exposure.ts'
import type { Audience } from '../audience.ts'
import type { TurnCause } from '../cause.ts'
import type { ChatState } from '../chat-state.ts'
import type { FeedCursor } from '../feed.ts'
import type { TurnMemory } from './memory.ts'

/** What the two halves of a turn, `think` and `conclude`, work on. */
export interface TurnWork {
  readonly state: ChatState
  readonly cause: TurnCause
  readonly caller: Caller & { chat: Chat }
  readonly audience: Audience
  readonly exposure: Exposure
  readonly memory: TurnMemory
  readonly cursor: FeedCursor
  /** The caller's messages, with those that joined later. */
  readonly request: MessageEvent[]
  readonly events: TurnEvent[]
  readonly signal: AbortSignal
  emit(event: TurnEvent): void
}
