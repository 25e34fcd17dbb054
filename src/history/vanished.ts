import type { Scope } from '../core/scope.ts'
import { MINUTE, SECOND } from '../core/time.ts'
import { accountId } from '../qq/account-id.ts'
import type { Chat } from '../qq/chat.ts'
import type { Message } from '../qq/events.ts'
import { plainText } from '../qq/segments.ts'
import { history } from './history.ts'
import type { StoredMessage } from './tables.ts'
import { historyWriter } from './writer.ts'

const COMPARED = 100
/** For this long QQ lets an author recall a message. */
const RECALL_WINDOW = 2 * MINUTE
const SEND_DELAY = 10 * SECOND

export interface Listing {
  /** QQ's history without a hole, oldest first, up to its newest message. Nothing may have been filtered out. */
  messages: readonly Message[]
  /** QQ had nothing older. */
  isWhole: boolean
  /** The last record that was stored before the outage. */
  upToRecord: number
}

/**
 * Erases the stored messages that QQ no longer lists: they were recalled while nobody was listening. A listing proves
 * that only from the first stored message that it also holds, since an implementation may have lost what is older.
 */
export function eraseVanished(scope: Scope, chat: Chat, { messages, isWhole, upToRecord }: Listing): void {
  const selfId = scope.use(accountId).known
  const stored = scope
    .use(history)
    .recent(chat, COMPARED, upToRecord + 1)
    .filter(({ id }) => id !== 0)
  const copyOf = ({ id, sequence }: Message) =>
    messages.find((listed) => listed.id === id || (sequence > 0 && listed.sequence === sequence))
  const anchor = stored.find(copyOf)
  if (!anchor) return
  const from = isWhole ? +anchor.time - RECALL_WINDOW : +anchor.time + 1

  // What we sent may be listed under another id than the one that sending returned.
  const ownUnknown = messages.filter(
    ({ id, sender }) => sender.userId === selfId && !stored.some((each) => each.id === id),
  )
  function hasVanished(message: StoredMessage): boolean {
    const copy = copyOf(message)
    // An implementation may go on listing a recalled message, with nothing in it.
    if (copy) return copy.segments.length === 0 && plainText(message.segments) !== ''
    if (message.sender.userId === selfId && ownUnknown.some(({ time }) => Math.abs(+time - +message.time) < SEND_DELAY))
      return false
    return +message.time >= from || (message.record > (anchor?.record ?? 0) && +message.time >= +(anchor?.time ?? 0))
  }
  for (const { id } of stored.filter(hasVanished)) scope.use(historyWriter).recall(chat, id)
}
