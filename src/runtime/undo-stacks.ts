import { accountService } from '../core/scope.ts'
import { DAY, HOUR } from '../core/time.ts'
import { type Chat, chatKey } from '../qq/chat.ts'
import type { Undo } from './caller.ts'

const KEPT_ACTIONS = 10

interface Action {
  undo: Undo
  time: number
  /** Reverting it has been tried once. */
  hasFailed?: boolean
}

/** Each person's latest revertible actions in each chat, for a day or until the host restarts. */
export const undoStacks = accountService('undo stacks', (scope) => {
  const stacks = new Map<string, Action[]>()
  const keyOf = (chat: Chat, userId: number) => `${chatKey(chat)} ${userId}`
  const isRecent = ({ time }: Action) => time > Date.now() - DAY
  scope.every(HOUR, () => {
    for (const [key, actions] of stacks) if (!actions.some(isRecent)) stacks.delete(key)
  })
  return {
    push(chat: Chat, userId: number, action: Action): void {
      const earlier = stacks.get(keyOf(chat, userId)) ?? []
      stacks.set(keyOf(chat, userId), [...earlier, action].slice(-KEPT_ACTIONS))
    },
    pop(chat: Chat, userId: number): Action | undefined {
      const last = stacks.get(keyOf(chat, userId))?.pop()
      return last && isRecent(last) ? last : undefined
    },
  }
})
