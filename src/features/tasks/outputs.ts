import { constants } from 'node:fs'
import { mkdir, open, readdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Failure } from '../../core/failure.ts'
import { accountService, type Scope } from '../../core/scope.ts'
import { digestOf } from '../../media/cache.ts'
import type { Database } from '../../store/database.ts'
import { taskTables } from './tables.ts'
import { tasks } from './tasks.ts'

export interface OutputFile {
  id: number
  taskId: number
  name: string
  size: number
  digest: string
  isSent: boolean
}

/** The files that tasks delivered, as copies that no sandbox can reach. Changed content gets a new id. */
export class Outputs {
  readonly #scope: Scope
  readonly #db: Database

  constructor(scope: Scope) {
    this.#scope = scope
    this.#db = scope.use(taskTables)
  }

  list(taskId: number): OutputFile[] {
    const sql = 'SELECT id, name, size, digest, is_sent AS sent FROM task_files WHERE task_id = ? ORDER BY id'
    const rows = this.#db.all<Omit<OutputFile, 'taskId' | 'isSent'> & { sent: number }>(sql, taskId)
    return rows.map(({ sent, ...file }) => ({ ...file, taskId, isSent: sent === 1 }))
  }

  /** Makes these the task's files. If `files` throws, the earlier ones are all still there. */
  async replace(taskId: number, files: AsyncIterable<{ name: string; bytes: Buffer }>): Promise<void> {
    const folder = this.#folderOf(taskId)
    await mkdir(folder, { recursive: true, mode: 0o700 })
    const kept: { name: string; size: number; digest: string }[] = []
    for await (const { name, bytes } of files) {
      const digest = digestOf(bytes)
      await writeFile(join(folder, digest), bytes)
      kept.push({ name, size: bytes.length, digest })
    }
    this.#db.transaction(() => {
      for (const { id, name, digest } of this.list(taskId)) {
        if (!kept.some((file) => file.name === name && file.digest === digest))
          this.#db.run('DELETE FROM task_files WHERE id = ?', id)
      }
      const insert = 'INSERT OR IGNORE INTO task_files (task_id, name, size, digest) VALUES (?, ?, ?, ?)'
      for (const { name, size, digest } of kept) this.#db.run(insert, taskId, name, size, digest)
    })
    for (const name of await readdir(folder)) {
      if (!kept.some(({ digest }) => digest === name)) await rm(join(folder, name), { force: true })
    }
  }

  /** The very bytes that were collected, or a failure. */
  async read({ taskId, name, size, digest }: OutputFile): Promise<Buffer> {
    const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK
    const file = await open(join(this.#folderOf(taskId), digest), flags).catch(() => undefined)
    try {
      const stats = await file?.stat()
      const bytes = stats?.isFile() && stats.size === size ? await file?.readFile() : undefined
      if (bytes && digestOf(bytes) === digest) return bytes
      throw new Failure('denied', `${name} 在交付之后被改动或删除了`, { hint: '用 task 的 continue 让任务重新交付' })
    } finally {
      await file?.close()
    }
  }

  markSent({ id }: OutputFile): void {
    this.#db.run('UPDATE task_files SET is_sent = 1 WHERE id = ?', id)
  }

  #folderOf(taskId: number): string {
    return join(this.#scope.use(tasks).folderOf(taskId), 'out')
  }
}

export const outputs = accountService('task outputs', (scope) => new Outputs(scope))
