import type { Scope } from '../core/scope.ts'
import { recallIntoTurns } from '../features/memory/recall.ts'
import { pipeline } from '../runtime/pipeline.ts'

/** Memories join a turn only where the caller could search them. */
export function recallMemories(account: Scope): void {
  const { registry, policy } = account.use(pipeline)
  recallIntoTurns(account, ({ chat, userId }) => {
    const search = registry.builtin('search_user_memory')
    return search !== undefined && !policy.obstacle(search, { via: 'chat', chat, userId })
  })
}
