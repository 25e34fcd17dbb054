import type { Failure } from '../../core/failure.ts'
import type { Chat } from '../chat.ts'
import type { Message } from '../events.ts'
import type { SendNow } from '../outbox/outbox.ts'
import type { Segment } from '../segments.ts'

/** The words on a forward's card. */
export interface Cover {
  source?: string
  summary?: string
  prompt?: string
}

export interface HistoryRequest {
  count: number
  /** Only messages that came before this one. */
  before?: Message
  keep?(message: Message): boolean
}

export interface FetchedHistory {
  /** Oldest first, each once. */
  messages: Message[]
  /** Why paging stopped early, if it was not for lack of messages. */
  failure?: Failure
}

export interface MessageOperations {
  /**
   * Checks and uploads, and shows nothing in QQ. Only the outbox calls it, through `QQ.send`. For a private message to
   * someone who may be no friend, `throughGroup` is a group that they share with the bot.
   */
  prepareMessage(chat: Chat, segments: readonly Segment[], throughGroup?: number): Promise<SendNow>
  /** The same for a merged forward of `node` segments. */
  prepareForward?(chat: Chat, nodes: readonly Segment[], cover?: Cover): Promise<SendNow>
  /** Whether an item of a forward may be just this message's id. Without it, none may. */
  canForwardById?(messageId: number): Promise<boolean>

  getMessage?(messageId: number): Promise<Message & { isRecalled: boolean }>
  /** A chat's latest messages, over as many pages as it takes. */
  fetchHistory?(chat: Chat, request: HistoryRequest): Promise<FetchedHistory>
  /** The items of a merged forward, by the id in its `forward` segment. */
  getForward?(forwardId: string): Promise<Message[]>
  /** The items of the merged forward that a message carries. */
  getForwardInMessage?(messageId: string): Promise<Message[]>
  recallMessage?(messageId: number): Promise<void>
  markAsRead?(messageId: number): Promise<void>

  /** `heardIn` gives the chat in which the message was stored, for a back end that needs it. */
  react?(messageId: number, emojiId: string, isAdded: boolean, heardIn: () => Promise<Chat | undefined>): Promise<void>
  /** How often each emoji was used on a message, or undefined where QQ does not say. */
  countReactions?(messageId: number): Promise<{ emoji_id: string; count: number }[] | undefined>
  listReactors?(messageId: number, emojiId: string): Promise<number[]>
  poke?(chat: Chat, userId: number): Promise<void>
}
