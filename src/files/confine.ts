import { lstat, mkdir, realpath } from 'node:fs/promises'
import { dirname, extname, isAbsolute, join, relative, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Failure } from '../core/failure.ts'
import { folders, hasHome } from '../core/home.ts'
import type { Scope } from '../core/scope.ts'
import { explainFileError } from './errors.ts'

/** A place inside the files folder. It need not exist. */
export class LocalPath {
  readonly absolute: string
  /** From the files folder, with `/`, and empty for the folder itself. The only spelling to show. */
  readonly relative: string
  /** It was written with a slash at its end. */
  readonly namesFolder: boolean

  constructor(absolute: string, relative: string, namesFolder = false) {
    this.absolute = absolute
    this.relative = relative
    this.namesFolder = namesFolder
  }

  /** An entry of this folder. `name` comes from the disk, not from a caller. */
  child(name: string): LocalPath {
    return new LocalPath(join(this.absolute, name), this.relative ? `${this.relative}/${name}` : name)
  }

  /** For a confirmation question, which a whole group may read. */
  toJSON(): string {
    return this.relative || 'data/files'
  }
}

/** A drive, a share, the root, a home folder or a URL. */
const ANCHORED = /^([a-z][a-z\d+.-]*:|\/|~(\/|$))/i
const WINDOWS_DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)/i
/** Disks allow 255, and a name may yet gain a number or an extension. */
const LONGEST_NAME_BYTES = 240
const UNPORTABLE = /[<>"|?*\p{Cc}]|[. ]$/u

const outside = (given: string) =>
  new Failure('denied', `${given.slice(0, 200)} 不在 data/files 里，不允许访问`, {
    hint: '只能用 data/files 里的相对路径，如 notes/a.txt',
  })

/**
 * Where a path that someone wrote leads, or `denied` if that is outside the files folder, by its spelling or through
 * a link. Windows' rules hold on every system, so that a path means the same everywhere.
 */
export async function confine(scope: Scope, given: string): Promise<LocalPath> {
  if (!scope.use(hasHome)) throw outside(given)
  const folder = scope.use(folders).files
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 })
    const root = await realpath(folder)
    const names = namesIn(fromFolder(given, [folder, root]), given)
    const absolute = join(root, ...names)
    if (!(await staysWithin(root, absolute))) throw outside(given)
    return new LocalPath(absolute, names.join('/'), /[\\/]"?\s*$/.test(given))
  } catch (error) {
    throw explainFileError(error, given)
  }
}

/** A name from elsewhere, such as a URL or a message, made fit to be one name in a path. */
export function safeFileName(name: string): string {
  const cleaned = withinNameLimit(name.replace(/[\\/:<>"|?*\p{Cc}]/gu, '_')).replace(/^[~ ]+|[. ]+$/g, '')
  return WINDOWS_DEVICE.test(cleaned) ? `_${cleaned}` : cleaned || 'file'
}

/** Keeps the start and the extension, and cuts between characters. */
function withinNameLimit(name: string): string {
  const extension = extname(name).length <= 16 ? extname(name) : ''
  const stem = name.slice(0, name.length - extension.length)
  const { read } = new TextEncoder().encodeInto(stem, new Uint8Array(LONGEST_NAME_BYTES - Buffer.byteLength(extension)))
  return stem.slice(0, read) + extension
}

function fromFolder(given: string, roots: string[]): string {
  // Windows Explorer's "copy as path" adds the quotes.
  const path = given
    .trim()
    .replace(/^"(.*)"$/, '$1')
    .replaceAll('\\', '/')
  if (!ANCHORED.test(path)) return path.replace(/^(\.\/)?data\/files(\/|$)/, '')
  const absolute = /^file:/i.test(path) ? pathOfUrl(path) : path
  const within = isAbsolute(absolute) ? roots.map((root) => relative(root, absolute)).find(isInward) : undefined
  if (within === undefined) throw outside(given)
  return within.replaceAll(sep, '/')
}

function pathOfUrl(url: string): string {
  try {
    return fileURLToPath(url)
  } catch {
    throw outside(url)
  }
}

function namesIn(path: string, given: string): string[] {
  const names: string[] = []
  for (const name of path.split('/')) {
    if (name === '' || name === '.') continue
    if (name === '..') {
      if (names.pop() === undefined) throw outside(given)
    } else if (WINDOWS_DEVICE.test(name) || name.includes(':') || /^[. ]+$/.test(name)) {
      // On Windows these are a device, an alternate stream and another way to write `..`.
      throw new Failure(
        'denied',
        `${JSON.stringify(name)} 不能做文件名：不能含英文冒号、只有点和空格，或是 CON、NUL 等设备名`,
      )
    } else if (UNPORTABLE.test(name)) {
      throw new Failure('param', `${JSON.stringify(name)} 不能做文件名：不能含 <>"|?* 或控制字符，也不能以点或空格结尾`)
    } else names.push(name)
  }
  return names
}

const isInward = (path: string) => path !== '..' && !path.startsWith(`..${sep}`) && !isAbsolute(path)

/** Judged by the deepest part of the path that exists. A link that leads nowhere could be written through. */
async function staysWithin(root: string, path: string): Promise<boolean> {
  const real = await realpath(path).catch(() => undefined)
  if (real) return isInward(relative(root, real))
  const isBrokenLink = await lstat(path).then(Boolean, () => false)
  return !isBrokenLink && staysWithin(root, dirname(path))
}
