import { defineDialect } from './dialect.ts'
import actions from './napuketto.json' with { type: 'json' }

export const napuketto = defineDialect({
  name: 'napuketto',
  label: 'Napuketto',
  appName: 'napuketto-qq',
  recognisedBy: /napuketto/i,
  // The two uploads came with 0.14.
  source: { repository: 'Oppenheymu/NapukettoQQ', version: '0.0.18', commit: '805c11e' },
  actions,
  extras: ['mutes in member records'],
  quirks: {
    // It finds received media only by the message's id.
    lacks: ['dice segment', 'rps segment', 'music segment', 'getImage', 'getRecord'],
    answersBlindly: ['set_group_card', 'set_group_admin'],
    // A send that timed out is 100 too.
    retcodes: { 100: 'unknown outcome', 101: 'permission', 102: 'missing', 103: 'unknown outcome', 104: 'offline' },
    messageIds: 'counted',
    hasSparseEvents: true,
    historyAnchors: ({ id }) => [{ message_seq: id }],
    pagesNewestFirst: true,
    makesUpForwards: false,
    takesForwardCover: false,
    marksChatAsRead: true,
    reactionParams: (id, like) => ({ emoji_id: Number(id), emoji_type: id.length > 3 ? 2 : 1, like }),
    hasMediaIds: false,
    takesInlineMedia: false,
    storesBytes: false,
    uploadsAsLink: true,
    needsFileCount: true,
    newFolderParams: (folder_name) => ({ folder_name }),
    moveFileParams: (_from, folder_id) => ({ folder_id }),
    renamesWithinFolder: false,
    requestKey: 'request_id',
    inviterKey: 'actor',
    confusesInvitations: true,
  },
})
