import { appendFile, cp, lstat, mkdir, realpath, rename, rm, rmdir, stat } from 'node:fs/promises'
import { basename, dirname, sep } from 'node:path'
import * as z from 'zod'
import { codeOf, Failure } from '../../core/failure.ts'
import { refuseMaskedEdit } from '../../core/secrets.ts'
import type { LocalPath } from '../../files/confine.ts'
import { explainFileError, explaining } from '../../files/errors.ts'
import { exists, isFolder, makeParent, putInPlace, requireRoom, saveAs, whereIs } from '../../files/save.ts'
import { startOfFile } from '../../media/transfer.ts'
import { localPath } from '../../runtime/fields/media.ts'
import type { CallPlan } from '../../runtime/plan.ts'
import { defineTool } from '../../runtime/tool.ts'

const ENCODINGS = ['utf8', 'utf-8', 'utf16le', 'base64', 'hex'] as const

const LONGEST_CONTENT = 16_000_000
const SAMPLE_BYTES = 64 * 1024

const overwrite = z.boolean().default(false)

/** A call that replaces nothing is an ordinary write. */
function replacing(plan: CallPlan, isReplacing: boolean): void {
  if (isReplacing) plan.details.push('会覆盖已有的文件')
  else plan.effect = 'write'
}

function encode(content: string, encoding: (typeof ENCODINGS)[number]): Buffer {
  const invalid = { base64: /[^\w+/=\s-]|=\s*[^=\s]/, hex: /[^\da-f]/i }
  const isCoded = encoding === 'base64' || encoding === 'hex'
  if (isCoded && (invalid[encoding].test(content) || (encoding === 'hex' && content.length % 2 === 1))) {
    throw new Failure('param', `content：不是有效的 ${encoding}`)
  }
  return Buffer.from(content, encoding)
}

/** A file in two encodings can be read in neither. */
async function requireUtf8(path: LocalPath): Promise<void> {
  const start = await startOfFile(path, SAMPLE_BYTES)
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(start, { stream: true })
  } catch {
    throw new Failure('param', `${path.relative} 不是 UTF-8 文本，追加会变成乱码`, {
      hint: '用 read_file 读出，连同新内容整个重写',
    })
  }
}

function refuseTop({ relative }: LocalPath): void {
  if (!relative) throw new Failure('denied', '不能对 data/files 本身这样做')
}

/** Where a copy or move ends up. As in a shell, a destination that is a folder receives it. */
async function destinationOf(source: LocalPath, destination: LocalPath): Promise<LocalPath> {
  refuseTop(source)
  const real = await explaining(source, realpath(source.absolute))
  const to =
    destination.namesFolder || (await isFolder(destination))
      ? destination.child(basename(source.absolute))
      : destination
  if (`${to.absolute}${sep}`.startsWith(`${source.absolute}${sep}`) || to.absolute === real) {
    throw new Failure('param', `${to.relative} 就是 ${source.relative} 自己，或在它里面`)
  }
  return to
}

export const writeFile = defineTool({
  name: 'write_file',
  category: 'file',
  description: '写 data/files 里的文件；已有的会被覆盖，除非 append',
  effect: 'destructive',
  role: 'owner',
  traits: ['local files'],
  input: z.object({
    file_path: localPath,
    content: z.string().max(LONGEST_CONTENT),
    encoding: z.enum(ENCODINGS).default('utf8'),
    append: z.boolean().optional(),
    create_dirs: z.boolean().default(true),
  }),
  prepare: async ({ file_path, append }, plan) => replacing(plan, !append && (await exists(file_path))),
  summary: ({ file_path, content, append }, { quote }) =>
    `往文件${quote(file_path)}里${append ? '追加' : '写入'}${quote(content)}`,
  async run({ file_path: path, content, encoding, append, create_dirs }, { caller }) {
    const bytes = encode(content, encoding)
    if (!create_dirs) await explaining({ relative: dirname(path.relative) }, stat(dirname(path.absolute)))
    if (!append && content.includes('***') && (await exists(path))) {
      const before = String(await startOfFile(path, LONGEST_CONTENT))
      refuseMaskedEdit(`${path.relative} `, before, content, '用 append，或请主人直接编辑这个文件')
    }
    if (!append) return saveAs(path, [bytes], caller, true)
    await requireRoom(path, true)
    if (/^utf-?8$/.test(encoding) && (await exists(path))) await requireUtf8(path)
    await makeParent(path)
    await explaining(path, appendFile(path.absolute, bytes))
    return { ...whereIs(path, caller), size: (await stat(path.absolute)).size }
  },
})

export const createDirectory = defineTool({
  name: 'create_directory',
  category: 'file',
  description: '在 data/files 里新建文件夹',
  effect: 'write',
  role: 'owner',
  traits: ['local files'],
  input: z.object({ dir_path: localPath, recursive: z.boolean().default(true) }),
  summary: ({ dir_path }, { quote }) => `新建文件夹${quote(dir_path)}`,
  async run({ dir_path: path, recursive }, { caller }) {
    const existed = await isFolder(path)
    if (!recursive) await explaining({ relative: dirname(path.relative) }, stat(dirname(path.absolute)))
    await explaining(path, mkdir(path.absolute, { recursive: true }))
    return { ...whereIs(path, caller), created: !existed }
  },
})

export const deleteFile = defineTool({
  name: 'delete_file',
  category: 'file',
  description: '删除 data/files 里的文件或文件夹，无法恢复',
  effect: 'destructive',
  role: 'owner',
  traits: ['local files'],
  input: z.object({ file_path: localPath, recursive: z.boolean().optional().describe('连同文件夹里的内容') }),
  prepare: ({ file_path }) => refuseTop(file_path),
  summary: ({ file_path, recursive }, { quote }) => `删除${quote(file_path)}${recursive ? '和里面的全部内容' : ''}`,
  async run({ file_path: path, recursive = false }) {
    try {
      const isBare = (await lstat(path.absolute)).isDirectory() && !recursive
      await (isBare ? rmdir(path.absolute) : rm(path.absolute, { recursive }))
      return { deleted: path.relative }
    } catch (error) {
      if (codeOf(error) !== 'ENOTEMPTY') throw explainFileError(error, path.relative)
      throw new Failure('param', `${path.relative} 不是空文件夹`, { hint: '要连同内容一起删，设 recursive' })
    }
  },
})

const sourceAndDestination = z.object({ source: localPath, destination: localPath, overwrite })

async function prepareTransfer(
  args: { source: LocalPath; destination: LocalPath; overwrite: boolean },
  plan: CallPlan,
) {
  const to = await destinationOf(args.source, args.destination)
  await requireRoom(to, args.overwrite)
  replacing(plan, await exists(to))
}

export const copyFile = defineTool({
  name: 'copy_file',
  category: 'file',
  description: '在 data/files 里复制文件或文件夹',
  effect: 'destructive',
  role: 'owner',
  traits: ['local files'],
  input: sourceAndDestination,
  prepare: prepareTransfer,
  summary: ({ source, destination }, { quote }) => `把${quote(source)}复制到${quote(destination)}`,
  async run({ source, destination, overwrite }, { caller }) {
    const to = await destinationOf(source, destination)
    // A link within may lead out of the files folder, so none is copied.
    const filter = (path: string) => lstat(path).then((found) => !found.isSymbolicLink())
    await putInPlace(to, overwrite, async (partial) =>
      cp(await realpath(source.absolute), partial, { recursive: true, filter }),
    )
    return whereIs(to, caller)
  },
})

export const moveFile = defineTool({
  name: 'move_file',
  category: 'file',
  description: '在 data/files 里移动文件或文件夹，或给它改名',
  effect: 'destructive',
  role: 'owner',
  traits: ['local files'],
  input: sourceAndDestination,
  prepare: prepareTransfer,
  summary: ({ source, destination }, { quote }) => `把${quote(source)}移到${quote(destination)}`,
  async run({ source, destination }, { caller }) {
    const to = await destinationOf(source, destination)
    await makeParent(to)
    await explaining(to, rename(source.absolute, to.absolute))
    return whereIs(to, caller)
  },
})
