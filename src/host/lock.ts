import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { Failure } from '../core/failure.ts'
import { requireWritable } from '../core/file-access.ts'
import { foldersOf } from '../core/home.ts'
import type { Disposer } from '../core/scope.ts'

/** Claims a home for this process. SQLite's file lock works on every system and ends with the process. */
export function lockHome(home: string): Disposer {
  const { data } = foldersOf(home)
  mkdirSync(data, { recursive: true, mode: 0o700 })
  const path = join(data, 'host.lock')
  requireWritable(data, path)
  const lock = new DatabaseSync(path)
  try {
    lock.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE')
  } catch (cause) {
    lock.close()
    throw new Failure('config', `已经有一个 baibao start 在使用 ${home}`, {
      hint: '先停掉它，或用 --home 换一个目录',
      cause,
    })
  }
  return () => lock.close()
}
