import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { basename } from 'node:path'
import { configuration } from '../core/config.ts'
import { Failure } from '../core/failure.ts'
import type { Scope } from '../core/scope.ts'
import { describeSize, MEGABYTE } from '../core/size.ts'
import type { LocalPath } from '../files/confine.ts'
import { explaining } from '../files/errors.ts'
import { lastNameIn, suggestedName } from '../net/file-name.ts'
import { expectSuccess, http } from '../net/http.ts'
import type { Received } from '../qq/operations/media.ts'
import { digestOf, mediaCache } from './cache.ts'
import type { Chunks, MediaContext } from './context.ts'
import { expectKind, identify, type Media, type MediaKind, tooLarge } from './identify.ts'
import { cacheKeyOf, labelOf, nameOf, openReceived } from './received.ts'
import { mediaSettings } from './settings.ts'

export type Origin =
  | { type: 'url'; url: URL; headers?: Record<string, string> }
  | { type: 'bytes'; bytes: Buffer }
  | { type: 'file'; path: LocalPath }
  | ({ type: 'received' } & Received)

export const mediaLimits = (scope: Scope) => {
  const { max_media_mb, max_file_mb } = scope.use(configuration).read(mediaSettings).media
  return { media: max_media_mb * MEGABYTE, file: max_file_mb * MEGABYTE }
}

/** Content that has been located and authorised, but not yet read. */
export class MediaSource {
  readonly origin: Origin
  #suggestedName: string | undefined

  constructor(origin: Origin) {
    this.origin = origin
  }

  static received(received: Received): MediaSource {
    return new MediaSource({ type: 'received', ...received })
  }

  /** What its origin calls it, or empty. Once a URL is open, that is its server's word. Pass it through `safeFileName` before using it in a path. */
  get name(): string {
    const { origin } = this
    if (origin.type === 'file') return basename(origin.path.absolute)
    if (origin.type === 'received') return nameOf(origin)
    return origin.type === 'url' ? (this.#suggestedName ?? lastNameIn(origin.url)) : ''
  }

  /** For a confirmation question. A URL stays whole, since it may be carrying something out. */
  toJSON(): string {
    const { origin } = this
    if (origin.type === 'url') return origin.url.href
    if (origin.type === 'file') return `本地文件 ${origin.path.relative}`
    if (origin.type === 'received') return `收到的${labelOf(origin)} ${this.name.slice(0, 100)}`
    return `${describeSize(origin.bytes.length)} 的数据 ${digestOf(origin.bytes).slice(0, 8)}`
  }

  /** The whole content, within `media.max_media_mb`. With kinds given, anything else is refused. */
  async load(context: MediaContext, ...kinds: MediaKind[]): Promise<Media> {
    const { origin } = this
    const key = origin.type === 'received' && cacheKeyOf(origin)
    const kept = key ? await context.scope.use(mediaCache).get(key) : undefined
    const media = await identify(kept ?? (await gather(await this.open(context, mediaLimits(context.scope).media))))
    if (key && !kept && media.kind !== 'other') await context.scope.use(mediaCache).set(key, media.bytes)
    const [kind, ...others] = kinds
    return kind ? expectKind(media, kind, ...others) : media
  }

  /** The content piece by piece, within `media.max_file_mb`. Read it to the end, or break out of the loop. */
  async open(context: MediaContext, maxBytes = mediaLimits(context.scope).file): Promise<Chunks> {
    const { origin } = this
    switch (origin.type) {
      case 'received':
        return openReceived(origin, context, maxBytes)
      case 'url': {
        const options = { maxBytes, headers: origin.headers, signal: context.signal, timeoutMs: Infinity }
        const { headers, body } = expectSuccess(await context.scope.use(http).stream(origin.url, options))
        this.#suggestedName = suggestedName(headers['content-disposition'])
        return body
      }
      case 'file':
        await sizeOfFile(origin.path, maxBytes)
        return createReadStream(origin.path.absolute)
      case 'bytes':
        if (origin.bytes.length > maxBytes) throw tooLarge('数据', maxBytes)
        return [origin.bytes]
    }
  }
}

export async function sizeOfFile(path: LocalPath, maxBytes = Infinity): Promise<number> {
  const found = await explaining(path, stat(path.absolute))
  if (!found.isFile()) throw new Failure('param', `${path.relative || 'data/files'} 不是文件`)
  if (found.size > maxBytes) throw tooLarge(path.relative, maxBytes)
  return found.size
}

async function gather(chunks: Chunks): Promise<Buffer> {
  const all: Buffer[] = []
  for await (const chunk of chunks) all.push(chunk)
  return Buffer.concat(all)
}
