import QuickLRU from 'quick-lru'

export const INLINE = 'base64://'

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

/** The sizes of what we have lately put within an implementation's reach, by its path there. */
export const sizesOnHost = new QuickLRU<string, number>({ maxSize: 200 })
