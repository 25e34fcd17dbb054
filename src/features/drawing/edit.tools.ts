import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { MEGABYTE } from '../../core/size.ts'
import { MINUTE } from '../../core/time.ts'
import { connectionsOf } from '../../llm/connection.ts'
import { mediaModels } from '../../llm/media-models.ts'
import { models } from '../../llm/models.ts'
import { isRejection } from '../../llm/refusal.ts'
import { FFMPEG_HINT } from '../../media/audio.ts'
import { MediaSource } from '../../media/source.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { mediaSource, videoSource } from '../../runtime/fields/media.ts'
import { onCallersAccount } from '../../runtime/payer.ts'
import { Reference } from '../../runtime/reference.ts'
import { defineTool } from '../../runtime/tool.ts'
import { type Kind, locateCarrier } from '../media/carriers.ts'
import { admit, JOB_TIMEOUT, quotaOf, withoutHoldingUp } from './commission.ts'
import { draw, promptText } from './draw.ts'
import { sampleFrames } from './frames.ts'

/** As base64, this stays within the 20 MB that Gemini takes in a request. */
const LARGEST_WHOLE_VIDEO = 14 * MEGABYTE
const DESCRIBE = '用中文简洁地描述这段视频的内容。'

const atHand = (kind: Kind) =>
  new Reference('content', async (plan) => MediaSource.received((await locateCarrier(plan, kind, undefined)).item(1)))

export const aiImageEdit = defineTool({
  name: 'ai_image_edit',
  category: 'bltools',
  description: '按描述用 AI 修改一张图并发出；默认用当前或最近的图',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  needs: { configured: 'models.image' },
  quota: quotaOf('image'),
  timeoutMs: JOB_TIMEOUT,
  input: z
    .object({ prompt: promptText, image_url: mediaSource.optional() })
    .transform(({ prompt, image_url }) => ({ prompt, image: image_url ?? atHand('图片') })),
  prepare: (_args, plan) => admit(plan),
  summary: '用 AI 改一张图发出来',
  run: ({ prompt, image }, context) => draw(prompt, [image], true, context),
})

export const videoAnalysis = defineTool({
  name: 'video_analysis',
  category: 'bltools',
  description: '看一段视频并回答问题；默认用当前或最近的视频',
  effect: 'read',
  role: 'member',
  traits: ['fetches url'],
  needs: { configured: 'models.vision' },
  timeoutMs: 5 * MINUTE,
  input: z
    .object({ prompt: z.string().trim().max(2000).optional(), video_url: videoSource.optional() })
    .transform(({ prompt, video_url }) => ({ prompt, video: video_url ?? atHand('视频') })),
  summary: '打开一段视频来看',
  run: ({ prompt, video }, context) => withoutHoldingUp(context, analyse(video, prompt || DESCRIBE, context)),
})

async function analyse(video: MediaSource, question: string, context: ToolContext) {
  const { use, config, scope, signal } = context
  const { bytes, mimeType: mediaType } = await video.load(context, 'video')
  const options = onCallersAccount(context)
  const isSmall = bytes.length <= LARGEST_WHOLE_VIDEO
  if (isSmall && connectionsOf(config, 'vision').every(({ protocol }) => protocol.takesRecordings)) {
    return { analysis: await use(models).ask({ text: question, images: [{ bytes, mediaType }] }, options) }
  }

  const sample = await sampleFrames(scope, bytes, signal)
  if (sample) {
    const basis = `从 ${Math.round(sample.seconds)} 秒的视频里等距取的 ${sample.frames.length} 帧画面，没有声音`
    const images = sample.frames.map((frame) => ({ bytes: frame, mediaType: 'image/jpeg' }))
    return { analysis: await use(models).ask({ text: `${question}\n（这些图是${basis}）`, images }, options), basis }
  }
  const unreadable = (why: string) =>
    new Failure('unsupported', `没能用 ffmpeg 取出画面，而${why}`, { hint: FFMPEG_HINT })
  if (!isSmall) throw unreadable('整段视频对模型来说太大')
  try {
    return { analysis: await use(mediaModels).watch(question, { bytes, mediaType }, options) }
  } catch (error) {
    throw isRejection(error) ? unreadable(`模型不收整段视频：${error.message}`) : error
  }
}
