import type { Stats } from 'node:fs'
import { lstat, readdir } from 'node:fs/promises'
import type { LocalPath } from './confine.ts'
import { explaining } from './errors.ts'

export interface Entry {
  relative: string
  name: string
  stats: Stats
}

/** What a folder holds, by name. A link is listed and never followed. */
export async function* walk(folder: LocalPath, recursive: boolean): AsyncGenerator<Entry> {
  for (const name of (await explaining(folder, readdir(folder.absolute))).sort()) {
    const path = folder.child(name)
    const stats = await lstat(path.absolute).catch(() => undefined)
    if (stats) yield { relative: path.relative, name, stats }
    if (recursive && stats?.isDirectory()) yield* walk(path, true)
  }
}

/** Whether a name fits a pattern in which `*` stands for anything. Without a `*`, any part of the name may match. */
export function fitsPattern(name: string, pattern: string): boolean {
  const text = name.toLowerCase()
  const [first = '', ...parts] = pattern.toLowerCase().split('*')
  const last = parts.pop()
  if (last === undefined) return text.includes(first)
  let position = text.startsWith(first) ? first.length : -1
  for (const part of parts) {
    const found = position < 0 ? -1 : text.indexOf(part, position)
    position = found < 0 ? -1 : found + part.length
  }
  return position >= 0 && text.length - last.length >= position && text.endsWith(last)
}
