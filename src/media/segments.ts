import { inline } from '../qq/payload.ts'
import type { Segment } from '../qq/segments.ts'

// Segments that carry their content. `QQ` stages it first when a request would be too large.

export const imageSegment = (bytes: Uint8Array): Segment => ({ type: 'image', data: { file: inline(bytes) } })

/** An image that QQ shows small, as a sticker. */
export const stickerSegment = (bytes: Uint8Array): Segment => ({
  type: 'image',
  data: { file: inline(bytes), sub_type: 1, summary: '[动画表情]' },
})

export const recordSegment = (bytes: Uint8Array): Segment => ({ type: 'record', data: { file: inline(bytes) } })
