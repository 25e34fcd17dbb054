import { extname } from 'node:path'
import { Failure } from '../../../core/failure.ts'
import { describeSize } from '../../../core/size.ts'
import { INLINE, inline, type Payload, payloadOf, sizesOnHost, startOf } from '../../payload.ts'
import { Refusal } from '../../refusal.ts'
import { asFields, asText, malformedReply } from '../../values.ts'
import type { Dialect } from '../dialects/dialect.ts'
import type { Link } from '../link.ts'

const MEBIBYTE = 1024 * 1024
const CONTENT_KEYS = new Set(['file', 'image', 'images', 'thumb', 'cover'])
const CHUNK_BYTES = MEBIBYTE / 2
/** SnowLuma destroys the connection of an HTTP request over 2 MiB. The rest is left for the envelope and the text. */
export const BULKY_CHARS = 1.75 * MEBIBYTE
/** Past this, holding a whole request in memory costs more than the extra calls do. */
const STREAMED_BYTES = 8 * MEBIBYTE

/** As base64, this is just under NapCat's limit for one WebSocket frame. */
export const LARGEST_INLINE = 36 * MEBIBYTE

/** What staging needs of `OneBot`, whose own writes it serves. */
interface Actions {
  link: Link
  dialect(): Promise<Dialect>
  read(action: string, params: object): Promise<unknown>
  write(action: string, params: object, options: { slow: boolean }): Promise<unknown>
}

/** Whether so many bytes should not travel in one request, to an implementation that can take them in pieces. */
export async function needsStaging(bot: Actions, size: number): Promise<boolean> {
  if ((size * 4) / 3 <= BULKY_CHARS) return false
  const dialect = await bot.dialect()
  const { http_url, transport } = bot.link.entry
  const hasNarrowDoor = dialect.quirks.hasSmallHttpLimit && http_url !== undefined && transport !== 'ws'
  return dialect.has('upload_file_stream') && (hasNarrowDoor || size > STREAMED_BYTES)
}

/**
 * Streams content to the implementation's host. Returns its path there, or undefined from a version that cannot.
 * Unless it is to be kept, it is deleted five minutes later.
 */
export async function stage(bot: Actions, payload: Payload, { keep = false } = {}): Promise<string | undefined> {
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
      await bot.read('upload_file_stream', { ...stream, chunk_index, chunk_data: piece.toString('base64') })
      chunk_index++
    }
  } catch (error) {
    if (error instanceof Refusal && error.class === 'unsupported' && chunk_index === 0) return undefined
    throw error
  }
  const done = asFields(await bot.write('upload_file_stream', { stream_id, is_complete: true }, { slow: true }))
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

/** The parameters, with each inline content replaced by where `place` has put it, if it has. */
export async function replaceInline(params: object, place: (bytes: Buffer) => Promise<string | undefined>) {
  const replaced = async (value: unknown, key = ''): Promise<unknown> => {
    if (isInline(key, value)) return (await place(Buffer.from(value.slice(INLINE.length), 'base64'))) ?? value
    if (typeof value !== 'object' || value === null) return value
    const entries: [string, unknown][] = []
    for (const [name, item] of partsOf(value, key)) entries.push([name, await replaced(item, name)])
    return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries)
  }
  return (await replaced(params)) as object
}

/** The parameters, with their inline content staged if it is too much for one request. */
export async function fitRequest(bot: Actions, params: object): Promise<object> {
  if (!(await needsStaging(bot, inlineChars(params) * 0.75))) return params
  return replaceInline(params, (bytes) => stage(bot, payloadOf(bytes)))
}

export async function takeContent(bot: Actions, payload: Payload, kind: 'file' | 'video'): Promise<string | Failure> {
  const staged = (await needsStaging(bot, payload.size)) && (await stage(bot, payload))
  if (staged) return staged
  const { label, quirks } = await bot.dialect()
  if (quirks.needsPathFor.includes(kind)) return new Failure('unsupported', `${label} 只能从它自己的磁盘上传`)
  if (payload.size <= LARGEST_INLINE) return inline(await startOf(payload, payload.size))
  return new Failure('limit', `${label} 不能分片上传，一次最多收 ${describeSize(LARGEST_INLINE)}`)
}
