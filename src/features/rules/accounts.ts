import QuickLRU from 'quick-lru'
import { type Scope, sharedService } from '../../core/scope.ts'
import type { Occasion } from './occasion.ts'

const EVENTS_REMEMBERED = 500

/** The host's accounts. Each keeps rules of its own, and several may be in one group. */
export const accountsOnDuty = sharedService('accounts on duty', () => new Set<Scope>())

const sightings = sharedService(
  'events seen by rules',
  () => new QuickLRU<string, { seenBy: Set<Scope>; dealt: Set<string> }[]>({ maxSize: EVENTS_REMEMBERED }),
)

/**
 * What any account's rules have done about an event. Each account numbers messages in its own way, so an event is known
 * by its place among what one person did in one second.
 */
export function dealtByAll(account: Scope, { groupId, on, userId, second }: Occasion): Set<string> {
  const key = `${groupId} ${on} ${userId} ${second}`
  const events = account.use(sightings).get(key) ?? []
  const event = events.find(({ seenBy }) => !seenBy.has(account)) ?? { seenBy: new Set(), dealt: new Set() }
  if (event.seenBy.size === 0) account.use(sightings).set(key, [...events, event])
  event.seenBy.add(account)
  return event.dealt
}
