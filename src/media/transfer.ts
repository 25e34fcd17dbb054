import { chmod, open, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { configuration } from '../core/config.ts'
import { Failure } from '../core/failure.ts'
import { MEGABYTE } from '../core/size.ts'
import { keepHeapSmall } from '../core/small-heap.ts'
import { MINUTE } from '../core/time.ts'
import { LocalPath, safeFileName } from '../files/confine.ts'
import { explaining } from '../files/errors.ts'
import type { Chat } from '../qq/chat.ts'
import { type Payload, payloadOf, sizesOnHost, startOf } from '../qq/payload.ts'
import type { Chunks, MediaContext } from './context.ts'
import { withScratch } from './scratch.ts'
import { mediaSettings } from './settings.ts'
import { type MediaSource, mediaLimits, sizeOfFile } from './source.ts'

/** The deadline of a tool that moves whole files. */
export const TRANSFER_TIMEOUT = 30 * MINUTE

const LONG_DOWNLOAD = 8 * MEGABYTE

const SHARED_FOLDER_HINT = '请主人把一个协议端也能以同一路径读到的文件夹写进 media.shared_folder'

/** A file of ours as a payload, read through one buffer. */
function filePayload(path: string, size: number, name: string): Payload {
  async function* read(bytesEach: number) {
    const file = await open(path)
    try {
      const buffer = Buffer.allocUnsafe(Math.min(bytesEach, size))
      for (let start = 0; start < size; start += bytesEach) {
        const wanted = Math.min(bytesEach, size - start)
        const { bytesRead } = await file.read(buffer, 0, wanted, start)
        if (bytesRead < wanted) throw new Failure('service', `${name} 在读取途中被改短了`)
        yield buffer.subarray(0, wanted)
      }
    } finally {
      await file.close()
    }
  }
  return { name, size, pieces: read }
}

export async function startOfFile(path: LocalPath, bytes: number): Promise<Buffer> {
  return explaining(path, startOf(filePayload(path.absolute, await sizeOfFile(path), path.relative), bytes))
}

/** The spent chunks of a long download pile up until V8 next collects, which with a small heap is soon. */
async function* passingThrough(chunks: Chunks): AsyncGenerator<Buffer> {
  let passed = 0
  for await (const chunk of chunks) {
    if (passed < LONG_DOWNLOAD && passed + chunk.length >= LONG_DOWNLOAD) keepHeapSmall()
    passed += chunk.length
    yield chunk
  }
}

/** Lends a source's content as a payload. A download waits on disk, since an upload must state its size first. */
export async function withPayload<T>(
  context: MediaContext,
  source: MediaSource,
  work: (payload: Payload) => Promise<T>,
  largest = Infinity,
): Promise<T> {
  const maxBytes = Math.min(largest, mediaLimits(context.scope).file)
  const { origin, name } = source
  if (origin.type === 'bytes' && origin.bytes.length <= maxBytes) return work(payloadOf(origin.bytes))
  if (origin.type === 'file') {
    return work(filePayload(origin.path.absolute, await sizeOfFile(origin.path, maxBytes), name))
  }
  return withScratch(context.scope, async (folder) => {
    const path = new LocalPath(join(folder, 'download'), safeFileName(name))
    await explaining(path, writeFile(path.absolute, passingThrough(await source.open(context, maxBytes))))
    return work(filePayload(path.absolute, await sizeOfFile(path), source.name))
  })
}

/**
 * Puts a payload within the implementation's reach, and gives `work` the value for a `file` parameter.
 */
export async function handOver<T>(
  { scope, qq }: MediaContext,
  payload: Payload,
  kind: 'file' | 'video',
  work: (file: string) => Promise<T>,
): Promise<T> {
  if (payload.size === 0) throw new Failure('param', '文件是空的，QQ 不收空文件')
  const taken = await qq.api.takeContent(payload, kind)
  if (typeof taken === 'string') return work(taken)

  const { shared_folder } = scope.use(configuration).read(mediaSettings).media
  if (shared_folder) {
    const share = async (folder: string) => {
      const path = new LocalPath(join(folder, safeFileName(payload.name)), shared_folder)
      // The implementation may run as another user.
      await chmod(folder, 0o755)
      await explaining(path, writeFile(path.absolute, payload.pieces(MEGABYTE)))
      sizesOnHost.set(path.absolute, payload.size)
      return work(path.absolute)
    }
    return explaining({ relative: shared_folder }, withScratch(scope, share, shared_folder))
  }
  throw new Failure(taken.kind, taken.message, { hint: SHARED_FOLDER_HINT })
}

/** Sends a payload to a chat as a file, under the payload's name. Returns the file's id where QQ gives one. */
export async function sendFile(context: MediaContext, chat: Chat, payload: Payload, folderId?: string) {
  // Implementations make a path of the name.
  const name = safeFileName(payload.name)
  const id = await handOver(context, payload, 'file', (file) =>
    context.qq.api.uploadFile(chat, { file, name, folderId }),
  )
  return { name, size: payload.size, file_id: id || undefined }
}
