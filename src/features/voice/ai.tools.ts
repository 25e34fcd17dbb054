import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { groupChat, privateChat } from '../../qq/chat.ts'
import { switching } from '../../runtime/asking/grammar.ts'
import { groupId, namedGroupId, privateChatId } from '../../runtime/fields/chats.ts'
import { defineTool } from '../../runtime/tool.ts'
import { characterId, characterRow, charactersFor } from './characters.ts'

const text = z.string().trim().min(1).max(300)
const character = z.string().trim().min(1).max(100).describe('ID 或名字，见 get_ai_voice_characters')
const BY_MODEL = '配置 models.speech 后用 send_tts'

export const getAiVoiceCharacters = defineTool({
  name: 'get_ai_voice_characters',
  category: 'voice',
  description: '列出 QQ AI 声聊的音色',
  effect: 'read',
  role: 'member',
  needs: { qq: 'aiCharacters' },
  alternative: '用 get_tts_speakers 看还有什么音色',
  input: z.object({ group_id: namedGroupId.optional() }),
  run: async ({ group_id }, { qq, caller }) =>
    (await charactersFor(qq, group_id ? groupChat(group_id) : caller.chat)).map(characterRow),
})

export const sendAiVoice = defineTool({
  name: 'send_ai_voice',
  category: 'voice',
  description: '用 QQ AI 声聊的音色在群里念一段话',
  effect: 'write',
  role: 'member',
  needs: { qq: 'prepareAiVoice' },
  alternative: BY_MODEL,
  input: z.object({ text, character, group_id: groupId }),
  summary: '用 QQ 的音色念一段话',
  async run({ text, character, group_id }, context) {
    await context.qq.sendAiVoice(group_id, await characterId(context.qq, group_id, character), text)
    return { group_id, character }
  },
})

export const getAiRecord = defineTool({
  name: 'get_ai_record',
  category: 'voice',
  description: '用 QQ AI 声聊合成语音并返回链接；QQ 会同时把它发到那个群',
  effect: 'write',
  role: 'member',
  needs: { qq: 'makeAiVoice' },
  alternative: `用 send_ai_voice，或${BY_MODEL}`,
  input: z.object({ text, character, group_id: groupId }),
  summary: '用 QQ 的音色念一段话',
  run: async ({ text, character, group_id }, context) => ({
    url: await context.qq.api.makeAiVoice(group_id, await characterId(context.qq, group_id, character), text),
  }),
  afterword: false,
})

export const sendPrivateAiRecord = defineTool({
  name: 'send_private_ai_record',
  category: 'voice',
  description: '私聊发 QQ AI 声聊语音。QQ 只能在群里合成，group_id 那个群也会听到',
  effect: 'write',
  role: 'member',
  needs: { qq: 'makeAiVoice' },
  alternative: BY_MODEL,
  input: z.object({ user_id: privateChatId, text, character, group_id: namedGroupId.optional() }),
  prepare({ group_id }, plan) {
    // Never a group of our own choosing: private words would be spoken there.
    const through = group_id ? groupChat(group_id) : plan.caller.chat
    if (through?.type !== 'group') {
      throw new Failure('param', 'group_id：QQ 只能在群里合成语音，那个群也会听到，所以要指明用哪个群', {
        hint: `不想让群里听到，就${BY_MODEL}`,
      })
    }
    plan.touch(through)
    plan.note(`群 ${through.id} 也会听到这段语音`)
  },
  summary: '发一段用 QQ 的音色念的语音',
  async run({ user_id, text, character, group_id }, context) {
    const { qq, caller } = context
    const through = group_id ?? caller.chat?.id ?? 0
    const url = await qq.api.makeAiVoice(through, await characterId(context.qq, through, character), text)
    const message_id = await qq.send(privateChat(user_id), [{ type: 'record', data: { file: url } }])
    return { message_id, also_heard_in_group: through }
  },
})

export const setAiVoiceChat = defineTool({
  name: 'set_ai_voice_chat',
  category: 'voice',
  description: '开关群的 AI 声聊模式',
  effect: 'write',
  role: 'manager',
  needs: { qq: 'switchAiVoice' },
  alternative: '不用开关，直接用 send_ai_voice 或 send_tts 发语音',
  input: z.object({ group_id: groupId, enable: z.boolean().default(true), character: character.optional() }),
  summary: ({ enable, character }, { quote }) =>
    `${enable ? '开启' : '关闭'} AI 声聊${character ? `，音色是${quote(character)}` : ''}`,
  isRequested: ({ enable }, words) => words.orders(switching(/(?:ai ?)?声聊/, enable)).length > 0,
  async run(setting, { qq }) {
    await qq.api.switchAiVoice(setting.group_id, setting.enable, setting.character)
    return { enabled: setting.enable }
  },
})

export const getAiVoiceStatus = defineTool({
  name: 'get_ai_voice_status',
  category: 'voice',
  description: '查群的 AI 声聊模式是否开着',
  effect: 'read',
  role: 'member',
  needs: { qq: 'getAiVoiceStatus' },
  alternative: '用 get_ai_voice_characters：列得出音色就是能用',
  input: z.object({ group_id: groupId }),
  run: ({ group_id }, { qq }) => qq.api.getAiVoiceStatus(group_id),
})
