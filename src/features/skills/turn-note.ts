import { turnContext } from '../../conversation/turn-context.ts'
import type { Scope } from '../../core/scope.ts'
import { callerOfTopic } from '../personas/restriction.ts'
import { skills } from './skills.ts'

/** Tells each turn of the skills that it could use. A home without skills never loads the search behind that. */
export function offerSkillsToTurns(account: Scope): void {
  account.onClose(
    account.use(turnContext).add(async (topic) => {
      if (account.use(skills).known.skills.length === 0) return []
      return (await import('./offer.ts')).skillLines(account, callerOfTopic(account, topic), topic)
    }),
  )
}
