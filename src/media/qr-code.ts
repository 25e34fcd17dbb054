import { Failure } from '../core/failure.ts'
import { inWorker } from '../core/worker.ts'
import { withSharp } from './images.ts'
import { qrPixels } from './qr-pixels.ts'

/** What the largest symbol holds at correction level M. */
const MOST_BYTES = 2331
/** A longer text takes tens of milliseconds to encode. */
const BYTES_ON_THE_SPOT = 200
const SMALLEST_MODULE = 3

/** A PNG `side` pixels wide, or wider if the code would be too fine to scan. */
export async function qrCodePng(text: string, side: number): Promise<Buffer> {
  const bytes = Buffer.from(text)
  if (bytes.length > MOST_BYTES)
    throw new Failure('limit', `二维码最多装 ${MOST_BYTES} 字节，这段内容有 ${bytes.length} 字节`)
  const pixels = Buffer.from(
    bytes.length > BYTES_ON_THE_SPOT ? await inWorker<Uint8Array>('qr-code', bytes) : qrPixels(bytes),
  )
  const size = Math.sqrt(pixels.length)
  // Whole pixels to a module keep the edges even, and the margin takes up the rest.
  const drawn = size * Math.max(SMALLEST_MODULE, Math.floor(side / size))
  const spare = Math.max(0, side - drawn)
  const [before, after] = [Math.floor(spare / 2), Math.ceil(spare / 2)]
  return withSharp((open) =>
    open(pixels, { raw: { width: size, height: size, channels: 1 } })
      .resize(drawn, drawn, { kernel: 'nearest' })
      .extend({ top: before, left: before, bottom: after, right: after, background: 'white' })
      .png()
      .toBuffer(),
  )
}
