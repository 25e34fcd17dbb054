import * as z from 'zod'
import { eitherChat } from '../../runtime/fields/chats.ts'
import { exactlyOne } from '../../runtime/fields/choice.ts'
import { base64Source, voiceSource } from '../../runtime/fields/media.ts'
import { defineTool } from '../../runtime/tool.ts'
import { quotedMessage } from '../media/deliver.ts'
import { deliverVoice } from './voice-message.ts'

export const sendVoice = defineTool({
  name: 'send_voice',
  category: 'voice',
  description: '把音频当语音消息发出：网址、收到的语音 ID、data/files 里的路径或 base64',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  input: z
    .object({
      url: voiceSource.optional(),
      file: voiceSource.optional(),
      base64: base64Source.optional(),
      magic: z.boolean().optional(),
      reply_to: quotedMessage,
      ...eitherChat,
    })
    .transform(({ url, file, base64, ...rest }, context) => ({
      voice: exactlyOne({ url, file, base64 }, context),
      ...rest,
    })),
  aliases: { send_voice_reply: { description: '引用一条消息，用语音回复' } },
  summary: '发一段语音',
  async run({ voice, magic, reply_to }, context) {
    const sent = await deliverVoice(context, await voice.load(context, 'audio', 'video'), reply_to)
    return { ...sent, note: magic ? '没有协议端实现变声（magic），发的是原声' : undefined }
  },
})
