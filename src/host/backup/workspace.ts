import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { backupsFolder } from './layout.ts'

const WORKSPACE = /^(?:un)?packing-([\w-]+)$/

/** A folder for a backup or a restore in progress. Its process holds a lock beside it, which ends when that does. */
export interface Workspace {
  folder: string
  /** Names a temporary file beside `file`, which goes when the workspace does. */
  partialFor(file: string): string
  remove(): void
}

export function openWorkspace(home: string, purpose: 'packing' | 'unpacking'): Workspace {
  mkdirSync(backupsFolder(home), { recursive: true, mode: 0o700 })
  clearAbandoned(home)
  const id = randomUUID()
  const folder = join(backupsFolder(home), `${purpose}-${id}`)
  // Locked first, so that the folder is never seen without an owner.
  const lock = lockBeside(folder)
  mkdirSync(folder, { mode: 0o700 })
  return {
    folder,
    partialFor(file) {
      const partial = resolve(`${file}.${id}.tmp`)
      writeFileSync(`${folder}.partial`, partial)
      return partial
    },
    remove: () => remove(folder, id, lock),
  }
}

/** Deletes what a killed backup or restore left behind, which is a whole copy of the home. */
export function clearAbandoned(home: string): void {
  for (const name of existsSync(backupsFolder(home)) ? readdirSync(backupsFolder(home)) : []) {
    const [, id] = WORKSPACE.exec(name) ?? []
    const folder = join(backupsFolder(home), name)
    try {
      if (id) remove(folder, id, lockBeside(folder))
    } catch {
      // Its process is still at work, or it belongs to another user.
    }
  }
}

/** Throws if another process holds it. */
function lockBeside(folder: string) {
  const lock = new DatabaseSync(`${folder}.lock`)
  try {
    lock.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE')
    return lock
  } catch (error) {
    lock.close()
    throw error
  }
}

function remove(folder: string, id: string, lock: { close(): void }): void {
  try {
    const partial = existsSync(`${folder}.partial`) ? readFileSync(`${folder}.partial`, 'utf8') : ''
    if (partial.endsWith(`.${id}.tmp`)) rmSync(partial, { force: true })
    for (const path of [`${folder}.partial`, folder]) rmSync(path, { recursive: true, force: true })
  } finally {
    lock.close()
  }
  for (const path of [`${folder}.lock-journal`, `${folder}.lock`]) rmSync(path, { force: true })
}
