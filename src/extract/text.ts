import { decodeBuffer } from 'encoding-sniffer'
import { ResultType, Sniffer } from 'encoding-sniffer/sniffer'

const BOM_BYTES = 3
const PRESCAN_BYTES = 1024
/** A browser also obeys a `<meta charset>` that comes after the first kilobyte, by starting over. */
const LATE_CHARSET_BYTES = 64 * 1024

/** A label is obeyed as a browser obeys it. What has none is read as any file is. */
export async function decodeDownload(
  bytes: Uint8Array,
  { charset, isMarkup }: { charset: string | undefined; isMarkup: boolean },
): Promise<string> {
  const maxBytes = isMarkup ? (charset ? PRESCAN_BYTES : LATE_CHARSET_BYTES) : BOM_BYTES
  const labels = { transportLayerEncodingLabel: charset, maxBytes }
  const sniffer = new Sniffer(labels)
  sniffer.write(bytes)
  if (sniffer.resultType !== ResultType.DEFAULT) return decodeBuffer(bytes as Buffer, labels).replace(/\r\n?/g, '\n')
  return (await import('../core/text-file.ts')).decodeText(bytes, '这份内容', { isStrict: !isMarkup })
}
