import { messageSource, Provenance, type Source } from '../core/provenance.ts'
import type { Scope } from '../core/scope.ts'
import { qqAccount } from '../qq/account.ts'
import { accountId } from '../qq/account-id.ts'
import type { Chat } from '../qq/chat.ts'
import type { MessageEvent } from '../qq/events.ts'
import { messageIds } from '../qq/message-ids.ts'
import { erasure } from '../store/erasure.ts'
import { gaps } from './gaps.ts'
import { history } from './history.ts'
import { requests } from './requests.ts'
import { keepHistoryPruned } from './retention.ts'
import { keepIndexScrubbed } from './scrub.ts'
import { quotedId } from './transcript.ts'
import { historyWriter } from './writer.ts'

type Admission = (scope: Scope, chat: Chat, message?: { isTemporary: boolean }) => boolean

/** Stores what an account hears and says in the chats that it serves, until its scope closes. */
export function recordHistory(scope: Scope, isServed: Admission): void {
  const writer = scope.use(historyWriter)

  function recallById(messageId: number): undefined {
    const message = scope.use(history).find(messageId)
    if (message) writer.recall(message.chat, messageId)
    else scope.use(erasure).erase([messageSource(scope.use(accountId).known, messageId)])
  }

  scope.use(gaps).watch((chat) => isServed(scope, chat))
  scope.use(messageIds).findStored = (id) => scope.use(history).find(id)

  const { events } = scope.use(qqAccount)
  const recorders = [
    events.record('message', (message) => {
      if (isServed(scope, message.chat, message)) writer.add(message)
    }),
    events.record('sent', (message) => {
      const madeFrom = noteSent(message)
      if (isServed(scope, message.chat)) writer.add(message, { reported: false, madeFrom })
    }),
    // In every chat: a token may read a group that the bot does not listen in.
    events.record('recall', ({ chat, selfId, messageId }) => {
      if (chat.type === 'private' && chat.id === selfId) recallById(messageId)
      else writer.recall(chat, messageId)
    }),
    events.record('recalled', recallById),
    events.record('upload', ({ chat, fileId }) => {
      if (isServed(scope, chat)) writer.addResources(chat, [fileId])
    }),
    events.record('request', (request) => void scope.use(requests).add(request)),
    events.record('new friend', ({ userId }) => void scope.use(requests).markAnswered({ kind: 'friend', userId })),
    events.record('join', ({ chat, userId, selfId }) => {
      scope.use(requests).markAnswered({ groupId: chat.id, ...(userId === selfId ? {} : { kind: 'join', userId }) })
    }),
  ]
  for (const stop of recorders) scope.onClose(stop)
  keepHistoryPruned(scope)
  keepIndexScrubbed(scope)
}

/** Adds a message to the work that sent it, and returns what it may repeat. To quote a message is not to repeat it. */
function noteSent(message: MessageEvent): Source[] {
  const provenance = Provenance.current
  if (!provenance || !message.id) return []
  for (const { sent } of provenance.chain) sent.add(messageSource(message.selfId, message.id))
  const quoted = messageSource(message.selfId, quotedId(message) ?? 0)
  return provenance.basis.filter((source) => source !== quoted)
}
