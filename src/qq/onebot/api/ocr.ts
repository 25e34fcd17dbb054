import type { QQ } from '../../qq.ts'
import { asFields, asRows, asText, malformedReply } from '../../values.ts'
import { fitRequest } from './staging.ts'

/** The lines that QQ reads in an image. `image` is bytes, or on SnowLuma a received image's id or link. */
export async function recogniseText(qq: QQ, image: string): Promise<string> {
  const reply = await qq.read('ocr_image', await fitRequest(qq, { image }))
  // NapCat gives the list itself.
  const lines = Array.isArray(reply) ? reply : asFields(reply).texts
  if (lines === undefined) throw malformedReply('ocr_image')
  return asRows(lines)
    .map(({ text }) => asText(text))
    .join('\n')
    .trim()
}
