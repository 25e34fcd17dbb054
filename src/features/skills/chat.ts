import { turnContext } from '../../conversation/turn-context.ts'
import type { Scope } from '../../core/scope.ts'
import { chatParts } from '../../runtime/chat-parts.ts'
import { callerOfTopic } from '../personas/restriction.ts'
import { pinnedNarrowings } from './access.ts'
import { skills } from './skills.ts'

export function joinChat(account: Scope): void {
  account.use(chatParts).add({ narrowings: (chat) => pinnedNarrowings(account, chat) })
  account.use(turnContext).add(async (topic) => {
    // A home without skills never loads the search for them.
    if (account.use(skills).known.skills.length === 0) return []
    return (await import('./offer.ts')).skillLines(account, callerOfTopic(account, topic), topic)
  })
}
