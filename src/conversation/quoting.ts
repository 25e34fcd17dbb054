import { untraced } from '../core/provenance.ts'
import type { Scope } from '../core/scope.ts'
import { history } from '../history/history.ts'
import { accountId } from '../qq/account-id.ts'
import { type Chat, isSameChat } from '../qq/chat.ts'

/** With more messages than this in between, an answer quotes its request even if nobody else has spoken. */
const OBVIOUS_DISTANCE = 3

/** Whether quoting a message of this chat would help a reader: the conversation has moved on since. */
export function isWorthQuoting(scope: Scope, chat: Chat, messageId: number): boolean {
  const message = scope.use(history).find(messageId, chat)
  if (!message || message.isRecalled || !isSameChat(message.chat, chat)) return false
  const since = untraced(() => scope.use(history).following(chat, OBVIOUS_DISTANCE + 1, message.record))
  const involved = [message.sender.userId, scope.use(accountId).known]
  return since.length > OBVIOUS_DISTANCE || since.some(({ sender }) => !involved.includes(sender.userId))
}
