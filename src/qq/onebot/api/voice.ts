import { groupChat } from '../../chat.ts'
import type { QQ } from '../../qq.ts'
import { asRows, asText, malformedReply } from '../../values.ts'

export interface AiCharacter {
  id: string
  name: string
  category: string
}

/** The voices that QQ can speak in, each once: the first category repeats the others. */
export async function aiCharacters(qq: QQ, groupId: number): Promise<AiCharacter[]> {
  const all = (await qq.readRows('get_ai_characters', { group_id: groupId })).flatMap(({ type, characters }) =>
    asRows(characters).map((each) => ({
      id: asText(each.character_id),
      name: asText(each.character_name),
      category: asText(type),
    })),
  )
  return [...new Map(all.map((character) => [character.id, character])).values()]
}

export async function sendAiVoice(qq: QQ, groupId: number, character: string, text: string): Promise<void> {
  const letter = { chat: groupChat(groupId), content: { character, text }, shown: [{ type: 'tts', data: { text } }] }
  await qq.post(letter, 'send_group_ai_record', (masked) => masked)
}

/** The link to a clip that QQ speaks. The request to QQ is the same as `sendAiVoice`'s, so the group hears it too. */
export async function makeAiVoice(qq: QQ, groupId: number, character: string, text: string): Promise<string> {
  const url = asText(await qq.write('get_ai_record', { group_id: groupId, character, text }))
  if (!/^https?:\/\//.test(url)) throw malformedReply('get_ai_record')
  return url
}

export const SPEECH_TO_TEXT = ['fetch_ptt_text', 'voice_msg_to_text'] as const

/** QQ's own transcription of the voice clip in a message. */
export async function speechToText(qq: QQ, messageId: number): Promise<string> {
  const action = (await qq.dialect()).pick(...SPEECH_TO_TEXT)
  return asText((await qq.readFields(action, { message_id: String(messageId) })).text).trim()
}
