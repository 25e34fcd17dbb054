import { defineDialect } from './dialect.ts'
import { byMessageId } from './quirks.ts'
import actions from './snowluma.json' with { type: 'json' }

export const snowluma = defineDialect({
  name: 'snowluma',
  label: 'SnowLuma',
  appName: 'SnowLuma',
  recognisedBy: /snowluma/i,
  source: { repository: 'SnowLuma/SnowLuma', version: '1.11.1', commit: 'a11c684d' },
  actions,
  extras: ['mface segment', 'share segment', 'location segment', 'xml segment'],
  quirks: {
    answersBlindly: ['delete_msg'],
    hasSmallHttpLimit: true,
    historyAnchors: byMessageId,
    // It takes a negative id for none.
    forwardsById: (messageId) => messageId >= 0,
    emojiParams: (emojiId) => ({ emojiId }),
    linksRecords: true,
    convertsVoice: true,
    recognisesBytes: false,
    needsFileSender: true,
    measuresFileSpace: false,
    missingHonors: ['strong_newbie'],
    wholeMuteKey: 'group_all_shut',
    answersNearestRequest: true,
    confusesInvitations: true,
    takesFriendRemark: false,
  },
})
