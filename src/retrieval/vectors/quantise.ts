/** A bit a dimension, its sign: coarse, but quick to compare with every text of a chat. */
export function toSigns(vector: Float32Array): Uint8Array {
  const signs = new Uint8Array(Math.ceil(vector.length / 8))
  for (let at = 0; at < vector.length; at++) {
    if ((vector[at] as number) > 0) signs[at >> 3] = (signs[at >> 3] as number) | (1 << (at & 7))
  }
  return signs
}

/** A signed byte a dimension. The scale is not kept, since a cosine does not depend on it. */
export function toBytes(vector: Float32Array): Uint8Array {
  let largest = Number.MIN_VALUE
  for (const value of vector) largest = Math.max(largest, Math.abs(value))
  const bytes = new Uint8Array(vector.length)
  for (let at = 0; at < vector.length; at++) bytes[at] = Math.round(127 * ((vector[at] as number) / largest))
  return bytes
}

/** The direction between several vectors. */
export function between(vectors: readonly Float32Array[]): Float32Array {
  return vectors.reduce((sum, vector) => sum.map((value, at) => value + (vector[at] as number)))
}
