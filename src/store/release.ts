import { setImmediate as nextTurn } from 'node:timers/promises'

/**
 * Makes closed databases let go of their files, which must happen before those are moved or, on Windows, deleted.
 * The binding frees a statement only when it is collected, and SQLite holds the file until the last one is freed.
 */
export async function releaseDatabaseFiles(): Promise<void> {
  // A session inside the process: it opens no port.
  const session = new (await import('node:inspector/promises')).Session()
  session.connect()
  // Waiting for the inspector does not by itself keep the process alive.
  const alive = setInterval(() => {}, 1000)
  try {
    await session.post('HeapProfiler.collectGarbage')
    await nextTurn()
  } finally {
    clearInterval(alive)
    session.disconnect()
  }
}
