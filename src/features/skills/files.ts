import { readFile } from 'node:fs/promises'
import { join, posix } from 'node:path'
import { Failure } from '../../core/failure.ts'
import type { Scope } from '../../core/scope.ts'
import { decodeText } from '../../core/text-file.ts'
import { LocalPath } from '../../files/confine.ts'
import { explaining } from '../../files/errors.ts'
import { type Entry, walk } from '../../files/walk.ts'
import { identify, tooLarge } from '../../media/identify.ts'
import type { Skill } from './skill.ts'
import { LARGEST_SKILL_FILE, skills } from './skills.ts'

export const MOST_FILES = 1000
const LEADS_OUT = /^(\.\.(\/|$)|[/~]|[a-z]+:)/i

/** Hidden files are left out: a cloned skill may hold `.git` or `.env`. */
async function entriesOf(folder: LocalPath, found: Entry[] = []): Promise<Entry[]> {
  for await (const entry of walk(folder, false)) {
    if (found.length >= MOST_FILES) break
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue
    if (entry.stats.isDirectory()) await entriesOf(folder.child(entry.name), found)
    else found.push(entry)
  }
  return found
}

async function contentsOf(scope: Scope, { id }: Skill) {
  const folder = join(scope.use(skills).folder, id)
  // A skill that is a single file has no folder.
  return { folder, entries: await entriesOf(new LocalPath(folder, '')).catch(() => []) }
}

export async function skillFiles(scope: Scope, skill: Skill): Promise<{ path: string; size: number }[]> {
  const { entries } = await contentsOf(scope, skill)
  return entries
    .filter(({ stats }) => stats.isFile())
    .map(({ relative, stats }) => ({ path: relative, size: stats.size }))
}

/** `given` only chooses among the files that `skillFiles` lists. It never reaches the disk itself. */
export async function skillFileText(scope: Scope, skill: Skill, given: string): Promise<string> {
  const path = posix.normalize(given.trim().replaceAll('\\', '/'))
  const { folder, entries } = await contentsOf(scope, skill)
  const entry = entries.find(({ relative }) => relative === path)
  const isLinked = entries.some(({ relative, stats }) => !stats.isFile() && `${path}/`.startsWith(`${relative}/`))
  if (isLinked || (!entry && LEADS_OUT.test(path))) {
    throw new Failure('denied', `${given} 不在技能 ${skill.name} 的文件夹里，不允许访问`)
  }
  if (!entry) throw new Failure('param', `技能 ${skill.name} 里没有 ${given}`, { hint: '用 list_skill_files 查看' })
  if (entry.stats.size > LARGEST_SKILL_FILE) throw tooLarge(path, LARGEST_SKILL_FILE)
  const bytes = await explaining(entry, readFile(join(folder, entry.relative)))
  try {
    return decodeText(bytes, `data/skills/${skill.id}/${path}`)
  } catch (error) {
    const { extension } = await identify(bytes)
    throw extension === 'bin' ? error : new Failure('param', `${path} 是 ${extension} 文件，不是文本`)
  }
}
