import { constants, createWriteStream, existsSync, lstatSync } from 'node:fs'
import { copyFile, mkdir, readdir, rename, stat, utimes, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { DatabaseSync } from '@photostructure/sqlite'
import { onExit } from 'signal-exit'
import { create } from 'tar'
import { codeOf } from '../../core/failure.ts'
import { VERSION } from '../../core/version.ts'
import { ARCHIVE_FORMAT, belongsInBackup, CONFIG, DATABASES, MANIFEST } from './layout.ts'
import { openWorkspace } from './workspace.ts'

/** Writes a home into one archive, which appears whole or not at all. Returns what it had to leave out. */
export async function packHome(home: string, file: string): Promise<string[]> {
  const workspace = openWorkspace(home, 'packing')
  const forget = onExit(workspace.remove)
  const copy = workspace.folder
  try {
    // Copied first, because a running host may change a file between tar's measuring it and reading it.
    const leftOut = [...(await copyEntry(home, copy, CONFIG)), ...(await copyEntry(home, copy, 'data'))]
    await writeFile(join(copy, MANIFEST), JSON.stringify({ format: ARCHIVE_FORMAT, version: VERSION }))
    const archive = create({ cwd: copy, gzip: { level: 1 }, strict: true }, await readdir(copy))
    const partial = workspace.partialFor(file)
    await pipeline(archive, createWriteStream(partial, { mode: 0o600, flush: true }))
    await rename(partial, file)
    return leftOut
  } finally {
    forget()
    workspace.remove()
  }
}

/** Links are followed down to `data/tools` and its like. A deeper one may be a tool's work, and point anywhere. */
async function copyEntry(home: string, copy: string, path: string): Promise<string[]> {
  const [source, target] = [join(home, path), join(copy, path)]
  try {
    const stats = await stat(source)
    await mkdir(stats.isDirectory() ? target : dirname(target), { recursive: true })
    if (stats.isDirectory()) return await copyFolder(home, copy, path)
    if (!stats.isFile()) return [path]
    if (DATABASES.includes(path)) snapshot(source, target)
    else await copyFile(source, target, constants.COPYFILE_FICLONE)
    await utimes(target, stats.atime, stats.mtime)
  } catch (error) {
    if (codeOf(error) !== 'ENOENT' || existsSync(source)) throw error
    // A file that was just deleted is no loss. One still listed is a broken link, or has a name that Node cannot encode.
    if (path.includes('\ufffd') || lstatSync(source, { throwIfNoEntry: false })) return [path]
  }
  return []
}

async function copyFolder(home: string, copy: string, folder: string): Promise<string[]> {
  const leftOut: string[] = []
  for (const entry of await readdir(join(home, folder), { withFileTypes: true })) {
    const path = `${folder}/${entry.name}`
    if (!belongsInBackup(path)) continue
    if (entry.isSymbolicLink() && folder !== 'data') leftOut.push(path)
    else leftOut.push(...(await copyEntry(home, copy, path)))
  }
  return leftOut
}

/** One read transaction, so the copy is consistent and writers carry on. Unlike plain VACUUM, it keeps every rowid. */
function snapshot(source: string, target: string): void {
  const db = new DatabaseSync(source, { timeout: 5000 })
  try {
    // A prepared statement would hold the file open.
    db.exec(`VACUUM INTO '${target.replaceAll("'", "''")}'`)
  } finally {
    db.close()
  }
}
