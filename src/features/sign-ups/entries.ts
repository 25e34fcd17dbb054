import type { Scope } from '../../core/scope.ts'
import { quotedId } from '../../history/transcript.ts'
import type { MessageEvent } from '../../qq/events.ts'
import { plainText } from '../../qq/segments.ts'
import { readReply } from './replies.ts'
import { isOpen, signUps } from './store.ts'

/** Whether a message to the bot only answers an open sign-up or vote, and so needs no model. */
export function isOnlyAnEntry(scope: Scope, message: MessageEvent): boolean {
  if (message.chat.type !== 'group') return false
  return scope
    .use(signUps)
    .inGroup(message.chat.id)
    .filter(isOpen)
    .some((signUp) => {
      const reply = readReply(plainText(message.segments), signUp)
      if (!reply || reply.kind === 'second') return false
      // After a mention, a remark may be a request, and a bare word may carry on a conversation.
      const isClear = reply.kind === 'vote' ? reply.clarity !== 'bare' : reply.clarity === 'named'
      return quotedId(message) === signUp.announcement || (isClear && !('remark' in reply && reply.remark))
    })
}
