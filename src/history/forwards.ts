import type { Scope } from '../core/scope.ts'
import type { Chat } from '../qq/chat.ts'
import type { Message } from '../qq/events.ts'
import { type ForwardItem, unfoldForward } from '../qq/forwards.ts'
import type { QQ } from '../qq/qq.ts'
import { resourceIdsOf } from '../qq/resources.ts'
import { history } from './history.ts'
import { historyWriter } from './writer.ts'

/** Where a forward was posted: the chat, and the stored message if there is one. */
export interface Posting {
  chat: Chat | undefined
  record?: number
}

/** Unfolds a forward without following it into another chat, and lets its own chat open the attachments inside. */
export async function unfoldPosted(
  scope: Scope,
  qq: QQ,
  outermost: Message[],
  { chat, record }: Posting,
  levels?: number,
): Promise<ForwardItem[]> {
  const mayOpen = (id: string) => !scope.use(history).belongsElsewhere(id, chat)
  const items = await unfoldForward(qq, outermost, { levels, mayOpen })
  const ids = items.flatMap(({ segments }) => resourceIdsOf(segments))
  if (chat) scope.use(historyWriter).addResources(chat, ids, { record, inForward: true })
  return items
}
