import { conversationSettings } from '../conversation/settings.ts'
import { configuration } from '../core/config.ts'
import type { Scope } from '../core/scope.ts'
import { coreSettings } from '../core/settings.ts'
import type { Chat } from '../qq/chat.ts'
import { deployment } from './policy.ts'

/** Whether the bot answers in a chat at all. The simulator's groups are served without being listed. */
export function isServed(scope: Scope, chat: Chat, { isTemporary = false } = {}): boolean {
  const config = scope.use(configuration)
  if (chat.type === 'group') return config.isListed(chat.id) || scope.use(deployment).simulated
  const { private_chats } = config.read(conversationSettings)
  if (private_chats === 'off') return false
  return isOwner(scope, chat.id) || (private_chats === 'friends' && !isTemporary)
}

export function isOwner(scope: Scope, userId: number): boolean {
  return scope.use(configuration).read(coreSettings).owners.includes(userId)
}

export function isBlocked(scope: Scope, userId: number): boolean {
  return scope.use(configuration).read(coreSettings).blocked.includes(userId)
}
