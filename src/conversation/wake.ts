import type { Privacy } from '../core/privacy.ts'
import { accountService } from '../core/scope.ts'
import type { Chat } from '../qq/chat.ts'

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

/** Resolves when the turn is over, and never throws. The chat door fills it in while it runs. */
export const chatWaker = accountService('chat waker', () => ({
  wake: async (_request: WakeRequest): Promise<WakeOutcome> => 'unavailable',
}))
