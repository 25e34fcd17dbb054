import { extname } from 'node:path'
import QuickLRU from 'quick-lru'
import type { QQ } from '../../qq.ts'
import { asFields, asText, malformedReply } from '../../values.ts'
import { Refusal } from '../refusal.ts'

const MEBIBYTE = 1024 * 1024
const INLINE = 'base64://'
const CONTENT_KEYS = new Set(['file', 'image', 'images', 'thumb', 'cover'])
const CHUNK_BYTES = MEBIBYTE / 2
/** SnowLuma destroys the connection of an HTTP request over 2 MiB. The rest is left for the envelope and the text. */
export const BULKY_CHARS = 1.75 * MEBIBYTE
/** Past this, holding a whole request in memory costs more than the extra calls do. */
const STREAMED_BYTES = 8 * MEBIBYTE

/** As base64, this is just under NapCat's limit for one WebSocket frame. */
export const LARGEST_INLINE = 36 * MEBIBYTE

/** Content of a known size that can be read piece by piece. A piece may be overwritten by the next. */
export interface Payload {
  name: string
  size: number
  pieces(bytesEach: number): AsyncIterable<Buffer> | Iterable<Buffer>
}

export function inline(bytes: Uint8Array): string {
  return INLINE + Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString('base64')
}

export function payloadOf(bytes: Buffer, name = ''): Payload {
  return {
    name,
    size: bytes.length,
    *pieces(bytesEach) {
      for (let start = 0; start < bytes.length; start += bytesEach) yield bytes.subarray(start, start + bytesEach)
    },
  }
}

/** Up to the first `length` bytes. */
export async function startOf(payload: Payload, length: number): Promise<Buffer> {
  for await (const piece of payload.pieces(length)) return piece
  return Buffer.alloc(0)
}

/** Whether so many bytes should not travel in one request, to an implementation that can take them in pieces. */
export async function needsStaging(qq: QQ, size: number): Promise<boolean> {
  if ((size * 4) / 3 <= BULKY_CHARS) return false
  const dialect = await qq.dialect()
  const { http_url, transport } = qq.client.connection
  const hasNarrowDoor = dialect.quirks.hasSmallHttpLimit && http_url !== undefined && transport !== 'ws'
  return dialect.has('upload_file_stream') && (hasNarrowDoor || size > STREAMED_BYTES)
}

/** The sizes of what we have lately put within an implementation's reach, by its path there. */
export const sizesOnHost = new QuickLRU<string, number>({ maxSize: 200 })

/**
 * Streams content to the implementation's host. Returns its path there, or undefined from a version that cannot.
 * Unless it is to be kept, it is deleted five minutes later.
 */
export async function stage(qq: QQ, payload: Payload, { keep = false } = {}): Promise<string | undefined> {
  const { createHash, randomUUID } = await import('node:crypto')
  const stream_id = randomUUID()
  // The implementation makes a path of this name.
  const filename = stream_id + extname(payload.name).replace(/[^.\w]/g, '')
  const total_chunks = Math.ceil(payload.size / CHUNK_BYTES)
  const stream = { stream_id, filename, file_size: payload.size, total_chunks, ...(keep && { file_retention: 0 }) }
  const hash = createHash('sha256')
  let chunk_index = 0
  try {
    for await (const piece of payload.pieces(CHUNK_BYTES)) {
      hash.update(piece)
      // Nothing shows in QQ yet and a repeated chunk changes nothing, so this is as safe to retry as a read.
      await qq.read('upload_file_stream', { ...stream, chunk_index, chunk_data: piece.toString('base64') })
      chunk_index++
    }
  } catch (error) {
    if (error instanceof Refusal && error.class === 'unsupported' && chunk_index === 0) return undefined
    throw error
  }
  const done = asFields(await qq.write('upload_file_stream', { stream_id, is_complete: true }, { slow: true }))
  const isIntact = !done.sha256 || done.sha256 === hash.digest('hex')
  if (!asText(done.file_path) || !isIntact) throw malformedReply('upload_file_stream')
  sizesOnHost.set(asText(done.file_path), payload.size)
  return asText(done.file_path)
}

const isInline = (key: string, value: unknown): value is string =>
  CONTENT_KEYS.has(key) && typeof value === 'string' && value.startsWith(INLINE)

/** An object's entries, or a list's items under the list's own key. */
const partsOf = (value: object, key: string): [string, unknown][] =>
  Array.isArray(value) ? value.map((item) => [key, item]) : Object.entries(value)

function sumOverContent(value: unknown, measure: (content: string) => number, key = ''): number {
  if (typeof value === 'string') return CONTENT_KEYS.has(key) ? measure(value) : 0
  if (typeof value !== 'object' || value === null) return 0
  return partsOf(value, key).reduce((sum, [name, item]) => sum + sumOverContent(item, measure, name), 0)
}

const charsIfInline = (content: string) => (content.startsWith(INLINE) ? content.length : 0)
const bytesOf = (content: string) => charsIfInline(content) * 0.75 || (sizesOnHost.get(content) ?? 0)

/** How many characters of a request are inline content. */
export const inlineChars = (params: object): number => sumOverContent(params, charsIfInline)

/** About how many bytes of content a request holds or points at. */
export const contentBytes = (params: object): number => sumOverContent(params, bytesOf)

/** The parameters, with their inline content staged if it is too much for one request. */
export async function fitRequest(qq: QQ, params: object): Promise<object> {
  if (!(await needsStaging(qq, inlineChars(params) * 0.75))) return params
  const staged = async (value: unknown, key = ''): Promise<unknown> => {
    if (isInline(key, value)) {
      return (await stage(qq, payloadOf(Buffer.from(value.slice(INLINE.length), 'base64')))) ?? value
    }
    if (typeof value !== 'object' || value === null) return value
    const entries: [string, unknown][] = []
    for (const [name, item] of partsOf(value, key)) entries.push([name, await staged(item, name)])
    return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries)
  }
  return (await staged(params)) as object
}
