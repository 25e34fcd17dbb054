import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { models } from '../../llm/models.ts'
import { AUDIO_FORMATS, type AudioFormat, convertAudio, durationOf, FFMPEG_HINT, hasFfmpeg } from '../../media/audio.ts'
import { mediaCache } from '../../media/cache.ts'
import { identify, type Media } from '../../media/identify.ts'
import { cacheKeyOf } from '../../media/received.ts'
import { MediaSource } from '../../media/source.ts'
import type { Received } from '../../qq/operations/media.ts'
import { asText } from '../../qq/values.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { voiceSource } from '../../runtime/fields/media.ts'
import { onCallersAccount } from '../../runtime/payer.ts'
import { defineTool } from '../../runtime/tool.ts'
import { Attachment } from '../../runtime/values.ts'
import { attachmentRow, carrierOf } from '../media/carriers.ts'

/** The clip as WAV or MP3. Where we lack the converter, the implementation may have one. */
async function forListening(context: ToolContext, clip: Received): Promise<Media> {
  const audio = await MediaSource.received(clip).load(context, 'audio', 'video')
  if (audio.extension === 'mp3') return audio
  try {
    return await convertAudio(context, audio, 'wav')
  } catch (error) {
    if (!(error instanceof Failure && error.kind === 'unsupported' && (await context.qq.has('getRecord')))) throw error
    const theirs = await context.qq.api
      .getRecord({ file: asText(clip.segment.data.file) }, 'wav')
      .catch(() => undefined)
    const converted = theirs?.bytes && (await identify(theirs.bytes))
    if (converted?.extension !== 'wav') throw error
    return converted
  }
}

async function listen(context: ToolContext, clip: Received, messageId: number | undefined): Promise<string> {
  const transcript = clip.segment.type === 'record' && asText(clip.segment.data.transcript)
  if (transcript) return transcript
  const hasModel = context.use(models).has('transcribe')
  const implementation = await context.qq.implementation()
  if (messageId !== undefined && implementation.has('speechToText')) {
    const text = await context.qq.api.speechToText(messageId).catch((error: unknown) => {
      if (!hasModel || !(error instanceof Failure)) throw error
    })
    if (text || !hasModel) return text ?? ''
  }
  if (!hasModel) {
    throw new Failure('unsupported', `${implementation.label} 不能转写这段语音，也没有配置转写模型`, {
      hint: '请主人配置 models.transcribe',
    })
  }
  const { bytes, mimeType: mediaType } = await forListening(context, clip)
  return context.use(models).transcribe({ bytes, mediaType }, onCallersAccount(context))
}

export const transcribe = defineTool({
  name: 'transcribe',
  category: 'voice',
  description: '把语音消息转成文字',
  effect: 'read',
  role: 'member',
  input: z.object({
    message: carrierOf('语音'),
    audio: z.int().min(1).optional().describe('第几段'),
    refresh: z.boolean().optional(),
  }),
  aliases: {
    voice_to_text: {
      input: z.object({ message_id: carrierOf('语音') }).transform(({ message_id }) => ({ message: message_id })),
    },
  },
  async run({ message, audio = 1, refresh }, context) {
    const clip = message.item(audio)
    // QQ transcribes only a message's first clip.
    const hear = () => listen(context, clip, audio === 1 ? message.messageId : undefined)
    const text = await context.use(mediaCache).text(`heard ${message.messageId} ${cacheKeyOf(clip)}`, hear, refresh)
    return { message_id: message.messageId, text: text || '（没有听出内容）' }
  },
})

export const parseVoice = defineTool({
  name: 'parse_voice',
  category: 'voice',
  description: '列出消息里的语音及其 ID 和链接',
  effect: 'read',
  role: 'member',
  input: z.object({ message_id: carrierOf('语音') }),
  run: ({ message_id: { messageId, items } }) => ({ message_id: messageId, voices: items.map(attachmentRow) }),
})

export const getVoiceInfo = defineTool({
  name: 'get_voice_info',
  category: 'voice',
  description: '查一条语音的真实格式、时长和大小',
  effect: 'read',
  role: 'member',
  input: z.object({ message_id: carrierOf('语音') }),
  async run({ message_id: message }, context) {
    const known = { message_id: message.messageId, ...attachmentRow(message.item(1)) }
    try {
      const audio = await MediaSource.received(message.item(1)).load(context)
      const seconds =
        (await durationOf(audio)) ?? (await convertAudio(context, audio, 'wav').then(durationOf, () => undefined))
      return { ...known, size: audio.bytes.length, format: audio.extension, seconds }
    } catch (error) {
      if (!(error instanceof Failure)) throw error
      return { ...known, note: `没能取到内容，格式和时长不明：${error.message}` }
    }
  },
})

export const convertVoice = defineTool({
  name: 'convert_voice',
  category: 'voice',
  description: '在本机转换音频格式，包括 QQ 的 SILK',
  effect: 'read',
  role: 'member',
  traits: ['fetches url'],
  input: z.object({ file: voiceSource, out_format: z.enum(AUDIO_FORMATS).default('wav') }),
  summary: '转换一段音频',
  async run({ file, out_format }, context) {
    const { bytes, mimeType } = await convertAudio(context, await file.load(context, 'audio', 'video'), out_format)
    return { format: out_format, file_size: bytes.length, audio: new Attachment(mimeType, bytes) }
  },
})

export const listVoiceFormats = defineTool({
  name: 'list_voice_formats',
  category: 'voice',
  description: '列出本机现在能转换的音频格式',
  effect: 'read',
  role: 'member',
  input: z.object({}),
  async run(_args, { scope }) {
    if (await hasFfmpeg(scope)) return { formats: AUDIO_FORMATS, note: '有些 ffmpeg 只能读 amr，不能写' }
    const builtIn: AudioFormat[] = ['silk', 'wav']
    return {
      formats: builtIn,
      need_ffmpeg: AUDIO_FORMATS.filter((format) => !builtIn.includes(format)),
      hint: FFMPEG_HINT,
    }
  },
})
