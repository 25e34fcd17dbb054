import { MIMEType } from 'node:util'
import { decodeBuffer } from 'encoding-sniffer'
import { Failure } from '../core/failure.ts'
import { MEGABYTE } from '../core/size.ts'
import { readHtml } from './html/read.ts'
import { type Extracted, isPdf, type Source } from './jobs.ts'
import { readPdf } from './pdf.ts'

type Format = 'html' | 'json' | 'text'

const LARGEST_TEXT_MB = 10
const BOM_BYTES = 3
const PRESCAN_BYTES = 1024
/** A browser also obeys a `<meta charset>` that comes after the first kilobyte, by starting over. */
const LATE_CHARSET_BYTES = 64 * 1024
const SAYS_NOTHING = /^$|\/(octet-stream|unknown|x-download|force-download|\*)$/

export async function extractText({ bytes, contentType, url }: Source): Promise<Extracted> {
  if (isPdf({ bytes, contentType })) return pdfText(bytes)
  const type = parseType(contentType)
  const format = formatOf(type?.essence ?? '', bytes)
  if (bytes.length > LARGEST_TEXT_MB * MEGABYTE) {
    throw new Failure('limit', `网页或文本超过了 ${LARGEST_TEXT_MB} MB，没有解析`)
  }
  const charset = type?.params.get('charset') || undefined
  const isMarkup = format === 'html' || type?.essence.endsWith('xml')
  const text = decodeBuffer(bytes as Buffer, {
    transportLayerEncodingLabel: charset,
    defaultEncoding: 'utf-8',
    maxBytes: isMarkup ? (charset ? PRESCAN_BYTES : LATE_CHARSET_BYTES) : BOM_BYTES,
  }).replace(/\r\n?/g, '\n')
  if (format === 'html') return readHtml(text, url)
  return { title: '', text: format === 'json' ? compactJson(text) : text.trimEnd() }
}

function parseType(contentType = ''): MIMEType | undefined {
  try {
    return new MIMEType(contentType)
  } catch {
    return undefined
  }
}

function formatOf(essence: string, bytes: Uint8Array): Format {
  const start = String.fromCharCode(...bytes.subarray(0, 512))
  if (essence === 'text/html' || essence === 'application/xhtml+xml') return 'html'
  if (/[/+]json$/.test(essence)) return 'json'
  if (/^text\/|^application\/(.+\+)?(x-)?(xml|yaml|toml|javascript|ndjson)$/.test(essence)) return 'text'
  if (SAYS_NOTHING.test(essence)) {
    if (/^(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body|meta|title|div|h1|p|!--)[\s>]/i.test(start)) return 'html'
    if (/^(\xff\xfe|\xfe\xff)/.test(start) || !start.includes('\0')) return 'text'
  }
  throw new Failure('unsupported', `读不了这种内容（${essence || '类型不明的二进制数据'}）`, {
    hint: '能读的是网页、PDF、纯文本和 JSON',
  })
}

async function pdfText(bytes: Uint8Array): Promise<Extracted> {
  const { title, pages } = await readPdf(bytes)
  const text = pages.filter(Boolean).join('\n\n')
  if (text) return { title, text }
  throw new Failure('unsupported', '这份 PDF 没有文字层，多半是扫描件', { hint: '把页面截成图片再识别' })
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
