import { groupChat } from '../../chat.ts'
import type { AiCharacter } from '../../operations/media.ts'
import { asFields, asRows, asText, malformedReply } from '../../values.ts'
import type { OneBot } from '../calls.ts'

/** The voices that QQ can speak in, each once: the first category repeats the others. */
export async function aiCharacters(bot: OneBot, groupId: number): Promise<AiCharacter[]> {
  const all = (await bot.readRows('get_ai_characters', { group_id: groupId })).flatMap(({ type, characters }) =>
    asRows(characters).map((each) => ({
      id: asText(each.character_id),
      name: asText(each.character_name),
      category: asText(type),
    })),
  )
  return [...new Map(all.map((character) => [character.id, character])).values()]
}

/** The link to a clip that QQ speaks. The request to QQ is the same as `sendAiVoice`'s, so the group hears it too. */
export async function makeAiVoice(bot: OneBot, groupId: number, character: string, text: string): Promise<string> {
  const url = asText(await bot.write('get_ai_record', { group_id: groupId, character, text }, { slow: true }))
  if (!/^https?:\/\//.test(url)) throw malformedReply('get_ai_record')
  return url
}

/** QQ's own transcription of the voice clip in a message. */
export async function speechToText(bot: OneBot, messageId: number): Promise<string> {
  const action = (await bot.dialect()).pick('fetch_ptt_text', 'voice_msg_to_text')
  return asText((await bot.readFields(action, { message_id: String(messageId) })).text).trim()
}

export function prepareAiVoice(bot: OneBot, groupId: number, character: string, text: string) {
  return bot.prepare(groupChat(groupId), 'send_group_ai_record', { character, text })
}

export async function switchAiVoice(bot: OneBot, groupId: number, enable: boolean, character?: string): Promise<void> {
  await bot.write('set_group_ai_record', { group_id: groupId, enable, character })
}

export async function getAiVoiceStatus(bot: OneBot, groupId: number) {
  return asFields(await bot.read('get_group_ai_record_status', { group_id: groupId }))
}
