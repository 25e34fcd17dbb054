import { groupChat } from '../../../chat.ts'
import { post } from '../outgoing.ts'
import type { Params } from '../parameters.ts'
import type { Qq } from '../qq.ts'
import type { Actions } from './action.ts'
import { groupOf } from './lookups.ts'

const CHARACTERS = [
  { character_id: 'sim-voice-child', character_name: '小朋友', preview_url: '' },
  { character_id: 'sim-voice-anchor', character_name: '播音员', preview_url: '' },
]

/** Making a clip and posting it in the group are one request to QQ. Returns the clip's name. */
function speak(params: Params, qq: Qq): string {
  const chat = groupChat(groupOf(params, qq).id)
  if (!CHARACTERS.some(({ character_id }) => character_id === params.text('character'))) qq.refuse('No voice data')
  const { name } = qq.world.media.addBytes(Buffer.from(`simulated speech: ${params.text('text')}`), '.amr')
  qq.world.media.texts.set(name, params.text('text'))
  const segments = [{ type: 'record', data: { file: name } }]
  post(qq, { chat, segments }, segments)
  return name
}

export const voiceActions: Actions = {
  get_ai_characters: () => [
    { type: '推荐', characters: CHARACTERS.slice(0, 1) },
    { type: '现代', characters: CHARACTERS },
  ],

  get_ai_record: (params, qq) => qq.world.media.link(speak(params, qq)),

  send_group_ai_record(params, qq) {
    speak(params, qq)
    return { message_id: 0 }
  },
}
