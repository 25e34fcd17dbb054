import { withShortIds } from '../core/open-id.ts'
import type { Chat } from '../qq/chat.ts'

/** Where something remembered belongs: a group, a person in private, a person within a group, or with neither, everywhere. */
export interface Place {
  /** 0 for none. */
  group_id: number
  /** 0 for none. */
  user_id: number
}

/** What a query may see. Stores take one with every read, so nothing outside it can be returned. */
export type Reach = readonly Place[] | { person: number } | { group: number } | 'everything'

export const GLOBAL: Place = { group_id: 0, user_id: 0 }

const SPELLING = /^(?:global|user:(\d{1,15})|group:(\d{1,15})(?::user:(\d{1,15}))?)$/

export function parsePlace(text: string): Place | undefined {
  const [matched, user, group, member] = SPELLING.exec(withShortIds(text)) ?? []
  return matched ? { group_id: Number(group ?? 0), user_id: Number(user ?? member ?? 0) } : undefined
}

export function placeName({ group_id, user_id }: Place): string {
  return [group_id && `group:${group_id}`, user_id && `user:${user_id}`].filter(Boolean).join(':') || 'global'
}

export const placeOf = ({ group_id, user_id }: Place): Place => ({ group_id, user_id })

/** The narrowest place that a chat and a speaker make. */
export function ownPlace(chat: Chat | undefined, userId: number | undefined): Place {
  return { group_id: chat?.type === 'group' ? chat.id : 0, user_id: userId ?? 0 }
}

/** A place and those that contain it. A person's private place is never among a group's. */
export function placesAround(place: Place): Place[] {
  const wider = place.group_id && place.user_id ? [{ group_id: place.group_id, user_id: 0 }] : []
  return place.group_id || place.user_id ? [place, ...wider, GLOBAL] : [GLOBAL]
}

/** A condition on a table with `self_id`, `group_id` and `user_id`, and the values for it. */
export function within(selfId: number, reach: Reach, table = ''): [sql: string, ...values: number[]] {
  const of = table && `${table}.`
  if (reach === 'everything') return [`${of}self_id = ?`, selfId]
  if ('person' in reach) return [`${of}self_id = ? AND ${of}user_id = ?`, selfId, reach.person]
  if ('group' in reach) return [`${of}self_id = ? AND ${of}group_id = ?`, selfId, reach.group]
  const each = reach.map(() => `(${of}self_id = ? AND ${of}user_id = ? AND ${of}group_id = ?)`)
  return [`(${each.join(' OR ') || '0'})`, ...reach.flatMap(({ group_id, user_id }) => [selfId, user_id, group_id])]
}
