import type { Scope } from '../core/scope.ts'
import { history } from '../history/history.ts'
import { accountId } from '../qq/account-id.ts'
import { type Chat, isSameChat } from '../qq/chat.ts'

/** With more messages than this in between, an answer quotes its request even if nobody else has spoken. */
const OBVIOUS_DISTANCE = 3

/** Whether quoting a message of this chat would help a reader: the conversation has moved on since. */
export function isWorthQuoting(scope: Scope, chat: Chat, messageId: number): boolean {
  const latest = scope.use(history).senders(chat, OBVIOUS_DISTANCE + 1, Number.MAX_SAFE_INTEGER, 0)
  const distance = latest.findIndex(({ id }) => id === messageId)
  if (distance < 0) {
    const message = scope.use(history).find(messageId, chat)
    return message !== undefined && !message.isRecalled && isSameChat(message.chat, chat)
  }
  const involved = [latest[distance]?.userId, scope.use(accountId).known]
  return latest.slice(0, distance).some(({ userId }) => !involved.includes(userId))
}
