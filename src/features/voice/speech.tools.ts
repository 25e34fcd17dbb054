import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { maskSecrets } from '../../core/secrets.ts'
import { models } from '../../llm/models.ts'
import { modelSettings } from '../../llm/settings.ts'
import { identify } from '../../media/identify.ts'
import { Refusal } from '../../qq/refusal.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { eitherChat } from '../../runtime/fields/chats.ts'
import { onCallersAccount } from '../../runtime/payer.ts'
import { defineTool } from '../../runtime/tool.ts'
import { deliver } from '../media/deliver.ts'
import { characterNamed, characterRow, charactersFor, noSuchCharacter } from './characters.ts'
import { deliverVoice } from './voice-message.ts'

/** Speaks with QQ's own voices. Undefined where those cannot serve and the model should. */
async function speakThroughQQ(context: ToolContext, text: string, speaker: string | undefined, hasModel: boolean) {
  const { qq, target } = context
  const implementation = await qq.implementation()
  if (implementation.has('tts segment') && !speaker)
    return { ...(await deliver(context, { type: 'tts', data: { text } })), by: 'QQ' }
  // Its AI voices speak only in groups.
  if (target.type !== 'group' || !implementation.has('prepareAiVoice')) return undefined
  try {
    const all = await charactersFor(qq, target)
    const character = speaker ? characterNamed(all, speaker) : all[0]
    if (!character && speaker && !hasModel) throw noSuchCharacter(all, speaker)
    if (!character) return undefined
    await qq.sendAiVoice(target.id, character.id, text)
    return { by: `QQ AI 声聊（${character.name}）` }
  } catch (error) {
    if (hasModel && error instanceof Refusal && !error.outcomeUnknown) return undefined
    throw error
  }
}

async function speakThroughModel(
  context: ToolContext,
  text: string,
  voice: string | undefined,
  speed: number | undefined,
) {
  const speech = await context.use(models).speak({ text, voice, speed }, onCallersAccount(context))
  const audio = await identify(speech.bytes)
  if (audio.kind !== 'audio') throw new Failure('service', '语音合成模型返回的不是音频')
  return { ...(await deliverVoice(context, audio)), by: '语音合成模型' }
}

export const sendTts = defineTool({
  name: 'send_tts',
  category: 'voice',
  description: '把文字念成语音发出：群里用 QQ 的音色，否则用语音合成模型',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  input: z.object({
    text: z.string().trim().min(1).max(1000),
    speaker: z.string().trim().min(1).max(100).optional().describe('见 get_tts_speakers'),
    length_scale: z.number().min(0.25).max(4).optional().describe('越大越慢'),
    lang: z.string().max(30).optional(),
    noise_scale: z.number().optional(),
    noise_scale_w: z.number().optional(),
    ...eitherChat,
  }),
  summary: '把一段文字念出来',
  async run({ speaker, length_scale, lang, noise_scale, noise_scale_w, ...args }, context) {
    context.qq.ensureUnderCap(context.target)
    const text = maskSecrets(args.text)
    const hasModel = context.use(models).has('speech')
    const byQQ = await speakThroughQQ(context, text, speaker, hasModel)
    if (!byQQ && !hasModel) {
      throw new Failure('unsupported', '这里用不了 QQ 自己的语音合成，也没有配置语音合成模型', {
        hint: '请主人配置 models.speech',
      })
    }
    const sent = byQQ ?? (await speakThroughModel(context, text, speaker, length_scale && 1 / length_scale))
    const unused = Object.entries({ lang, noise_scale, noise_scale_w, length_scale: byQQ && length_scale })
    return {
      ...sent,
      ignored: unused.flatMap(([name, value]) => (value === undefined ? [] : name)).join('、') || undefined,
    }
  },
})

export const getTtsSpeakers = defineTool({
  name: 'get_tts_speakers',
  category: 'voice',
  description: '列出 send_tts 能用的音色',
  effect: 'read',
  role: 'member',
  input: z.object({}),
  async run(_args, context) {
    const { speech, voice } = context.config.read(modelSettings).models
    const model =
      speech.length > 0 ? `默认音色 ${voice}，也可以填 ${speech[0]} 支持的其他音色` : '没有配置 models.speech'
    try {
      const { qq, caller } = context
      const implementation = await qq.implementation()
      if (!implementation.has('aiCharacters')) return { model, qq: `${implementation.label} 没有可选的音色` }
      return { model, in_groups: (await charactersFor(qq, caller.chat)).map(characterRow) }
    } catch (error) {
      if (!(error instanceof Failure)) throw error
      return { model, qq: `没能取到 QQ 的音色：${error.message}` }
    }
  },
})
