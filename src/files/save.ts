import { randomUUID } from 'node:crypto'
import { lstat, mkdir, rename, rm, stat, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { Failure } from '../core/failure.ts'
import type { LocalPath } from './confine.ts'
import { explaining } from './errors.ts'

export const exists = (path: LocalPath): Promise<boolean> => lstat(path.absolute).then(Boolean, () => false)

export const isFolder = (path: LocalPath): Promise<boolean> =>
  stat(path.absolute).then(
    (found) => found.isDirectory(),
    () => false,
  )

/** Refuses a place that is taken, unless by a file that may be overwritten. */
export async function requireRoom(path: LocalPath, overwrite: boolean): Promise<void> {
  if (await isFolder(path)) throw new Failure('param', `${path.relative || 'data/files'} 是已有的文件夹`)
  if (path.namesFolder) throw new Failure('param', `${path.relative}/ 是文件夹的写法，后面还缺文件名`)
  if (!overwrite && (await exists(path))) {
    throw new Failure('param', `${path.relative} 已经存在`, { hint: '换个名字；确实要覆盖时，用带 overwrite 的工具' })
  }
}

export async function makeParent(path: LocalPath): Promise<void> {
  await explaining({ relative: dirname(path.relative) }, mkdir(dirname(path.absolute), { recursive: true }))
}

/** Has `fill` make the content beside its place, then moves it in: a failure halfway leaves what was there untouched. */
export async function putInPlace(path: LocalPath, overwrite: boolean, fill: (partial: string) => Promise<void>) {
  await requireRoom(path, overwrite)
  await makeParent(path)
  const partial = join(dirname(path.absolute), `.${randomUUID()}.part`)
  try {
    await explaining(path, fill(partial))
    // A download takes long enough for something else to have taken the name.
    await requireRoom(path, overwrite)
    await explaining(path, rename(partial, path.absolute))
  } finally {
    await rm(partial, { recursive: true, force: true })
  }
}

type Reader = { via: string }

/** An MCP client's user has no other way to learn the folder. A chat is never told it: it often holds a user name. */
export const whereIs = (path: LocalPath, { via }: Reader) =>
  via === 'stdio' || via === 'http' ? { full_path: path.absolute, path: path.relative } : { path: path.relative }

type Content = AsyncIterable<Uint8Array> | Iterable<Uint8Array>

/** `content` may be a function, so that nothing is fetched for a place that is taken. */
export async function saveAs(
  path: LocalPath,
  content: Content | (() => Promise<Content>),
  reader: Reader,
  overwrite = false,
) {
  await putInPlace(path, overwrite, async (partial) =>
    writeFile(partial, typeof content === 'function' ? await content() : content),
  )
  return { ...whereIs(path, reader), size: (await stat(path.absolute)).size }
}
