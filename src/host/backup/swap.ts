import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
} from 'node:fs'

import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { Failure, messageOf } from '../../core/failure.ts'
import { writePrivateFile } from '../../core/text-file.ts'
import { backupsFolder, CONFIG, DATABASES, staysInPlace, timeStamp } from './layout.ts'

export interface Swap {
  /** The folder that holds the replaced files, laid out as a home. */
  replaced: string
  undo(): void
}

/** Exchanges a home's contents for an unpacked backup's. The caller holds the home's lock, and has nothing open in it. */
export function swapHome(home: string, unpacked: string): Swap {
  for (const path of DATABASES) requireUnused(join(home, path))
  const replaced = mkdtempSync(join(backupsFolder(home), `replaced-${timeStamp()}-`))
  let isEmptied = false
  const putDataBack = () => {
    // Undoing also discards whatever a host has written since the swap.
    if (isEmptied) moveData(home, mkdtempSync(join(unpacked, 'undone-')))
    moveData(replaced, home)
  }
  try {
    copyConfig(home, replaced)
    moveData(home, replaced)
    isEmptied = true
    moveData(unpacked, home)
    copyConfig(unpacked, home)
  } catch (cause) {
    putDataBack()
    rmSync(replaced, { recursive: true })
    throw new Failure('config', `没能替换 ${home} 里的文件，已保持原样：${messageOf(cause)}`, { cause })
  }
  return {
    replaced,
    undo() {
      putDataBack()
      copyConfig(replaced, home)
      rmSync(replaced, { recursive: true })
    },
  }
}

/** Entry by entry, since `data/` may be a mount point and holds the lock. */
function moveData(from: string, to: string): void {
  for (const folder of [from, to]) mkdirSync(join(folder, 'data'), { recursive: true, mode: 0o700 })
  for (const path of readdirSync(join(from, 'data')).map((name) => `data/${name}`)) {
    if (!staysInPlace(path)) renameSync(join(from, path), join(to, path))
  }
}

/** Copied rather than moved, so that a `config.yaml` that is a link stays one. */
function copyConfig(from: string, to: string): void {
  const [source, target] = [join(from, CONFIG), join(to, CONFIG)]
  if (!existsSync(source)) rmSync(target, { force: true })
  else writePrivateFile(existsSync(target) ? realpathSync(target) : target, readFileSync(source))
}

/** Refuses while another process has the database open: it would go on writing to the old file. A damaged one passes. */
function requireUnused(path: string): void {
  if (!existsSync(path)) return
  const db = new DatabaseSync(path, { timeout: 1000 })
  try {
    db.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT')
  } catch (cause) {
    if (!messageOf(cause).includes('database is locked')) return
    throw new Failure('config', `还有别的程序开着 ${path}，没有改动任何东西`, {
      hint: '先关掉正在使用 baibao mcp 的客户端',
      cause,
    })
  } finally {
    db.close()
  }
}
