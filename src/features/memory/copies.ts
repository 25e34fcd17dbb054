import { exchanges } from '../../conversation/exchanges.ts'
import { notePersonal, noteRead, type Source } from '../../core/provenance.ts'
import type { Scope } from '../../core/scope.ts'
import { groupChat, privateChat } from '../../qq/chat.ts'
import type { Place } from '../../runtime/place.ts'
import { erasure } from '../../store/erasure.ts'

/** Notes memories, entities or relations as read, and returns them. */
export function noteRecords<Row extends Pick<Place, 'user_id'>>(rows: Row[], sourceOf: (row: Row) => Source): Row[] {
  noteRead(rows.map(sourceOf))
  notePersonal(rows.some(({ user_id }) => user_id !== 0))
  return rows
}

/** The one chat that reads a place. Every chat reads the global one. */
const readerOf = ({ group_id, user_id }: Place) =>
  group_id ? groupChat(group_id) : user_id ? privateChat(user_id) : undefined

/** Erases whatever showed a memory, an entity or a relation, which has been in its place `since` then. */
export function eraseCopies(scope: Scope, source: Source, place: Place, since = 0): void {
  scope.use(exchanges).eraseUntraced(readerOf(place), since)
  scope.use(erasure).erase([source])
}

/** For a store's constructor. Tables that were first made within a transaction would go with it if it failed. */
export const readyToErase = (scope: Scope): void => void scope.use(exchanges)
