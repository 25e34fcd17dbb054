import { configuration } from '../core/config.ts'
import { logger } from '../core/log.ts'
import { messageSource } from '../core/provenance.ts'
import type { Scope } from '../core/scope.ts'
import { DAY, MINUTE } from '../core/time.ts'
import { clock } from '../store/clock.ts'
import type { Database } from '../store/database.ts'
import { erasure } from '../store/erasure.ts'
import { historySettings } from './settings.ts'
import { historyTables } from './tables.ts'
import { historyWriter } from './writer.ts'

const PRUNE_EVERY = 10 * MINUTE
/** Messages deleted per batch: few enough that no turn waits noticeably. */
const PRUNED_AT_ONCE = 100
const MERGED_PAGES = 12
const DEFAULT_AUTOMERGE = 4

/** Deletes some of what is past its time or over the cap, for every account. True if there may be more. */
export function pruneHistory(scope: Scope): boolean {
  const { keep_days, max_messages } = scope.use(configuration).read(historySettings).history
  const db = scope.use(historyTables)
  const oldest = scope.use(clock).forRetention() - keep_days * DAY
  scope.use(historyWriter).index()
  return db.transaction(() => {
    const expired = db.all<{ record: number; self_id: number; message_id: number }>(
      `DELETE FROM messages WHERE record IN (
         SELECT record FROM (SELECT record, time FROM messages ORDER BY record LIMIT ?)
         WHERE time < ? OR record <= (SELECT max(record) FROM messages) - ?
       ) RETURNING record, self_id, message_id`,
      ...[PRUNED_AT_ONCE, oldest, max_messages],
    )
    if (expired.length > 0) {
      unindex(db, expired)
      scope.use(erasure).expire(expired.map((row) => messageSource(row.self_id, row.message_id)))
      return true
    }
    db.run('DELETE FROM message_days WHERE last < (SELECT min(record) FROM messages)')
    db.run('DELETE FROM message_resources WHERE record = 0 AND time < ?', oldest)
    for (const table of ['unmatched_recalls', 'requests']) db.run(`DELETE FROM ${table} WHERE time < ?`, oldest)
    db.run('DELETE FROM outages WHERE until < ?', oldest)
    db.run('DELETE FROM outage_fills WHERE outage NOT IN (SELECT id FROM outages)')
    return false
  })
}

/**
 * Removes messages from the search index. By default FTS5 rewrites hundreds of pages for 100 deletions; this, a
 * few.
 */
function unindex(db: Database, messages: { record: number }[]): void {
  const tellIndex = (command: string, value: number) =>
    db.run('INSERT INTO message_text (message_text, rank) VALUES (?, ?)', command, BigInt(value))
  tellIndex('automerge', 0)
  for (const { record } of messages) {
    db.run('DELETE FROM message_text WHERE rowid = ?', record)
    db.run('DELETE FROM message_resources WHERE record = ?', record)
  }
  db.run('INSERT INTO index_residue VALUES (NULL)')
  tellIndex('merge', MERGED_PAGES)
  tellIndex('automerge', DEFAULT_AUTOMERGE)
}

export function keepHistoryPruned(scope: Scope): void {
  let next: NodeJS.Immediate | undefined
  const prune = () => {
    clearImmediate(next)
    try {
      if (pruneHistory(scope)) next = setImmediate(prune)
    } catch (error) {
      scope.use(logger).warn('没能清理过期的聊天记录', error)
    }
  }
  scope.every(PRUNE_EVERY, prune)
  scope.onClose(() => clearImmediate(next))
}
