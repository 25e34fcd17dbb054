import type { Reporters } from '../happenings.ts'
import type { Message } from '../messages.ts'
import { uidOf } from '../world.ts'
import type { Account } from './account.ts'
import { fileOf, messageEntity, placeOf, sceneOf, segmentsOf } from './shapes.ts'

export type Told = [type: string, data: object][]

export const NOT_ON_LAGRANGE = /^group_(mute|whole_mute|admin_change|essence|name_change|disband)|_file_upload$/

const NUDGE = { display_action: '戳了戳', display_suffix: '', display_action_img_url: '' }

function messageEvents(qq: Account, message: Message): Told {
  const { chat, userId, segments } = message
  const uploads: Told = segments
    .filter(({ type }) => type === 'file')
    .map((segment) => {
      const { file_hash, ...file } = fileOf(qq, segment)
      return chat.type === 'group'
        ? ['group_file_upload', { group_id: chat.id, user_id: userId, ...file }]
        : ['friend_file_upload', { user_id: chat.id, ...file, file_hash, is_self: userId === qq.selfId }]
    })
  const isUntold =
    segmentsOf(qq, message).length === 0 ||
    (qq.is('lagrange') && sceneOf(message) === 'temp') ||
    (qq.is('napuketto') && chat.type === 'group' && uploads.length > 0)
  return isUntold ? uploads : [['message_receive', messageEntity(qq, message)], ...uploads]
}

export const EVENTS: Reporters<Account, Told> = {
  message: ({ message }, qq) => messageEvents(qq, message),

  sent: ({ message }, qq) => (qq.is('yogurt', 'lagrange') ? messageEvents(qq, message) : []),

  recall: ({ message, operatorId }) => [
    ['message_recall', { ...placeOf(message), sender_id: message.userId, operator_id: operatorId, display_suffix: '' }],
  ],

  mute: ({ groupId, userId, operatorId, seconds }) => [
    ['group_mute', { group_id: groupId, user_id: userId, operator_id: operatorId, duration: seconds }],
  ],

  'whole mute': ({ groupId, operatorId, muted }) => [
    ['group_whole_mute', { group_id: groupId, operator_id: operatorId, is_mute: muted }],
  ],

  admin({ groupId, userId, admin }, { world, selfId }) {
    const owner = [...world.existingGroup(groupId).members.values()].find(({ role }) => role === 'owner')
    return [
      [
        'group_admin_change',
        { group_id: groupId, user_id: userId, operator_id: owner?.userId ?? selfId, is_set: admin },
      ],
    ]
  },

  rename: ({ groupId, operatorId, name }) => [
    ['group_name_change', { group_id: groupId, new_group_name: name, operator_id: operatorId }],
  ],

  join: ({ groupId, userId, operatorId }) => [
    [
      'group_member_increase',
      { group_id: groupId, user_id: userId, operator_id: operatorId === userId ? undefined : operatorId },
    ],
  ],

  leave: ({ groupId, userId, operatorId }) => [
    ['group_member_decrease', { group_id: groupId, user_id: userId, operator_id: operatorId || undefined }],
  ],

  disband: ({ groupId, operatorId }, { dialect }) =>
    dialect.milkyVersion === '1.2' ? [] : [['group_disband', { group_id: groupId, operator_id: operatorId }]],

  poke({ groupId, userId, targetId }, { selfId }) {
    if (groupId) return [['group_nudge', { group_id: groupId, sender_id: userId, receiver_id: targetId, ...NUDGE }]]
    const sides = { is_self_send: userId === selfId, is_self_receive: targetId === selfId }
    return [['friend_nudge', { user_id: userId === selfId ? targetId : userId, ...sides, ...NUDGE }]]
  },

  reaction({ message: { chat, seq }, userId, emojiId, added }) {
    const emoji = { face_id: emojiId, reaction_type: emojiId.length > 3 ? 'emoji' : 'face' }
    const data = { group_id: chat.id, user_id: userId, message_seq: seq, ...emoji, is_add: added }
    return chat.type === 'group' ? [['group_message_reaction', data]] : []
  },

  essence: ({ message: { chat, seq }, operatorId, added }) => [
    ['group_essence_message_change', { group_id: chat.id, message_seq: seq, operator_id: operatorId, is_set: added }],
  ],

  request({ request: { id, type, userId, groupId, comment, inviterId } }) {
    if (type === 'friend') {
      return [['friend_request', { initiator_id: userId, initiator_uid: uidOf(userId), comment, via: 'QQ号查找' }]]
    }
    if (type === 'invite')
      return [['group_invitation', { group_id: groupId, invitation_seq: id, initiator_id: userId }]]
    const request = { group_id: groupId, notification_seq: id }
    return inviterId
      ? [['group_invited_join_request', { ...request, initiator_id: inviterId, target_user_id: userId }]]
      : [['group_join_request', { ...request, is_filtered: false, initiator_id: userId, comment }]]
  },

  online: ({ online }) => (online ? [] : [['bot_offline', { reason: 'logged in elsewhere' }]]),
}
