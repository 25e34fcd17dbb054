import { defineDialect } from './dialect.ts'
import actions from './go-cqhttp.json' with { type: 'json' }
import { bySequence } from './quirks.ts'

const roll = (sides: number) => Math.floor(Math.random() * sides)

export const goCqhttp = defineDialect({
  name: 'go-cqhttp',
  label: 'go-cqhttp',
  appName: 'go-cqhttp',
  recognisedBy: /cqhttp/i,
  source: { repository: 'Mrs4s/go-cqhttp', version: '1.2.0 + 12 commits', commit: 'a5923f17' },
  actions,
  extras: ['share segment', 'xml segment', 'flash segment', 'tts segment', 'poke segment', 'mutes in member records'],
  quirks: {
    answersBlindly: [
      'set_group_card',
      'set_group_whole_ban',
      'set_group_name',
      'set_group_special_title',
      'set_group_leave',
      '_del_group_notice',
    ],
    longestText: {
      set_group_card: { bytes: 60 },
      set_group_special_title: { bytes: 18 },
      set_group_name: { characters: 19 },
    },
    skipsForOwner: ['set_group_card', 'set_group_leave'],
    historyAnchors: bySequence,
    // The sender chooses the throw: without one, a die is dropped and every hand is a rock.
    segmentExtras: ({ type, data }) =>
      ({ dice: { value: 1 + roll(6) }, rps: { value: roll(3) }, music: { voice: data.audio } })[type],
    opensForwardByMessageId: false,
    takesForwardCover: false,
    needsGroupForStrangers: true,
    mediaIdKey: 'file',
    videoCoverKey: 'cover',
    needsPathFor: ['file', 'video'],
    storesBytes: false,
    needsBusId: ['get_group_file_url', 'delete_group_file'],
    hasMutesOnlyCached: true,
    noticeOptions: undefined,
    requestKey: 'request_id',
    takesFriendRemark: false,
  },
})
