import { isUtf8 } from 'node:buffer'
import { createHash } from 'node:crypto'
import { decodeHTML } from 'entities'
import * as z from 'zod'
import { Failure, messageOf } from '../../core/failure.ts'
import { defineTool } from '../../runtime/tool.ts'
import { text } from './fields.ts'

const DEEPEST_JSON = 64
/** Strings, punctuation and spaces. Numbers and words are passed over. */
const JSON_TOKEN = /"(?:[^"\\]+|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g
const HTML_ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' }

export const hash = defineTool({
  name: 'hash',
  category: 'utils',
  description: '计算文本的哈希值',
  effect: 'read',
  role: 'member',
  traits: ['unlogged'],
  input: z.object({ text, algorithm: z.enum(['md5', 'sha1', 'sha256', 'sha512']).default('sha256') }),
  run: ({ text, algorithm }) => ({ algorithm, hash: createHash(algorithm).update(text).digest('hex') }),
})

export const base64Encode = defineTool({
  name: 'base64_encode',
  category: 'utils',
  description: '把文本编码成 Base64',
  effect: 'read',
  role: 'member',
  input: z.object({ text }),
  run: ({ text }) => Buffer.from(text).toString('base64'),
})

export const base64Decode = defineTool({
  name: 'base64_decode',
  category: 'utils',
  description: '把 Base64 解码成文本',
  effect: 'read',
  role: 'member',
  input: z.object({ base64: text }),
  run({ base64 }) {
    const digits = base64.replace(/^\s*data:[^,]*,|\s/g, '').replace(/={1,2}$/, '')
    if (/[^\w+/-]/.test(digits) || digits.length % 4 === 1) throw new Failure('param', '这不是完整有效的 Base64')
    const bytes = Buffer.from(digits, 'base64')
    if (isUtf8(bytes)) return bytes.toString()
    throw new Failure('param', `解出来的 ${bytes.length} 个字节不是 UTF-8 文本，开头是 ${bytes.toString('hex', 0, 16)}`)
  },
})

export const urlEncode = defineTool({
  name: 'url_encode',
  category: 'utils',
  description: 'URL 百分号编码或解码',
  effect: 'read',
  role: 'member',
  input: z.object({ text, decode: z.boolean().optional() }),
  run({ text, decode }) {
    try {
      return decode ? decodeURIComponent(text) : encodeURIComponent(text)
    } catch {
      throw new Failure('param', decode ? '其中有残缺的 % 转义，或它不是按 UTF-8 编码的' : '文本里有残缺的字符')
    }
  },
})

export const escapeHtml = defineTool({
  name: 'escape_html',
  category: 'utils',
  description: '转义或还原 HTML 特殊字符',
  effect: 'read',
  role: 'member',
  input: z.object({ text, unescape: z.boolean().optional() }),
  run: (args) =>
    args.unescape
      ? decodeHTML(args.text)
      : args.text.replace(/[&<>"']/g, (special) => HTML_ESCAPES[special] ?? special),
})

export const jsonFormat = defineTool({
  name: 'json_format',
  category: 'utils',
  description: '校验 JSON，并美化或压缩它',
  effect: 'read',
  role: 'member',
  input: z.object({ json: text.trim(), minify: z.boolean().optional() }),
  run({ json, minify }) {
    try {
      JSON.parse(json)
    } catch (error) {
      throw new Failure('param', `这不是有效的 JSON：${messageOf(error)}`)
    }
    // Only the spacing changes: parsing and printing would round long ids and reorder numeric keys.
    return minify ? respaced(json, (token) => token) : indented(json)
  },
})

const respaced = (json: string, write: (token: string) => string) =>
  json.replace(JSON_TOKEN, (token) => (/^\s/.test(token) ? '' : write(token.replace(/^([{[])\s+/, '$1'))))

function indented(json: string): string {
  let depth = 0
  const lineAt = (change: number) => {
    depth += change
    if (depth > DEEPEST_JSON) throw new Failure('limit', `JSON 嵌套超过了 ${DEEPEST_JSON} 层`)
    return `\n${'  '.repeat(depth)}`
  }
  return respaced(json, (token) => {
    if (token === '{' || token === '[') return token + lineAt(1)
    if (token === '}' || token === ']') return lineAt(-1) + token
    return token === ',' ? token + lineAt(0) : token === ':' ? ': ' : token
  })
}
