import { setImmediate as breathe } from 'node:timers/promises'
import { logger } from '../core/log.ts'
import type { Scope } from '../core/scope.ts'
import { erasure } from '../store/erasure.ts'
import { historyTables } from './tables.ts'

const PAGES_AT_ONCE = 50
const UNNOTICED_MS = 50
/** Beyond what goes unnoticed, rewriting takes at most this share of the host's time. */
const TIME_SHARE = 1 / 1000

/**
 * Takes the words of erased messages out of the search index's pages. FTS5 only marks them as deleted until it rewrites
 * the index, so that is done at once while it is small, and the less often the longer it takes.
 */
export function keepIndexScrubbed(scope: Scope): void {
  const db = scope.use(historyTables)
  let isOpen = true
  let isBusy = false
  let notBefore = 0
  let timer: NodeJS.Timeout | undefined

  const latestResidue = () => db.get<{ id: number | null }>('SELECT max(id) AS id FROM index_residue')?.id
  const changes = () => db.get<{ count: number }>('SELECT total_changes() AS count')?.count ?? 0

  /** A negative count starts a merge of the whole index, and a positive one goes on with it. False once it is done. */
  function merge(pages: number): boolean {
    const before = changes()
    db.run(`INSERT INTO message_text (message_text, rank) VALUES ('merge', ?)`, BigInt(pages))
    return changes() - before > 1
  }

  async function scrub(): Promise<void> {
    const residue = latestResidue()
    if (!residue) return
    let spent = 0
    for (let pages = -PAGES_AT_ONCE, hasMore = true; hasMore; pages = PAGES_AT_ONCE) {
      const started = performance.now()
      hasMore = merge(pages)
      spent += performance.now() - started
      await breathe()
      if (!isOpen) return
    }
    db.run('DELETE FROM index_residue WHERE id <= ?', residue)
    db.emptyLog()
    notBefore = performance.now() + Math.max(0, spent - UNNOTICED_MS) / TIME_SHARE
  }

  function schedule(): void {
    if (isBusy || !isOpen || !latestResidue()) return
    isBusy = true
    const run = async () => {
      try {
        await scrub()
        isBusy = false
        schedule()
      } catch (error) {
        isBusy = false
        scope.use(logger).warn('没能从搜索索引里清除已删除的消息', error)
      }
    }
    timer = setTimeout(run, Math.max(0, notBefore - performance.now())).unref()
  }

  scope.onClose(scope.use(erasure).erased.on(schedule))
  scope.onClose(() => {
    isOpen = false
    clearTimeout(timer)
  })
  schedule()
}
