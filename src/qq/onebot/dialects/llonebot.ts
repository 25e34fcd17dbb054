import { defineDialect } from './dialect.ts'
import actions from './llonebot.json' with { type: 'json' }
import { bySequence } from './quirks.ts'

export const llonebot = defineDialect({
  name: 'llonebot',
  label: 'LLOneBot',
  appName: 'LLOneBot',
  recognisedBy: /llonebot|llbot|lucky/i,
  source: { repository: 'LLOneBot/LuckyLilliaBot', version: '8.1.7', commit: 'ab2b6aff' },
  actions,
  extras: ['mface segment', 'mutes in member records'],
  quirks: {
    answersBlindly: ['delete_msg'],
    historyAnchors: bySequence,
    opensForwardByMessageId: false,
    needsGroupForStrangers: true,
    emojiParams: (emoji_id) => ({ emoji_id }),
    mediaIdKey: 'file',
    convertsVoice: true,
    newFolderParams: (name) => ({ name }),
    missingHonors: ['strong_newbie'],
    wholeMuteKey: 'shut_up_all_timestamp',
    noticeOptions: 'boolean',
    // Its `get_profile_like` lists the likes that the account gave.
    receivedLikesAction: 'get_profile_like_me',
    requestKey: 'request_id',
  },
  // In 9, FFmpeg is a plugin that may not be installed.
  laterQuirks: (major) => ({ convertsVoice: major < 9 }),
})
