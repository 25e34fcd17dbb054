import { buffer } from 'node:stream/consumers'
import { inWorker } from '../core/worker.ts'
import type { Received } from '../qq/operations/media.ts'
import type { MediaContext } from './context.ts'
import { identify } from './identify.ts'
import { pixelsOf } from './images.ts'
import { openReceived } from './received.ts'
import { mediaLimits } from './source.ts'

const LONGEST_SIDE = 1280

/** What the QR code in a received picture says, if it has one. The picture is not kept. */
export async function qrTextIn(received: Received, context: MediaContext): Promise<string | undefined> {
  const chunks = await openReceived(received, context, mediaLimits(context.scope).media)
  const image = await identify(await buffer(chunks as AsyncIterable<Buffer>))
  return inWorker('qr-reading', await pixelsOf(image, LONGEST_SIDE), context.signal)
}
