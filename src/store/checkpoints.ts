import { once } from 'node:events'
import type { Worker } from 'node:worker_threads'
import { folders } from '../core/home.ts'
import { logger } from '../core/log.ts'
import type { Scope } from '../core/scope.ts'
import { SECOND } from '../core/time.ts'
import { startWorker } from '../core/worker.ts'
import { database } from './database.ts'

const PAGES_WORTH_A_WORKER = 4000
/** Writes that never pause keep the log from starting over. At this length SQLite copies what little is left itself. */
const LONGEST_LOG_PAGES = 16_000

/** Copies the write-ahead log into the database on another thread, since that waits for the disk. */
export function checkpointInBackground(root: Scope): void {
  const db = root.use(database)
  let worker: Worker | undefined
  db.get(`PRAGMA wal_autocheckpoint = ${LONGEST_LOG_PAGES}`)

  root.onClose(() => {
    worker?.postMessage('stop')
    return worker && once(worker, 'exit').catch(() => {})
  })
  root.every(SECOND, () => {
    const pages = db.get<{ log: number; checkpointed: number }>('PRAGMA wal_checkpoint(NOOP)')
    if (worker || !pages || pages.log - pages.checkpointed < PAGES_WORTH_A_WORKER) return
    worker = startWorker('checkpoint', { workerData: root.use(folders).databaseFile })
      .on('error', (error) => root.use(logger).debug('没能整理数据库的日志', error))
      .on('exit', () => {
        worker = undefined
      })
  })
}
