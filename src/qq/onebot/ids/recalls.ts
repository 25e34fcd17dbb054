import type { Chat } from '../../chat.ts'
import { Refusal } from '../../refusal.ts'
import { asFields } from '../../values.ts'
import type { IdGuard } from './guard.ts'
import { CountedLedger } from './ledger.ts'
import { isAlike, type Known } from './sighting.ts'

const SEARCHED_MESSAGES = 50

type State = 'there' | 'emptied' | 'missing' | 'unknown'

async function stateOf(guard: IdGuard, known: Known): Promise<State> {
  // A forward has no segments to lose.
  if (!known.digest) return 'unknown'
  const isCurrent = guard.ledger.isCurrent(known)
  try {
    const record = asFields(await guard.read('get_msg', { message_id: known.wireId }))
    const seen = guard.sight(record, known.chat)
    if (seen && isAlike(seen, known)) return 'there'
    // QQ leaves a grey tip in its place, which has no segments.
    return seen?.digest === '' && isAlike({ ...seen, digest: known.digest }, known) ? 'emptied' : 'unknown'
  } catch (error) {
    return isCurrent && error instanceof Refusal && error.class === 'missing' ? 'missing' : 'unknown'
  }
}

/**
 * The ids of what was recalled, for a notice that has only QQ's sequence number, which no message carries. The latest
 * messages are read again. `time` is the notice's, which Napuketto takes from the message.
 */
export async function findRecalled(guard: IdGuard, chat: Chat, time: number, operatorId: number): Promise<number[]> {
  const { ledger } = guard
  if (!(ledger instanceof CountedLedger)) return []
  const others = ledger.latestIn(chat, SEARCHED_MESSAGES).filter((each) => each.time !== time && ledger.isCurrent(each))
  const suspects = await Promise.all(
    [...ledger.sentAt(chat, time), ...others].map(async (known) => ({ ...known, state: await stateOf(guard, known) })),
  )
  const thatAre = (...states: State[]) => suspects.filter(({ state }) => states.includes(state))
  // After a restart that went unnoticed, all are missing.
  const hasRestarted = thatAre('there').length === 0 && thatAre('missing').length > 1
  const gone = hasRestarted ? thatAre('emptied') : thatAre('emptied', 'missing')
  // What can no longer be read is known by its time alone, if nothing else was said in that second.
  const atTime = suspects.filter((each) => each.time === time && each.state !== 'there')
  // One that still reads as before is known by its time and by its author, who took it back.
  const operators = suspects.filter((each) => each.time === time && each.senderId === operatorId)
  const recalled = gone.length > 0 ? gone : ([atTime, operators].find(({ length }) => length === 1) ?? [])
  for (const known of recalled) if (ledger.isCurrent(known)) ledger.current.delete(known.wireId)
  return recalled.map(({ id }) => id)
}
