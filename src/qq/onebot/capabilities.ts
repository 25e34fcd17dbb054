import type { Capability, Implementation } from '../capabilities.ts'
import type { Dialect } from './dialects/dialect.ts'
import type { Quirks } from './dialects/quirks.ts'

/** The actions, or a dialect's extras, of which any one gives a capability. */
const WAYS: { [Name in Capability]?: string[] } = {
  'group messages': ['send_group_msg'],
  'private messages': ['send_private_msg'],
  'raw packets': ['send_packet', 'send_pb', '.send_packet'],

  getLogin: ['get_login_info'],
  getStatus: ['get_status'],
  getVersion: ['get_version_info'],
  canSend: ['can_send_image', 'can_send_record'],
  getCookies: ['get_cookies'],
  getCsrfToken: ['get_csrf_token'],
  setAvatar: ['set_qq_avatar'],
  setSignature: ['set_self_longnick', 'set_qq_profile'],
  getReceivedLikes: ['get_profile_like', 'get_profile_like_me'],
  listOnlineClients: ['get_online_clients'],
  listModelNames: ['_get_model_show'],
  addFavourite: ['create_collection'],
  listFavourites: ['get_collection_list'],
  publishMood: ['send_qzone_msg'],
  deleteMood: ['delete_qzone_msg'],
  likeMood: ['like_qzone'],
  listMoods: ['get_qzone_msg_list', 'get_qzone_feeds'],

  listGroups: ['get_group_list'],
  getGroup: ['get_group_info'],
  listMembers: ['get_group_member_list'],
  getMember: ['get_group_member_info'],
  getProfile: ['get_stranger_info'],
  listFriends: ['get_friend_list'],
  deleteFriend: ['delete_friend'],
  sendLike: ['send_like'],
  sendGift: ['send_group_gift'],
  getHonors: ['get_group_honor_info'],
  signIn: ['set_group_sign', 'send_group_sign'],
  listSignIns: ['get_group_signed_list'],

  prepareForward: ['send_group_forward_msg', 'send_private_forward_msg'],
  getMessage: ['get_msg'],
  fetchHistory: ['get_group_msg_history', 'get_friend_msg_history'],
  getForward: ['get_forward_msg'],
  recallMessage: ['delete_msg'],
  markAsRead: ['mark_msg_as_read'],
  react: ['set_msg_emoji_like', 'set_group_reaction'],
  listReactors: ['fetch_emoji_like'],
  poke: ['group_poke', 'friend_poke'],

  mute: ['set_group_ban'],
  muteEveryone: ['set_group_whole_ban'],
  listMuted: ['get_group_shut_list', 'mutes in member records'],
  kick: ['set_group_kick'],
  setAdmin: ['set_group_admin'],
  setCard: ['set_group_card'],
  setTitle: ['set_group_special_title'],
  allowAnonymous: ['set_group_anonymous'],
  muteAnonymous: ['set_group_anonymous_ban'],
  renameGroup: ['set_group_name'],
  setPortrait: ['set_group_portrait'],
  leaveGroup: ['set_group_leave'],
  getAtAllRemain: ['get_group_at_all_remain'],
  listAnnouncements: ['_get_group_notice'],
  postAnnouncement: ['_send_group_notice'],
  deleteAnnouncement: ['_del_group_notice', '_delete_group_notice'],
  listEssence: ['get_essence_msg_list'],
  addEssence: ['set_essence_msg'],
  removeEssence: ['delete_essence_msg'],

  answerFriendRequest: ['set_friend_add_request'],
  answerGroupRequest: ['set_group_add_request'],
  listGroupRequests: ['get_group_system_msg'],

  uploadFile: ['upload_group_file', 'upload_private_file'],
  storeOnHost: ['download_file'],
  groupFileUrl: ['get_group_file_url'],
  privateFileUrl: ['get_private_file_url'],
  listGroupFiles: ['get_group_root_files', 'get_group_files_by_folder'],
  groupFileSpace: ['get_group_file_system_info'],
  deleteGroupFile: ['delete_group_file'],
  moveGroupFile: ['move_group_file'],
  renameGroupFile: ['rename_group_file'],
  createGroupFolder: ['create_group_file_folder'],
  deleteGroupFolder: ['delete_group_folder', 'delete_group_file_folder'],

  getImage: ['get_image'],
  getRecord: ['get_record'],
  recogniseText: ['ocr_image'],
  speechToText: ['fetch_ptt_text', 'voice_msg_to_text'],
  aiCharacters: ['get_ai_characters'],
  prepareAiVoice: ['send_group_ai_record'],
  makeAiVoice: ['get_ai_record'],
  switchAiVoice: ['set_group_ai_record'],
  getAiVoiceStatus: ['get_group_ai_record_status'],

  'flash segment': ['flash segment'],
  'keyboard segment': ['keyboard segment'],
  'location segment': ['location segment'],
  'mface segment': ['mface segment'],
  'poke segment': ['poke segment'],
  'share segment': ['share segment'],
  'tts segment': ['tts segment'],
  'xml segment': ['xml segment'],
}

const BY_QUIRK: { [Name in Capability]?: (quirks: Quirks) => boolean } = {
  'voice conversion': (quirks) => quirks.convertsVoice,
  'text recognition in bytes': (quirks) => quirks.recognisesBytes,
  'storing bytes': (quirks) => quirks.storesBytes,
  'group of fetched message': (quirks) => quirks.namesGroupOfMessage,
  'time of fetched message': (quirks) => !quirks.shiftsTimeOfMessage,
  'friend remark': (quirks) => quirks.takesFriendRemark,
  'distinct invitations': (quirks) => !quirks.confusesInvitations,
}

export const actionsBehind = (capability: Capability): string[] => WAYS[capability] ?? []

export interface OneBotImplementation extends Implementation {
  readonly dialect: Dialect
}

/** What is in neither table, every dialect has. */
export function implementationOf(dialect: Dialect): OneBotImplementation {
  const { name, label, quirks } = dialect
  return {
    dialect,
    name,
    label,
    isGuess: name === undefined,
    has: (capability) =>
      !quirks.lacks.includes(capability) &&
      (WAYS[capability]?.some((way) => dialect.has(way)) ?? BY_QUIRK[capability]?.(quirks) ?? true),
    answersBlindly: (capability) => actionsBehind(capability).some((action) => quirks.answersBlindly.includes(action)),
  }
}
