import { defineDialect } from './dialect.ts'
import actions from './lagrange.json' with { type: 'json' }
import { byMessageId } from './quirks.ts'

export const lagrange = defineDialect({
  name: 'lagrange',
  label: 'Lagrange',
  appName: 'Lagrange.OneBot',
  recognisedBy: /lagrange/i,
  source: { repository: 'LagrangeDev/Lagrange.Core', version: '0.0.3 (branch v1)', commit: 'e17fe356' },
  actions,
  extras: ['mface segment', 'location segment', 'xml segment', 'keyboard segment'],
  quirks: {
    answersBlindly: [
      'set_group_ban',
      'set_group_kick',
      'set_group_admin',
      'set_group_card',
      'set_group_whole_ban',
      'set_group_name',
      'set_group_leave',
      'delete_msg',
      '_del_group_notice',
    ],
    omitsStatus: ['set_qq_avatar'],
    historyAnchors: byMessageId,
    // A page that reaches past a group's first message wraps around. An id's upper half counts the messages so far.
    longestGroupPage: (anchorId) => (anchorId === undefined ? 1 : Math.max(2, anchorId >>> 16)),
    // It would read the chat with the anchor's sender.
    pagesFromOwnMessage: false,
    namesGroupOfMessage: false,
    shiftsTimeOfMessage: true,
    opensForwardByMessageId: false,
    forwardsById: () => false,
    takesForwardCover: false,
    hasMediaIds: false,
    needsPathFor: ['file'],
    needsBusId: ['get_group_file_url'],
    needsFileSender: true,
    strangerRetcode: -1,
    missingHonors: ['performer'],
    noticeOptions: undefined,
    takesNoticeImage: false,
    takesFriendRemark: false,
  },
})
