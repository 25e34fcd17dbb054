import { openSource } from '../attachments.ts'
import type { Action, Actions } from './action.ts'
import { messageOf } from './lookups.ts'

// The simulator neither reads nor hears: it answers with what a test put in `media.texts`.

const speechToText: Action = (params, qq) => {
  const clip = messageOf(params, qq).segments.find(({ type }) => type === 'record') ?? qq.refuse('消息中不包含语音')
  return { text: qq.world.media.texts.get(String(clip.data.file)) ?? qq.refuse('获取语音转文字结果失败') }
}

export const recognitionActions: Actions = {
  ocr_image(params, qq) {
    const image = params.text('image')
    if (qq.is('snowluma') && !qq.world.media.get(image) && !/^https?:/.test(image)) {
      qq.refuse('ocr_image takes a link or the id of a cached image')
    }
    const lines = qq.world.media.texts.get(openSource(qq, image, '.jpg').name)?.split('\n') ?? []
    const texts = lines.map((text) => ({ text, confidence: 99, coordinates: [] }))
    return qq.is('napcat') ? texts : { texts, language: 'zh' }
  },

  fetch_ptt_text: speechToText,
  voice_msg_to_text: speechToText,
}
