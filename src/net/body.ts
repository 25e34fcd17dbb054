import { pipeline, type Readable, type Transform } from 'node:stream'
import { constants, createBrotliDecompress, createUnzip } from 'node:zlib'
import { Failure } from '../core/failure.ts'
import { describeSize } from '../core/size.ts'

export const ACCEPTED_ENCODINGS = 'gzip, br'

// Like browsers, these accept a stream that ends without its trailer.
const unzip = () => createUnzip({ finishFlush: constants.Z_SYNC_FLUSH })
const unbrotli = () => createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH })
const DECODERS = new Map<string, () => Transform>([
  ['gzip', unzip],
  ['x-gzip', unzip],
  ['deflate', unzip],
  ['br', unbrotli],
])

/** The body with its content encoding undone, or undefined if it has none that we know. */
export function decompressed(body: Readable, encoding = ''): Readable | undefined {
  const decoder = DECODERS.get(encoding.trim().toLowerCase())
  // An error destroys the decoder, and so reaches whoever reads from it.
  return decoder && pipeline(body, decoder(), () => {})
}

export class TooLarge extends Failure {
  constructor(url: URL, maxBytes: number) {
    super('limit', `${url.host} 返回的内容超过了 ${describeSize(maxBytes)} 的上限`)
  }
}

/** Yields the first `maxBytes`, and throws if there is more. */
export async function* capped(body: AsyncIterable<Buffer>, maxBytes: number, url: URL): AsyncGenerator<Buffer> {
  let room = maxBytes
  for await (const chunk of body) {
    if (chunk.length > room) {
      if (room > 0) yield chunk.subarray(0, room)
      throw new TooLarge(url, maxBytes)
    }
    room -= chunk.length
    yield chunk
  }
}
