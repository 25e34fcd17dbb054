import { encode } from 'uqr'

/** A square of black and white bytes, one for each module, with the quiet zone. */
export function qrPixels(bytes: Uint8Array): Uint8Array {
  const { data } = encode([...bytes], { ecc: 'M', border: 4 })
  return Uint8Array.from(data.flat(), (isDark) => (isDark ? 0 : 255))
}
