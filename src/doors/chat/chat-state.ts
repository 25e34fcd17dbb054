import type { SkipReason } from '../../conversation/wake.ts'
import type { Scope } from '../../core/scope.ts'
import type { Chat } from '../../qq/chat.ts'
import { isBlocked, isServed } from '../../runtime/admission.ts'
import { chatParts } from '../../runtime/chat-parts.ts'
import type { TurnCause } from './cause.ts'
import type { ChatFeed } from './feed.ts'
import type { AmbientPacer } from './waking/ambient.ts'
import type { Bursts } from './waking/bursts.ts'
import type { RecentAnswers } from './waking/recent-answers.ts'

/** What the wake rules and a turn may see of their room. */
export interface ChatState {
  readonly scope: Scope
  readonly chat: Chat
  readonly feed: ChatFeed
  readonly bursts: Bursts
  readonly answers: RecentAnswers
  readonly ambient: AmbientPacer
  /** The cause of the turn that is running now. A turn that waits for a confirmation is not running. */
  readonly running: TurnCause | undefined
  readonly isDebugging: boolean
}

/** Why the settings, as they now stand, allow no turn here for this person. */
export function exclusion({ scope, chat }: ChatState, userId: number | undefined): SkipReason | undefined {
  if (userId && isBlocked(scope, userId)) return 'blocked'
  if (isServed(scope, chat)) return undefined
  return chat.type === 'group' ? 'group not listed' : 'private chat not served'
}

/** Who the bot is in a chat. */
export const characterIn = (scope: Scope, chat: Chat) =>
  scope.use(chatParts).first((part) => part.character?.(chat)) ?? { names: [], prompt: '' }
