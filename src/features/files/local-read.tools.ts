import type { Stats } from 'node:fs'
import { readFile as read, stat } from 'node:fs/promises'
import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { MEGABYTE } from '../../core/size.ts'
import { decodeText } from '../../core/text-file.ts'
import { explaining } from '../../files/errors.ts'
import { whereIs } from '../../files/save.ts'
import { fitsPattern, walk } from '../../files/walk.ts'
import { HEADER_BYTES, identify } from '../../media/identify.ts'
import { sizeOfFile } from '../../media/source.ts'
import { startOfFile } from '../../media/transfer.ts'
import { localPath } from '../../runtime/fields/media.ts'
import { defineTool } from '../../runtime/tool.ts'
import { page, paging } from '../../runtime/values.ts'

const MOST_ENTRIES = 20_000
const LARGEST_READ = 16 * MEGABYTE

const typeOf = (stats: Stats) => (stats.isDirectory() ? 'directory' : stats.isSymbolicLink() ? 'link' : 'file')

const DOCUMENT = /\.(pdf|docx?|xls[xm]?|pptx?)$/i

function decode(bytes: Buffer, encoding: string | undefined, name: string): string {
  if (encoding === 'base64' || encoding === 'hex') return bytes.toString(encoding)
  try {
    const isUsual = !encoding || /^utf-?8$/.test(encoding)
    const text = isUsual
      ? decodeText(bytes, name)
      : new TextDecoder(encoding.replace(/^utf16/, 'utf-16'), { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n')
    if (!text.includes('\0')) return text
  } catch (error) {
    if (error instanceof RangeError) throw new Failure('param', `encoding：不认识 ${encoding}`)
  }
  throw new Failure('param', `${name} 不是${encoding ? ` ${encoding} ` : ''}文本`, {
    hint: '不是文本的文件用 encoding=base64',
  })
}

export const readFile = defineTool({
  name: 'read_file',
  category: 'file',
  description: '读 data/files 里的文件',
  effect: 'read',
  role: 'owner',
  traits: ['local files'],
  input: z.object({
    file_path: localPath,
    encoding: z
      .string()
      .trim()
      .toLowerCase()
      .min(1)
      .max(30)
      .optional()
      .describe('默认自动识别；也可以是 gbk、base64 等'),
    max_size: z.int().positive().max(LARGEST_READ).default(MEGABYTE).describe('字节'),
  }),
  async run({ file_path: path, encoding, max_size }, { use, signal }) {
    const size = await sizeOfFile(path)
    if (size > max_size) {
      throw new Failure('limit', `${path.relative} 有 ${size} 字节，超过了 max_size（${max_size}）`, {
        hint: size > LARGEST_READ ? '这么大的文件读不了，可以用 send_file_message 发出' : '调大 max_size',
      })
    }
    const bytes = await explaining(path, read(path.absolute))
    const name = path.relative
    if (encoding || !DOCUMENT.test(name)) return { path: name, size, content: decode(bytes, encoding, name) }
    const { extractor } = await import('../../extract/extractor.ts')
    return { path: name, size, content: (await use(extractor).extract({ bytes, name }, { signal })).text }
  },
})

export const listDirectory = defineTool({
  name: 'list_directory',
  category: 'file',
  description: '列出 data/files 或其中一个文件夹的内容',
  effect: 'read',
  role: 'owner',
  traits: ['local files'],
  input: z.object({
    dir_path: localPath.prefault(''),
    recursive: z.boolean().optional(),
    pattern: z
      .string()
      .trim()
      .max(200)
      .refine(
        (pattern) => !/[?/\\]|\{.*,.*\}/.test(pattern),
        '只比对名字，通配符只有 *；文件夹用 dir_path 和 recursive',
      )
      .optional()
      .describe('名字的一部分，或如 *.txt'),
    ...paging,
  }),
  async run({ dir_path, recursive = false, pattern = '', ...range }, { signal }) {
    const rows = []
    for await (const { name, relative, stats } of walk(dir_path, recursive)) {
      signal.throwIfAborted()
      if (!fitsPattern(name, pattern)) continue
      rows.push({
        path: relative,
        type: typeOf(stats),
        size: stats.isFile() ? stats.size : undefined,
        modified: stats.mtime,
      })
      if (rows.length > MOST_ENTRIES)
        throw new Failure('limit', `超过了 ${MOST_ENTRIES} 项`, { hint: '用 pattern 缩小范围' })
    }
    return page(rows, range)
  },
})

export const getFileInfo = defineTool({
  name: 'get_file_info',
  category: 'file',
  description: '查 data/files 里一个文件或文件夹的大小、真实类型和修改时间',
  effect: 'read',
  role: 'owner',
  traits: ['local files'],
  input: z.object({ file_path: localPath }),
  async run({ file_path: path }, { caller }) {
    const stats = await explaining(path, stat(path.absolute))
    const facts = { ...whereIs(path, caller), path: path.relative || '.', type: typeOf(stats), modified: stats.mtime }
    if (!stats.isFile()) return facts
    const { mimeType, extension } = await identify(await startOfFile(path, HEADER_BYTES))
    return { ...facts, size: stats.size, mime_type: extension === 'bin' ? undefined : mimeType }
  },
})
