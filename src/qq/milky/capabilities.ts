import type { Capability, Implementation } from '../capabilities.ts'
import type { Api } from './apis.ts'
import type { Dialect } from './dialects.ts'

/** Every capability that Milky has, with the APIs that it takes. */
const WAYS: { [Name in Capability]?: Api[] } = {
  'group messages': ['send_group_message'],
  'private messages': ['send_private_message'],
  'json segment': ['send_group_message'],
  'voice conversion': [],
  'group of fetched message': [],
  'time of fetched message': [],
  'distinct invitations': [],

  getLogin: ['get_login_info'],
  getStatus: ['get_login_info'],
  getVersion: ['get_impl_info'],
  canSend: ['get_login_info'],
  getCookies: ['get_cookies'],
  getCsrfToken: ['get_csrf_token'],
  setAvatar: ['set_avatar'],
  setSignature: ['set_bio'],

  listGroups: ['get_group_list'],
  getGroup: ['get_group_info'],
  listMembers: ['get_group_member_list'],
  getMember: ['get_group_member_info'],
  findMember: ['get_group_member_info'],
  getProfile: ['get_user_profile'],
  listFriends: ['get_friend_list'],
  deleteFriend: ['delete_friend'],
  sendLike: ['send_profile_like'],

  prepareMessage: ['send_group_message'],
  prepareForward: ['send_group_message'],
  getMessage: ['get_message'],
  fetchHistory: ['get_history_messages'],
  getForward: ['get_forwarded_messages'],
  getForwardInMessage: ['get_forwarded_messages'],
  recallMessage: ['recall_group_message', 'recall_private_message'],
  markAsRead: ['mark_message_as_read'],
  react: ['send_group_message_reaction'],
  poke: ['send_group_nudge', 'send_friend_nudge'],

  mute: ['set_group_member_mute'],
  muteEveryone: ['set_group_whole_mute'],
  listMuted: ['get_group_member_list'],
  muteEndOf: ['get_group_member_info'],
  kick: ['kick_group_member'],
  setAdmin: ['set_group_member_admin'],
  setCard: ['set_group_member_card'],
  setTitle: ['set_group_member_special_title'],
  renameGroup: ['set_group_name'],
  setPortrait: ['set_group_avatar'],
  leaveGroup: ['quit_group'],
  listAnnouncements: ['get_group_announcements'],
  postAnnouncement: ['send_group_announcement'],
  deleteAnnouncement: ['delete_group_announcement'],
  listEssence: ['get_group_essence_messages'],
  addEssence: ['set_group_essence_message'],
  removeEssence: ['set_group_essence_message'],

  answerFriendRequest: ['accept_friend_request', 'reject_friend_request'],
  answerGroupRequest: ['accept_group_request', 'reject_group_request'],
  listGroupRequests: ['get_group_notifications'],
  isRequestClosed: ['get_group_notifications'],

  takeContent: [],
  'unprompted messages': [],
  'poke notices': [],
  uploadFile: ['upload_group_file', 'upload_private_file'],
  groupFileUrl: ['get_group_file_download_url'],
  privateFileUrl: ['get_private_file_download_url'],
  listGroupFiles: ['get_group_files'],
  findGroupFile: ['get_group_files'],
  deleteGroupFile: ['delete_group_file'],
  moveGroupFile: ['move_group_file'],
  renameGroupFile: ['rename_group_file'],
  createGroupFolder: ['create_group_folder'],
  deleteGroupFolder: ['delete_group_folder'],

  freshCopy: ['get_resource_temp_url'],
  getImage: ['get_resource_temp_url'],
}

export const apisBehind = (capability: Capability): Api[] => WAYS[capability] ?? []

export interface MilkyImplementation extends Implementation {
  readonly dialect: Dialect
}

export function implementationOf(dialect: Dialect): MilkyImplementation {
  const { name, label, missing, blind, postsForwardItems } = dialect
  return {
    dialect,
    name,
    label,
    has: (capability) =>
      !(capability === 'prepareForward' && postsForwardItems) &&
      (WAYS[capability]?.every((api) => !missing.includes(api)) ?? false),
    answersBlindly: (capability) => apisBehind(capability).some((api) => blind.includes(api)),
  }
}
