import { logger } from '../core/log.ts'
import type { Scope } from '../core/scope.ts'
import { qqAccount } from '../qq/account.ts'
import type { Chat } from '../qq/chat.ts'
import type { NoticeEvent, QQEvent } from '../qq/events.ts'
import { asFields, asNumber, asText } from '../qq/values.ts'
import { history } from './history.ts'
import { requests } from './requests.ts'
import { keepHistoryPruned } from './retention.ts'
import { historyWriter } from './writer.ts'

type Admission = (scope: Scope, chat: Chat, message?: { isTemporary: boolean }) => boolean

/** Stores what an account hears and says in the chats that it serves, until its scope closes. */
export function recordHistory(scope: Scope, isServed: Admission): void {
  const client = scope.use(qqAccount)
  const writer = scope.use(historyWriter)

  function recallById(messageId: number): void {
    const message = scope.use(history).find(messageId)
    if (message) writer.recall(message.chat, messageId)
  }

  function onNotice({ name, chat, userId, selfId, fields }: NoticeEvent): void {
    // NapCat names the author rather than the friend.
    if (name === 'friend_recall' && userId === selfId) recallById(asNumber(fields.message_id))
    // In every chat: a token may read a group that the bot does not listen in.
    else if (name === 'group_recall' || name === 'friend_recall') writer.recall(chat, asNumber(fields.message_id))
    else if (name === 'group_upload' && isServed(scope, chat))
      writer.addResources(chat, [asText(asFields(fields.file).id)])
    else if (name === 'friend_add') scope.use(requests).markAnswered({ kind: 'friend', userId })
    else if (name === 'group_increase')
      scope.use(requests).markAnswered({ groupId: chat.id, ...(userId === selfId ? {} : { kind: 'join', userId }) })
  }

  function onEvent(event: QQEvent): void {
    if (event.type === 'request') scope.use(requests).add(event)
    else if (event.type === 'notice') onNotice(event)
    else if (isServed(scope, event.chat, event)) writer.add(event)
  }

  /** Whatever goes wrong here, the other listeners must still hear the event, and a send must still succeed. */
  const guarded =
    <Event>(listener: (event: Event) => void) =>
    (event: Event) => {
      try {
        listener(event)
      } catch (error) {
        scope.use(logger).error('有一个事件没能保存', error)
      }
    }

  scope.onClose(client.events.on(guarded(onEvent)))
  scope.onClose(
    client.sent.on(
      guarded((message) => {
        if (isServed(scope, message.chat)) writer.add(message, { reported: false })
      }),
    ),
  )
  scope.onClose(client.recalled.on(guarded(recallById)))
  keepHistoryPruned(scope)
}
