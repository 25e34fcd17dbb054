import { type Dirent, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as breathe } from 'node:timers/promises'

const GROUP_FOLDER = /^[1-9]\d{0,14}$/
/** Hidden files, Word's lock files and what Explorer leaves behind. */
const CLUTTER = /^(\.|~\$)|^(thumbs\.db|desktop\.ini)$|(~|\.tmp)$/i
const FILES_PER_BREATH = 200

/** A folder of documents with one audience. */
export interface Shelf {
  /** `shared`, `group:<id>` or `persona:<id>`. */
  key: string
  folder: string
  /** Goes before a document's path, to tell it from those of other shelves. */
  prefix: string
}

export interface ShelvedFile {
  shelf: Shelf
  /** Within the shelf, with `/`. */
  path: string
  size: number
  modified: Date
  /** Changes whenever the content may have. */
  stamp: string
}

export const sharedShelf = (data: string): Shelf => ({ key: 'shared', folder: join(data, 'knowledge'), prefix: '' })

export const groupShelf = (data: string, id: number): Shelf => ({
  key: `group:${id}`,
  folder: join(data, 'knowledge', String(id)),
  prefix: `${id}/`,
})

export const personaShelf = (data: string, id: string): Shelf => ({
  key: `persona:${id}`,
  folder: join(data, 'personas', id, 'knowledge'),
  prefix: 'persona/',
})

function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !CLUTTER.test(name))
  } catch {
    return []
  }
}

const foldersIn = (folder: string) => entriesIn(folder).flatMap((entry) => (entry.isFile() ? [] : entry.name))

export function allShelves(data: string): Shelf[] {
  const groups = foldersIn(sharedShelf(data).folder).filter((name) => GROUP_FOLDER.test(name))
  return [
    sharedShelf(data),
    ...groups.map((id) => groupShelf(data, Number(id))),
    ...foldersIn(join(data, 'personas')).map((id) => personaShelf(data, id)),
  ]
}

/** Folders that nobody reads. One such as `300001 游戏群` was meant for one group, so it must not count as shared. */
export function strayFolders(data: string): string[] {
  return foldersIn(sharedShelf(data).folder)
    .filter((name) => !GROUP_FOLDER.test(name))
    .map((name) => `data/knowledge/${name} 没有被使用：文件夹要只以群号命名，共用的资料直接放在 data/knowledge 里`)
}

/** What a shelf holds now. Links within it are not followed. */
export async function filesOn(shelf: Shelf): Promise<ShelvedFile[]> {
  const files: ShelvedFile[] = []
  const folders = ['']
  for (const within of folders) {
    for (const entry of entriesIn(join(shelf.folder, within))) {
      const path = `${within}${entry.name}`
      if (entry.isDirectory() && shelf.key !== 'shared') folders.push(`${path}/`)
      const stats = entry.isFile() && statSync(join(shelf.folder, path), { throwIfNoEntry: false })
      if (!stats) continue
      const { size, mtime, mtimeMs, ctimeMs } = stats
      files.push({ shelf, path, size, modified: mtime, stamp: `${size} ${mtimeMs} ${ctimeMs}` })
      if (files.length % FILES_PER_BREATH === 0) await breathe()
    }
  }
  return files
}

export const nameOf = ({ shelf, path }: ShelvedFile) => shelf.prefix + path
