import { noteRead, type Source } from '../../core/provenance.ts'
import type { Scope } from '../../core/scope.ts'
import { accountId } from '../../qq/account-id.ts'
import type { Chat } from '../../qq/chat.ts'
import { defineDerivedTables, erasedAs, erasure, lasting } from '../../store/erasure.ts'

/** It is paid for in every turn of the group. */
export const NOTE_CHARS = 300
/** Recalling the message that set a note erases it. That message's growing old does not. */
const KIND = lasting('group note')

const noteTables = defineDerivedTables('group notes', [
  `CREATE TABLE group_notes (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     self_id INTEGER NOT NULL,
     group_id INTEGER NOT NULL,
     author INTEGER,
     text TEXT NOT NULL,
     UNIQUE (self_id, group_id)
   ) STRICT;
   ${erasedAs(KIND, 'group_notes')}`,
])

/** What a group's managers want the bot to keep to in every turn there. */
export interface GroupNote {
  text: string
  /** Null if it was written outside a chat. */
  author: number | null
}

export function noteOf(scope: Scope, chat: Chat): GroupNote | undefined {
  if (chat.type !== 'group') return undefined
  const sql = 'SELECT id, text, author FROM group_notes WHERE self_id = ? AND group_id = ?'
  const note = scope.use(noteTables).get<GroupNote & { id: number }>(sql, scope.use(accountId).known, chat.id)
  if (note) noteRead([`${KIND}:${note.id}`])
  return note
}

/** Replaces the note. An empty text clears it. */
export function setNote(scope: Scope, groupId: number, { text, author }: GroupNote, madeFrom: Source[]): void {
  const db = scope.use(noteTables)
  const key = [scope.use(accountId).known, groupId]
  db.transaction(() => {
    db.run('DELETE FROM group_notes WHERE self_id = ? AND group_id = ?', ...key)
    if (!text) return
    const { id } = db.run('INSERT INTO group_notes VALUES (NULL, ?, ?, ?, ?)', ...key, author, text)
    scope.use(erasure).derive(`${KIND}:${id}`, madeFrom)
  })
}
