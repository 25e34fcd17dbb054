import { createReadStream, existsSync, readFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { createGunzip } from 'node:zlib'
import { extract, Parser, type ReadEntry } from 'tar'
import { Failure, messageOf } from '../../core/failure.ts'
import { Database, NewerDatabase } from '../../store/database.ts'
import { releaseDatabaseFiles } from '../../store/release.ts'
import { ARCHIVE_FORMAT, belongsInBackup, DATABASES, MANIFEST } from './layout.ts'

const damaged = (file: string, why: string, cause?: unknown) =>
  new Failure('param', `${file} 已损坏，或不是 baibao backup 生成的（${why}），没有改动任何东西`, {
    hint: '换一份备份',
    cause,
  })

const tooNew = (file: string) =>
  new Failure('config', `${file} 来自更新版本的 baibao，没有改动任何东西`, { hint: '先升级 baibao' })

/** Reads an archive to its checksum, writing nothing, and refuses it unless it holds a home and nothing else. */
export async function inspectArchive(file: string): Promise<void> {
  let hasManifest = false
  let stray: string | undefined
  const onReadEntry = (entry: ReadEntry) => {
    if (!isAcceptable(entry)) stray ??= entry.path
    hasManifest ||= posix.normalize(entry.path) === MANIFEST
    entry.resume()
  }
  try {
    await pipeline(createReadStream(file), createGunzip(), new Parser({ strict: true, onReadEntry }))
  } catch (error) {
    throw error instanceof Error && 'syscall' in error ? error : damaged(file, messageOf(error), error)
  }
  if (stray !== undefined) {
    throw new Failure('denied', `${file} 里的 ${JSON.stringify(stray)} 是链接，或不属于主目录，没有改动任何东西`)
  }
  if (!hasManifest) throw damaged(file, `缺少 ${MANIFEST}`)
}

function isAcceptable({ type, path }: ReadEntry): boolean {
  const normal = posix.normalize(path)
  if (path.split(/[/\\]/).includes('..')) return false
  if (type === 'Directory') return normal === './' || belongsInBackup(normal)
  return type === 'File' && (normal === MANIFEST || belongsInBackup(normal))
}

/** Unpacks an inspected archive into an empty folder, and checks that this version can use what it holds. */
export async function unpackArchive(file: string, folder: string): Promise<void> {
  await extract({ file, cwd: folder, strict: true, preserveOwner: false, umask: 0o077 })
  try {
    if (JSON.parse(readFileSync(join(folder, MANIFEST), 'utf8')).format > ARCHIVE_FORMAT) throw tooNew(file)
    for (const path of DATABASES.map((name) => join(folder, name)).filter(existsSync)) checkDatabase(path)
  } catch (error) {
    if (error instanceof NewerDatabase) throw tooNew(file)
    if (error instanceof Failure && !error.cause) throw error
    throw damaged(file, messageOf(error instanceof Failure ? error.cause : error), error)
  } finally {
    await releaseDatabaseFiles()
  }
}

function checkDatabase(path: string): void {
  const db = new Database(path)
  try {
    const verdict = db.get<{ quick_check: string }>('PRAGMA quick_check(1)')?.quick_check
    if (verdict !== 'ok') throw new Error(verdict)
  } finally {
    db.close()
  }
}
