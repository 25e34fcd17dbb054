import { defineDialect } from './dialect.ts'
import actions from './napcat.json' with { type: 'json' }
import { byIdEitherWay } from './quirks.ts'

export const napcat = defineDialect({
  name: 'napcat',
  label: 'NapCat',
  appName: 'NapCat.Onebot',
  recognisedBy: /napcat/i,
  source: { repository: 'NapNeko/NapCatQQ', version: '4.18.19', commit: 'af074793' },
  actions,
  // It accepts a location, but sends a placeholder instead of the place.
  extras: ['mface segment', 'mutes in member records'],
  quirks: {
    answersBlindly: [
      'set_group_kick',
      'set_group_admin',
      'set_group_special_title',
      'set_group_leave',
      'set_group_add_request',
      'move_group_file',
      'rename_group_file',
    ],
    historyAnchors: byIdEitherWay,
    dropsUnknownFaces: true,
    needsMusicImage: true,
    forgetsIds: true,
    needsGroupForStrangers: true,
    unconvertedFormat: '',
    convertsVoice: true,
    needsFileCount: true,
    mixesListings: true,
    newFolderParams: (name) => ({ name }),
    moveFileParams: (from, to) => ({ current_parent_directory: from, target_parent_directory: to }),
    missingHonors: ['strong_newbie'],
    wholeMuteKey: 'group_all_shut',
    requestKey: 'request_id',
    inviterKey: 'actor',
  },
})
