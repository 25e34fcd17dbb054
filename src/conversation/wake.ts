import type { Privacy } from '../core/privacy.ts'
import { accountService, type Disposer } from '../core/scope.ts'
import type { Chat } from '../qq/chat.ts'

export const WAKE_REASONS = {
  mention: '被 @',
  reply: '被回复',
  private: '私聊',
  name: '被叫到名字',
  'follow-up': '接着刚才的话',
  attention: '留意的事有了动静',
  ambient: '主动搭话',
  schedule: '定时任务',
  task: '后台任务',
}

export type WakeReason = keyof typeof WAKE_REASONS

/** Unmistakably meant for the bot. */
export const isDirect = (reason: WakeReason): boolean => ['mention', 'reply', 'private'].includes(reason)

/** Why no turn starts. */
export type SkipReason =
  | 'not addressed'
  | 'from a bot'
  | 'blocked'
  | 'left the group'
  | 'group not listed'
  | 'private chat not served'
  | 'no model'
  | 'quiet'
  | 'queue full'
  | 'hourly cap'
  /** The sender answers back as fast as a bot would, and is ignored for a minute from now. */
  | 'too rapid'
  /** The sender is still within that minute. */
  | 'cooling down'

/** A turn that the host starts on someone's behalf. Nobody is there to confirm anything in it. */
export interface WakeRequest {
  chat: Chat
  via: 'schedule' | 'task'
  /** Whose rights the turn has, as they stand when it runs. */
  userId: number
  /** What happened and what the model should do about it. */
  text: string
  /** Whom the answer mentions, in a group. */
  mention?: number
  /** The privacy of `text`. If it is private, the answer goes to `userId` in private. */
  privacy?: Privacy
}

/**
 * `spoke`: something was sent, or may have been. `silent`: the model chose to say nothing.
 * `unavailable`: no model answered, or the chat is quiet, so a message that must arrive is the caller's to send.
 * `refused`: the person is blocked or has left the group, or the chat is no longer served.
 */
export type WakeOutcome = 'spoke' | 'silent' | 'unavailable' | 'refused'

export function outcomeOfSkip(reason: SkipReason): WakeOutcome {
  return reason === 'blocked' || reason === 'left the group' || reason === 'group not listed'
    ? 'refused'
    : 'unavailable'
}

type WakeHandler = (request: WakeRequest) => Promise<WakeOutcome>

/** Lets a feature start a turn without importing the chat door. */
export class ChatWaker {
  #handler: WakeHandler | undefined

  /** For the chat door, while it is open. */
  handle(handler: WakeHandler): Disposer {
    this.#handler = handler
    return () => (this.#handler = undefined)
  }

  /** Resolves when the turn is over, and never throws. With no chat door open, it is `unavailable`. */
  async wake(request: WakeRequest): Promise<WakeOutcome> {
    return this.#handler?.(request) ?? 'unavailable'
  }
}

export const chatWaker = accountService('chat waker', () => new ChatWaker())
