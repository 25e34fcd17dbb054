import * as z from 'zod'
import { forQQ } from '../../media/images.ts'
import { imageSegment } from '../../media/segments.ts'
import type { MediaSource } from '../../media/source.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { mediaSource } from '../../runtime/fields/media.ts'
import { Attachment } from '../../runtime/values.ts'
import { commission } from './commission.ts'

export const promptText = z.string().trim().min(1).max(8000)
export const sourceImages = z.array(mediaSource).max(8).optional()
export const autoSend = z.boolean().default(true)

export function draw(prompt: string, sources: MediaSource[], autoSend: boolean, context: ToolContext) {
  return commission(
    {
      kind: 'image',
      prompt,
      sources,
      autoSend,
      send: async (made, chat, { qq }) => qq.send(chat, (await Promise.all(made.map(forQQ))).map(imageSegment)),
      keep: (made) => ({ images: made.map(({ mimeType, bytes }) => new Attachment(mimeType, bytes)) }),
    },
    context,
  )
}
