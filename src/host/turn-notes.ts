import { type TurnTopic, turnContext } from '../conversation/turn-context.ts'
import type { Scope } from '../core/scope.ts'
import { catalogue } from '../features/documents/catalogue.ts'
import { nameOf } from '../features/documents/shelves.ts'
import { personaRestriction } from '../features/personas/restriction.ts'
import { skills } from '../features/skills/skills.ts'
import type { Caller } from '../runtime/caller.ts'
import { pipeline } from '../runtime/pipeline.ts'

const DOCUMENTS_NAMED = 5

/** Tells each turn of the skills and documents that it could use. */
export function addTurnNotes(account: Scope): void {
  const { add } = account.use(turnContext)
  const callerOf = ({ chat, userId }: TurnTopic): Caller => ({
    via: 'chat',
    chat,
    userId,
    restrictions: [personaRestriction(account, chat)],
  })
  account.onClose(
    add(async (topic) => {
      if (account.use(skills).known.skills.length === 0) return []
      return (await import('../features/skills/offer.ts')).skillLines(account, callerOf(topic), topic)
    }),
  )
  account.onClose(
    add((topic) => {
      const shelved = account.use(catalogue)
      const files = shelved.shelvesOf(topic.chat).flatMap((shelf) => shelved.lastSeen(shelf))
      const { registry, policy } = account.use(pipeline)
      const tool = files.length > 0 && registry.builtin('knowledge')
      if (!tool || policy.obstacle(tool, callerOf(topic))) return []
      const newest = files.sort((a, b) => +b.modified - +a.modified).slice(0, DOCUMENTS_NAMED)
      return [`有 ${files.length} 份资料可用 knowledge(query) 检索，最近更新：${newest.map(nameOf).join('、')}`]
    }),
  )
}
