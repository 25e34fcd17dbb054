import { setTimeout as delay } from 'node:timers/promises'
import { parentPort, workerData } from 'node:worker_threads'
import { DatabaseSync } from '@photostructure/sqlite'

// Stays as long as a rush lasts, then gives its memory back.
const PAUSE_MS = 100
const PAGES_IN_A_RUSH = 200

let isStopping = false
parentPort?.once('message', () => {
  isStopping = true
})
parentPort?.unref()

const db = new DatabaseSync(workerData, { timeout: 1000 })
const uncopiedPages = (): number => {
  const { log, checkpointed } = db.prepare('PRAGMA wal_checkpoint(NOOP)').get()
  return log - checkpointed
}
try {
  do {
    db.exec('PRAGMA wal_checkpoint(PASSIVE)')
    await delay(PAUSE_MS)
  } while (!isStopping && uncopiedPages() >= PAGES_IN_A_RUSH)
} finally {
  db.close()
}
