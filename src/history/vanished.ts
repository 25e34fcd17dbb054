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
/** How far two reports of one message may be apart in time. */
const SEND_DELAY = 10 * SECOND
/** When more than this are missing from a chat, it is likelier that the implementation's history has holes. */
const MOST_PRESUMED = 3
/** Implementations forget an account's oldest messages, NapCat after 5,000. None forgets one of its last so many. */
const SURELY_REMEMBERED = 500

export interface Listing {
  /** QQ's history, oldest first, up to its newest message. Nothing may have been filtered out. */
  messages: readonly Message[]
  /** QQ had nothing older. */
  isWhole: boolean
  /** The last record that was stored before the outage. */
  upToRecord: number
}

/** What QQ shows of a stored message. `blank` is its own word for a recall, while `absent` has other causes too. */
type Sign = 'present' | 'blank' | 'absent' | 'unknown'

/** Erases the stored messages that were recalled while nobody was listening. When in doubt it keeps them. */
export async function eraseVanished(scope: Scope, qq: QQ, chat: Chat, listing: Listing): Promise<void> {
  const selfId = scope.use(accountId).known
  const stored = scope
    .use(history)
    .recent(chat, COMPARED, listing.upToRecord + 1)
    .filter(({ id }) => id !== 0)
    .sort((a, b) => +a.time - +b.time || a.sequence - b.sequence)
  const unmatched = listing.messages.filter((listed) => !stored.some((message) => isCopy(listed, message)))
  const signs = new Map<StoredMessage, Sign>()
  for (const message of stored) {
    const copy = listing.messages.find((listed) => isCopy(listed, message))
    signs.set(message, copy ? signOf(copy, message) : signAmong(unmatched, message, selfId))
  }
  const withSign = (sign: Sign) => stored.filter((message) => signs.get(message) === sign)

  // An implementation may have lost its oldest messages, so absence counts only after one that it still has.
  const earliest = withSign('present')[0]
  if (!earliest) return
  const isFresh = ({ record, time }: StoredMessage) =>
    +time >= +earliest.time - RECALL_WINDOW && record > listing.upToRecord - SURELY_REMEMBERED
  const isNewChat = listing.isWhole && stored.every(isFresh)
  // What we sent has our own clock's time and no sequence number, so its place among its neighbours is unsure.
  const mayPrecede = (anchor: StoredMessage, message: StoredMessage) =>
    [anchor, message].some(({ sender }) => sender.userId === selfId) && isAtSameTime(anchor, message)
  const follows = (anchor: StoredMessage, message: StoredMessage) =>
    isNewChat ||
    (stored.indexOf(message) > stored.indexOf(anchor) && message.record > anchor.record && !mayPrecede(anchor, message))
  const isCovered = (message: StoredMessage) => withSign('present').some((anchor) => follows(anchor, message))

  // It may also go on listing a recalled message, and yet refuse it by id.
  const asked = withSign('present')
    .filter(({ id }) => listing.messages.some((listed) => listed.id === id))
    .slice(-ASKED_BY_ID)
  const answers = await Promise.all(asked.map(async (message) => [message, await signById(qq, message.id)] as const))
  for (const [message, sign] of answers) if (sign === 'blank') signs.set(message, sign)
  const [served] = answers.find(([, sign]) => sign === 'present') ?? []
  const refused = answers.filter(([message, sign]) => sign === 'absent' && served && follows(served, message))
  // Asked again, since a busy account's oldest messages are being forgotten all the while.
  if (served && refused.length > 0 && (await signById(qq, served.id)) === 'present')
    for (const [message] of refused) signs.set(message, 'absent')

  const absent = withSign('absent').filter(isCovered)
  // What the bot sent proves nothing: an implementation may keep that and no more.
  const witnesses = withSign('present').filter(({ sender }) => sender.userId !== selfId)
  const isCredible = absent.length <= Math.min(MOST_PRESUMED, witnesses.length)
  for (const { id } of [
    ...withSign('blank').filter((each) => each === earliest || isCovered(each)),
    ...(isCredible ? absent : []),
  ])
    scope.use(historyWriter).recall(chat, id)
}

const isAtSameTime = (a: Message, b: Message) => Math.abs(+a.time - +b.time) < SEND_DELAY

/** A number alone proves nothing, since an implementation may have numbered its messages anew. */
const isCopy = (listed: Message, stored: Message) =>
  (listed.id === stored.id || (stored.sequence > 0 && listed.sequence === stored.sequence)) &&
  isAtSameTime(listed, stored)

const signOf = (copy: Message, stored: Message): Sign =>
  copy.segments.length === 0 && plainText(stored.segments) !== '' ? 'blank' : 'present'

/** For a message with no copy. It may be listed under another number, and what we sent in another form too. */
function signAmong(unmatched: Message[], stored: Message, selfId: number): Sign {
  const { id, sender, segments } = stored
  const mayBeIt = (listed: Message) =>
    listed.id === id ||
    (listed.sender.userId === sender.userId &&
      (sender.userId === selfId ? isAtSameTime(listed, stored) : plainText(listed.segments) === plainText(segments)))
  return unmatched.some(mayBeIt) ? 'unknown' : 'absent'
}

const signById = (qq: QQ, id: number): Promise<Sign> =>
  qq.api.getMessage(id).then(
    ({ isRecalled }) => (isRecalled ? 'blank' : 'present'),
    (error: unknown) => (error instanceof Refusal && error.class === 'missing' ? 'absent' : 'unknown'),
  )
