import type { PendingRequest } from '../happenings.ts'
import { inSeconds, uidOf } from '../world.ts'
import type { Account, Handlers } from './account.ts'
import { open } from './sending.ts'
import { friendEntity, groupEntity, memberEntity } from './shapes.ts'

const CSRF_TOKEN = '123456789'

function findRequest(qq: Account, isIt: (request: PendingRequest) => boolean): PendingRequest {
  return qq.world.requests.values().findLast(isIt) ?? qq.missing('Request not found')
}

const answerFriend =
  (approved: boolean): Handlers['accept_friend_request'] =>
  ({ initiator_uid, is_filtered }, qq) => {
    if (is_filtered && !approved && qq.dialect.ignoresFilteredRejection) return
    const isIt = ({ type, userId }: PendingRequest) =>
      type === 'friend' && uidOf(userId) === initiator_uid && !is_filtered
    qq.cause.answer(findRequest(qq, isIt), approved)
  }

const answerJoin =
  (approved: boolean): Handlers['accept_group_request'] =>
  ({ group_id, notification_seq, notification_type, is_filtered }, qq) => {
    qq.managedGroup(group_id)
    const isIt = (request: PendingRequest) =>
      request.id === notification_seq && request.groupId === group_id && typeOf(request) === notification_type
    qq.cause.answer(
      findRequest(qq, (request) => isIt(request) && !is_filtered),
      approved,
    )
  }

const answerInvitation =
  (approved: boolean): Handlers['accept_group_invitation'] =>
  ({ group_id, invitation_seq }, qq) => {
    const isIt = ({ id, type, groupId }: PendingRequest) =>
      type === 'invite' && id === invitation_seq && groupId === group_id
    qq.cause.answer(findRequest(qq, isIt), approved)
  }

const typeOf = ({ type, inviterId }: PendingRequest) =>
  type === 'add' && (inviterId ? 'invited_join_request' : 'join_request')

export const peopleHandlers: Handlers = {
  get_login_info: (_params, { world, selfId }) => ({ uin: selfId, nickname: world.self.nickname }),

  get_impl_info: (_params, { dialect }) => ({
    impl_name: dialect.implName,
    impl_version: dialect.version,
    qq_protocol_version: '3.2.0-00000',
    qq_protocol_type: 'linux',
    milky_version: dialect.milkyVersion,
  }),

  get_cookies: (_params, qq) => ({ cookies: `uin=o${qq.selfId}; skey=SIMULATED; p_skey=SIMULATED` }),
  get_csrf_token: () => ({ csrf_token: CSRF_TOKEN }),

  set_avatar: ({ uri }, qq) => void qq.world.postings.avatars.set(qq.selfId, open(qq, uri, '.jpg').name),

  set_bio({ new_bio }, qq) {
    qq.world.postings.signature = new_bio
  },

  get_user_profile: ({ user_id }, qq) => ({
    nickname: qq.person(user_id).nickname,
    remark: qq.world.friends.get(user_id)?.remark ?? '',
    bio: user_id === qq.selfId ? qq.world.postings.signature : '',
    ...{ qid: '', age: 0, sex: 'unknown', level: 1, country: '', city: '', school: '' },
  }),

  get_friend_list: (_params, qq) => ({
    friends: Array.from(qq.world.friends.values(), (each) => friendEntity(qq, each)),
  }),

  get_friend_info: ({ user_id }, qq) => ({
    friend: friendEntity(qq, qq.world.friends.get(user_id) ?? qq.missing('Friend not found')),
  }),

  delete_friend({ user_id }, qq) {
    if (!qq.world.friends.delete(user_id)) qq.missing('Friend not found')
  },

  send_profile_like({ user_id, count }, qq) {
    if (!qq.world.addLikes(qq.person(user_id).userId, count)) qq.refuse('今日同一好友点赞数已达上限')
  },

  send_friend_nudge({ user_id, is_self }, qq) {
    qq.cause.poke({ userId: qq.selfId, targetId: is_self ? qq.selfId : qq.person(user_id).userId })
  },

  get_group_list: (_params, qq) => ({ groups: Array.from(qq.world.groups.values(), groupEntity) }),
  get_group_info: ({ group_id }, qq) => ({ group: groupEntity(qq.group(group_id)) }),

  get_group_member_list: ({ group_id }, qq) => ({
    members: Array.from(qq.group(group_id).members.values(), (member) => memberEntity(group_id, member)),
  }),

  get_group_member_info: ({ group_id, user_id }, qq) => ({
    member: memberEntity(group_id, qq.member(group_id, user_id)),
  }),

  // The simulator's QQ filters nobody, and forgets a request once it is answered.

  get_friend_requests({ limit, is_filtered }, qq) {
    const pending = qq.world.requests.values().filter(({ type }) => type === 'friend' && !is_filtered)
    return {
      requests: pending.slice(-limit).map(({ time, userId, comment }) => ({
        ...{ time: inSeconds(time), initiator_id: userId, initiator_uid: uidOf(userId) },
        ...{ target_user_id: qq.selfId, target_user_uid: uidOf(qq.selfId) },
        ...{ state: 'pending', comment, via: 'QQ号查找', is_filtered },
      })),
    }
  },

  get_group_notifications({ start_notification_seq: start, limit, is_filtered }, qq) {
    const rest = qq.world.requests
      .values()
      .filter(({ id, type }) => type === 'add' && !is_filtered && id <= (start || id))
    const notifications = rest.splice(-limit).map((request) => {
      const { id, groupId, userId, inviterId, comment } = request
      const who = inviterId
        ? { initiator_id: inviterId, target_user_id: userId }
        : { is_filtered, initiator_id: userId, comment }
      return { type: typeOf(request), group_id: groupId, notification_seq: id, ...who, state: 'pending' }
    })
    return { notifications, next_notification_seq: rest.at(-1)?.id ?? (qq.is('llbot') ? 0 : undefined) }
  },

  accept_friend_request: answerFriend(true),
  reject_friend_request: answerFriend(false),
  accept_group_request: answerJoin(true),
  reject_group_request: answerJoin(false),
  accept_group_invitation: answerInvitation(true),
  reject_group_invitation: answerInvitation(false),
}
