import type { Scope } from '../core/scope.ts'
import { MINUTE, SECOND } from '../core/time.ts'
import { accountId } from '../qq/account-id.ts'
import type { Chat } from '../qq/chat.ts'
import type { Message } from '../qq/events.ts'
import type { QQ } from '../qq/qq.ts'
import { Refusal } from '../qq/refusal.ts'
import { plainText } from '../qq/segments.ts'
import { history } from './history.ts'
import type { StoredMessage } from './tables.ts'
import { historyWriter } from './writer.ts'

const COMPARED = 100
const ASKED_BY_ID = 20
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

/** Erases the stored messages that QQ no longer has: they were recalled while nobody was listening. */
export async function eraseVanished(scope: Scope, qq: QQ, chat: Chat, listing: Listing): Promise<void> {
  const selfId = scope.use(accountId).known
  const stored = scope
    .use(history)
    .recent(chat, COMPARED, listing.upToRecord + 1)
    .filter(({ id }) => id !== 0)
  const copyOf = ({ id, sequence }: Message) =>
    listing.messages.find((listed) => listed.id === id || (sequence > 0 && listed.sequence === sequence))
  // What we sent may be listed under another id than the one that sending returned.
  const isListedOtherwise = ({ sender, time }: Message) =>
    sender.userId === selfId &&
    listing.messages.some(
      (listed) =>
        listed.sender.userId === selfId &&
        Math.abs(+listed.time - +time) < SEND_DELAY &&
        !stored.some(({ id }) => id === listed.id),
    )
  const erase = (messages: StoredMessage[]) => {
    for (const { id } of messages) scope.use(historyWriter).recall(chat, id)
  }

  const isListed = (message: Message) => {
    const copy = copyOf(message)
    return copy ? copy.segments.length > 0 || plainText(message.segments) === '' : isListedOtherwise(message)
  }
  erase(missingAmong(stored, isListed, listing.isWhole))

  // An implementation may go on listing a recalled message, and yet refuse it by id.
  const asked = stored.filter(({ id }) => listing.messages.some((listed) => listed.id === id)).slice(-ASKED_BY_ID)
  const answers = await Promise.all(asked.map(({ id }) => isServed(qq, id)))
  const answered = asked.filter((_, index) => answers[index] !== undefined)
  erase(missingAmong(answered, (message) => answers[asked.indexOf(message)] === true, true))
}

/** Absence counts only from the first message that is present, since an implementation may have lost what is older. */
function missingAmong(stored: StoredMessage[], isPresent: (message: StoredMessage) => boolean, reachesBack: boolean) {
  const first = stored.find(isPresent)
  if (!first) return []
  const isCovered = ({ record, time }: StoredMessage) =>
    (record > first.record && time >= first.time) || (reachesBack && +time >= +first.time - RECALL_WINDOW)
  return stored.filter((message) => isCovered(message) && !isPresent(message))
}

/** Undefined if QQ does not say. */
const isServed = (qq: QQ, id: number): Promise<boolean | undefined> =>
  qq.api.getMessage(id).then(
    ({ isRecalled }) => !isRecalled,
    (error: unknown) => (error instanceof Refusal && error.class === 'missing' ? false : undefined),
  )
