import { MINUTE, SECOND } from '../../core/time.ts'
import type { Message } from '../events.ts'

/**
 * What each kind of message is held to. `cap` is the part of a group's hourly cap that can refuse it: all of it, only
 * the asker's own share, or none. `patience` is how long it waits for an account that is offline.
 */
export const PURPOSES = {
  /** A program or an operator called a tool, and is better told of an outage than kept waiting. */
  call: { cap: 'group', patience: 0 },
  /** A model called a tool. The wait must end well before the call's own time does. */
  turn: { cap: 'group', patience: 30 * SECOND },
  /** Other people's chatter must not hold it up. It waits in its own table, which outlasts a restart. */
  reminder: { cap: 'share', patience: 0 },
  /** Owed to someone whose request was let in under the cap: an answer, a question, or the result of slow work. */
  answer: { cap: 'none', patience: 5 * MINUTE },
} as const

/** Why a message is sent, and for whom. */
export interface Origin {
  /** `call` by default. */
  purpose?: keyof typeof PURPOSES
  /** The person at whose request it is sent. */
  askedBy?: number
  /** Tells apart callers who are no person in chat: an MCP token's name, or else the door. */
  client?: string
  /** The owner's requests are counted, but never refused. */
  isOwners?: boolean
  /** A manager in chat is held only to their own share, so that members cannot use up the cap before them. */
  isManagers?: boolean
  /** The incoming message that it answers. The official API lets a bot say little that answers none. */
  answers?: Pick<Message, 'id' | 'chat'>
  /** Told of each message that has gone, or may have. */
  onSent?(message: Pick<Message, 'chat' | 'segments'>): void
}
