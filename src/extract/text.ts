import { decodeBuffer } from 'encoding-sniffer'
import { likeliestEncoding } from '../core/text-file.ts'

const BOM_BYTES = 3
/** A browser also obeys a `<meta charset>` that comes after the first kilobyte, by starting over. */
const MARKUP_BYTES = 64 * 1024

/** What can name its own encoding, in a header or in markup, decoded as a browser would. */
export function decodeAsBrowser(bytes: Uint8Array, charset: string | undefined, isMarkup: boolean): string {
  return decodeBuffer(bytes as Buffer, {
    transportLayerEncodingLabel: charset,
    maxBytes: isMarkup && !charset ? MARKUP_BYTES : BOM_BYTES,
    defaultEncoding: likeliestEncoding(bytes),
  }).replace(/\r\n?/g, '\n')
}
