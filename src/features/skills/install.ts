import { existsSync } from 'node:fs'
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises'
import { dirname, extname, join, posix } from 'node:path'
import { unzipSync } from 'fflate'
import { Failure } from '../../core/failure.ts'
import type { Scope } from '../../core/scope.ts'
import { describeSize, MEGABYTE } from '../../core/size.ts'
import { decodeText } from '../../core/text-file.ts'
import { safeFileName } from '../../files/confine.ts'
import { tooLarge } from '../../media/identify.ts'
import { MOST_FILES } from './files.ts'
import { parseSkill } from './skill.ts'
import { LARGEST_SKILL_FILE, MANIFESTS, skills } from './skills.ts'

const LARGEST_UNPACKED = 50 * MEGABYTE

/** By path within the skill's folder. */
type Files = Map<string, Uint8Array>

const isManifest = (path: string) => MANIFESTS.includes(posix.basename(path).toLowerCase())

/** Adds a skill from its `SKILL.md` or an archive of its folder, whole or not at all. It never replaces one. */
export async function installSkill(scope: Scope, fileName: string, bytes: Uint8Array): Promise<string> {
  const isArchive = /\.(zip|skill)$/i.test(fileName)
  const files = isArchive ? skillIn(unpack(fileName, bytes)) : new Map([[`SKILL${extname(fileName)}`, bytes]])
  const [manifest, written] = [...files].find(([path]) => MANIFESTS.includes(path.toLowerCase())) ?? []
  if (!manifest || !written) {
    throw new Failure('param', `${fileName} 不是技能`, { hint: '上传 SKILL.md，或带有 SKILL.md 的 zip 压缩包' })
  }
  if (written.length > LARGEST_SKILL_FILE) throw tooLarge(manifest, LARGEST_SKILL_FILE)
  const shown = isArchive ? manifest : fileName
  const { name } = parseSkill(fileName.replace(/(\.skill)?\.\w+$/i, ''), shown, decodeText(written, shown))

  const store = scope.use(skills)
  // With a leading dot the folder would be hidden.
  const target = join(store.folder, safeFileName(name).replace(/^\.+/, '_'))
  if (existsSync(target) || (await store.list()).skills.some((skill) => skill.name === name)) {
    throw new Failure('param', `已经有叫 ${name} 的技能了`, { hint: '先删掉它，或换个 name' })
  }
  await mkdir(store.folder, { recursive: true, mode: 0o700 })
  const staging = await mkdtemp(join(store.folder, '.new-'))
  try {
    for (const [path, content] of files) {
      const file = join(staging, ...path.split('/').map(safeFileName))
      await mkdir(dirname(file), { recursive: true })
      await writeFile(file, content)
    }
    await rename(staging, target)
  } finally {
    await rm(staging, { recursive: true, force: true })
  }
  await store.list()
  return name
}

function unpack(fileName: string, bytes: Uint8Array): Files {
  let [count, size] = [0, 0]
  try {
    const entries = unzipSync(bytes, {
      filter(entry) {
        if (/[/\\]$|(^|[/\\])(\.|__MACOSX)/.test(entry.name)) return false
        size += Math.max(entry.originalSize, entry.size)
        if (++count <= MOST_FILES && size <= LARGEST_UNPACKED) return true
        throw new Failure('limit', `一个技能最多 ${MOST_FILES} 个文件、${describeSize(LARGEST_UNPACKED)}`)
      },
    })
    return new Map(Object.entries(entries).map(([path, content]) => [readable(path).replaceAll('\\', '/'), content]))
  } catch (error) {
    throw error instanceof Failure ? error : new Failure('param', `${fileName} 不是 zip 压缩包，或已损坏`)
  }
}

/** Windows and macOS do not mark the encoding of the names in an archive, so those arrive as one character per byte. */
function readable(path: string): string {
  const bytes = Buffer.from(path, 'latin1')
  return bytes.toString('latin1') === path ? decodeText(bytes, path, { isStrict: false }) : path
}

/** The folder that holds the outermost manifest. */
function skillIn(files: Files): Files {
  const folders = [...files.keys()].filter(isManifest).map((path) => path.replace(/[^/]+$/, ''))
  const [outermost = ''] = folders.sort((a, b) => a.length - b.length)
  if (!folders.every((folder) => folder.startsWith(outermost))) {
    throw new Failure('param', '压缩包里有不止一个技能', { hint: '每个技能单独压缩' })
  }
  const inside = [...files].filter(([path]) => path.startsWith(outermost))
  return new Map(inside.map(([path, content]) => [path.slice(outermost.length), content]))
}
