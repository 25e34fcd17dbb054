import { Failure } from '../core/failure.ts'
import type { Scope } from '../core/scope.ts'
import type { Chat } from '../qq/chat.ts'
import type { Message } from '../qq/events.ts'
import type { FetchedHistory } from '../qq/operations/messages.ts'
import type { QQ } from '../qq/qq.ts'
import { history } from './history.ts'

export interface FoundMessage extends Message {
  isRecalled: boolean
  /** Absent if the message was never stored. */
  record?: number
}

/** A message in any chat, from the store or else from the implementation. Who may see it is the caller's to check. */
export async function findMessage(scope: Scope, qq: QQ, id: number, preferred?: Chat): Promise<FoundMessage> {
  const stored = scope.use(history).find(id, preferred)
  if (stored) return stored
  const fetched = await qq.api.getMessage(id)
  fetched.isRecalled ||= fetched.chat !== undefined && scope.use(history).isRecalled(fetched.chat, id)
  return fetched.isRecalled ? { ...fetched, segments: [] } : fetched
}

/** A chat's history from the implementation, which may go on listing a message after its recall. */
export function fetchUnrecalled(scope: Scope, qq: QQ, chat: Chat, count: number, before?: Message) {
  return qq.api.fetchHistory(chat, { count, before, keep: ({ id }) => !scope.use(history).isRecalled(chat, id) })
}

/** The implementation also has what was said while we were not listening, so the store answers only if it has more. */
export async function latestMessages(
  scope: Scope,
  qq: QQ,
  chat: Chat,
  count: number,
  before?: FoundMessage,
): Promise<FetchedHistory & { source: 'onebot' | 'store' }> {
  const fetched = await fetchUnrecalled(scope, qq, chat, count, before).catch((error: unknown): FetchedHistory => {
    if (error instanceof Failure) return { messages: [], failure: error }
    throw error
  })
  const isShort = fetched.messages.length < count && (!before || before.record)
  const stored = isShort ? scope.use(history).recent(chat, count, before?.record) : []
  if (stored.length > fetched.messages.length) return { ...fetched, messages: stored, source: 'store' }
  if (fetched.failure && fetched.messages.length === 0) throw fetched.failure
  return { ...fetched, source: 'onebot' }
}
