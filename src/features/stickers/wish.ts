import * as z from 'zod'
import { exactlyOne } from '../../runtime/fields/choice.ts'

const word = z.string().trim().min(1).max(200).optional()

export const stickerWish = { emotion: word, query: word, file: word }

export function hasOneWish({ file, emotion, query }: Record<string, unknown>, context: z.RefinementCtx): void {
  exactlyOne({ emotion, query, file }, context)
}
