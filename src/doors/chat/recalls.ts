import type { Disposer } from '../../core/scope.ts'
import { qqAccount } from '../../qq/account.ts'
import { isSameChat } from '../../qq/chat.ts'
import type { MessageEvent } from '../../qq/events.ts'
import type { ChatState } from './chat-state.ts'

/** Tells when one of a request's messages is recalled, unless by the bot, which the request may have asked for. */
export function onWithdrawn(
  { scope, chat }: ChatState,
  request: readonly MessageEvent[],
  listener: (messageId: number) => unknown,
): Disposer {
  return scope.use(qqAccount).events.on('recall', (notice) => {
    const isOurs = isSameChat(notice.chat, chat) && request.some(({ id }) => id === notice.messageId)
    if (isOurs && notice.operatorId !== notice.selfId) listener(notice.messageId)
  })
}
