import { MIMEType } from 'node:util'
import { Failure } from '../core/failure.ts'
import { describeSize } from '../core/size.ts'
import { decodeText } from '../core/text-file.ts'
import { readHtml } from './html/read.ts'
import { type Content, LARGEST_TEXT, type Sheet, type Source } from './jobs.ts'
import { readPdf } from './pdf.ts'
import { sheetOf } from './tables/rows.ts'
import { type Table, tableText } from './tables/table.ts'
import { decodeAsBrowser } from './text.ts'

type TextFormat = 'html' | 'json' | 'csv' | 'text'

const SAYS_NOTHING = /^$|\/(octet-stream|unknown|x-download|force-download|\*)$/
/** Windows servers give a CSV this type, and many systems export a web page under it. */
const SAYS_OFFICE = /^application\/(msword|vnd\.ms-excel)$/
const LOOKS_LIKE_HTML = /^(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body|meta|title|div|table|h1|p|!--)[\s>]/i
const OLD_OFFICE = '\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1'

export async function contentOf(source: Source): Promise<Content> {
  const opened = await open(source)
  if (!Array.isArray(opened)) return opened
  const texts = opened.map(({ name, grid, note }) => [name && `## ${name}`, tableText(grid), note])
  return { title: '', text: texts.flat().filter(Boolean).join('\n\n') }
}

/** Nothing, unless it is a workbook or a CSV. */
export async function sheetsOf(source: Source): Promise<Sheet[] | undefined> {
  const opened = await open(source)
  return Array.isArray(opened) ? opened.map(sheetOf) : undefined
}

/** The first bytes come before any label, since files are often sent under a wrong name or type. */
async function open(source: Source): Promise<Content | Table[]> {
  const { bytes, name = '', url } = source
  const start = String.fromCharCode(...bytes.subarray(0, 512))
  const type = parseType(source.contentType)
  if (start.startsWith('PK\x03\x04')) return (await import('./office/read.ts')).readOffice(bytes)
  if (start.startsWith(OLD_OFFICE)) throw oldOrLocked(bytes)
  if (start.startsWith('{\\rtf')) throw unreadable('RTF 格式', '用 Word 或 WPS 把它另存为 docx')
  if (start.startsWith('%PDF-') || type?.essence === 'application/pdf' || /\.pdf$/i.test(name)) {
    if (!LOOKS_LIKE_HTML.test(start)) return readPdf(bytes)
  }
  const format = textFormatOf(type?.essence ?? '', name, start)
  if (bytes.length > LARGEST_TEXT) {
    throw new Failure('limit', `网页或文本超过了 ${describeSize(LARGEST_TEXT)}，没有解析`, { hint: '把它拆成几份' })
  }
  const isMarkup = format === 'html' || Boolean(type?.essence.endsWith('xml'))
  const charset = type?.params.get('charset') || undefined
  const text = isMarkup || charset ? decodeAsBrowser(bytes, charset, isMarkup) : decodeText(bytes, name || '这份内容')
  if (format === 'html') return readHtml(text, url)
  if (format === 'csv') return [{ name: '', grid: (await import('./tables/csv.ts')).readCsv(text) }]
  return { title: '', text: format === 'json' ? compactJson(text) : text.trimEnd() }
}

function parseType(contentType = ''): MIMEType | undefined {
  try {
    return new MIMEType(contentType)
  } catch {
    return undefined
  }
}

function textFormatOf(essence: string, name: string, start: string): TextFormat {
  if (essence === 'text/html' || essence === 'application/xhtml+xml') return 'html'
  if (/[/+]json$/.test(essence)) return 'json'
  if (/\/(csv|tab-separated-values)$/.test(essence)) return 'csv'
  const plain = /\.(csv|tsv|xls)$/i.test(name) ? 'csv' : 'text'
  if (/^text\/|^application\/(.+\+)?(x-)?(xml|yaml|toml|javascript|ndjson)$/.test(essence)) return plain
  const isUnlabelled = SAYS_NOTHING.test(essence) || SAYS_OFFICE.test(essence) || essence === 'application/pdf'
  if (isUnlabelled && (/\.x?html?$/i.test(name) || (LOOKS_LIKE_HTML.test(start) && !/\.(md|txt)$/i.test(name))))
    return 'html'
  if (/\.(docx|xlsx|pptx)$/i.test(name)) throw new Failure('unsupported', '这个文件已损坏，或者名字和内容不符')
  if (isUnlabelled && (/^(\xff\xfe|\xfe\xff)/.test(start) || !start.includes('\0'))) return plain
  throw unreadable(essence || '类型不明的二进制数据')
}

function unreadable(what: string, hint = '能读的是 PDF、Word、Excel、PowerPoint、CSV、网页和文本'): Failure {
  return new Failure('unsupported', `读不了这种内容（${what}）`, { hint })
}

/** Office keeps a file with a password in the container of its old formats. The streams' names tell which it is. */
function oldOrLocked(bytes: Uint8Array): Failure {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  if (file.includes('EncryptedPackage', 0, 'utf16le')) {
    return new Failure('unsupported', '这个文件有密码，打不开', { hint: '去掉密码后再发一次' })
  }
  return new Failure('unsupported', '这是旧版的 Office 格式（doc、xls 或 ppt），读不了', {
    hint: '用 Office 或 WPS 把它另存为 docx、xlsx 或 pptx',
  })
}

/** Drops layout and spells out `\u4e2d`. Not parsed whole, since that would round long ids. */
function compactJson(text: string): string {
  try {
    JSON.parse(text)
  } catch {
    return text.trim()
  }
  return text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\s+/g, (token) =>
    token.startsWith('"') ? JSON.stringify(JSON.parse(token)) : '',
  )
}
