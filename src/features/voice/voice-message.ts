import { convertAudio } from '../../media/audio.ts'
import type { Media } from '../../media/identify.ts'
import { recordSegment } from '../../media/segments.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { deliver } from '../media/deliver.ts'

/** Sends audio as a voice message, converted here for the implementations that bring no converter of their own. */
export async function deliverVoice(context: ToolContext, audio: Media, replyTo?: number) {
  const convertsVoice = await context.qq.has('voice conversion')
  const playable = convertsVoice || audio.extension === 'amr' ? audio : await convertAudio(context, audio, 'silk')
  return deliver(context, recordSegment(playable.bytes), { replyTo })
}
