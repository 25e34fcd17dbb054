import { asFields, asRows, asText, malformedReply } from '../../values.ts'
import type { OneBot } from '../calls.ts'
import { fitRequest } from './staging.ts'

/** The lines that QQ reads in an image. `image` is bytes, or on SnowLuma a received image's id or link. */
export async function recogniseText(bot: OneBot, image: string): Promise<string> {
  const reply = await bot.read((await bot.dialect()).pick('ocr_image'), await fitRequest(bot, { image }))
  // NapCat gives the list itself.
  const lines = Array.isArray(reply) ? reply : asFields(reply).texts
  if (lines === undefined) throw malformedReply('ocr_image')
  return asRows(lines)
    .map(({ text }) => asText(text))
    .join('\n')
    .trim()
}
