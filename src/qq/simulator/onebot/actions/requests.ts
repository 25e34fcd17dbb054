import type { PendingRequest } from '../../happenings.ts'
import { uidOf } from '../../world.ts'
import { NO_DATA } from '../envelopes.ts'
import { flagOf } from '../events.ts'
import type { Qq } from '../qq.ts'
import type { Actions } from './action.ts'
import { deny } from './lookups.ts'

const NO_SUCH_REQUEST = {
  default: 'No such request',
  snowluma: 'request not found',
  napuketto: '未找到对应的群请求（flag 无效或已过期）',
  'go-cqhttp': 'FLAG_NOT_FOUND FLAG不存在',
}

const groupRequests = (qq: Qq) => qq.world.requests.values().filter(({ type }) => type !== 'friend')

function findGroupRequest(qq: Qq, flag: string): PendingRequest | undefined {
  const exact = groupRequests(qq).find((request) => flagOf(qq, request) === flag)
  if (exact || !qq.is('snowluma')) return exact
  // SnowLuma falls back to the group's first request, whoever made it.
  const groupId = Number(flag.split(':')[1]) || qq.refuse('invalid group request flag')
  return groupRequests(qq).find((request) => request.groupId === groupId)
}

function requestRecord(qq: Qq, { id, type, groupId, userId, comment }: PendingRequest): object {
  const { nickname } = qq.world.person(userId)
  const common = { group_id: groupId, group_name: qq.world.group(groupId)?.name ?? '', request_id: id }
  const requester = { requester_uin: userId, requester_nick: nickname, message: comment }
  // This flag is not the event's, so it always takes the fallback above. The number is never filled in.
  const flag = `${type === 'add' ? 1 : 2}:${groupId}:${uidOf(userId)}`
  if (qq.is('snowluma')) return { ...common, ...requester, requester_uin: 0, flag }
  if (qq.is('napuketto')) {
    const [{ userId: invitor_uin, nickname: nick }, actor] =
      type === 'add' ? [{ userId, nickname }, 0] : [qq.world.self, userId]
    return { ...common, invitor_uin, invitor_nick: nick, requester_nick: nick, message: comment, checked: false, actor }
  }
  if (qq.is('napcat') && type === 'invite') {
    return { ...common, invitor_uin: qq.selfId, invitor_nick: qq.world.self.nickname, checked: false, actor: userId }
  }
  const who = type === 'add' ? requester : { invitor_uin: userId, invitor_nick: nickname }
  return { ...common, ...who, checked: false, actor: 0 }
}

export const requestActions: Actions = {
  set_friend_add_request(params, qq) {
    const request = qq.world.requests.values().findLast((each) => flagOf(qq, each) === params.text('flag'))
    if (request?.type !== 'friend') return qq.refuse(NO_SUCH_REQUEST)
    qq.cause.answer(request, params.flag('approve', true), params.text('remark'))
    return NO_DATA
  },

  set_group_add_request(params, qq) {
    const request = findGroupRequest(qq, params.text('flag')) ?? qq.refuse(NO_SUCH_REQUEST)
    const group = qq.world.group(request.groupId)
    if (request.type === 'add' && !(group && qq.world.botOutranks(group))) deny(qq, '0x10c8_1')
    qq.cause.answer(request, params.flag('approve', true))
  },

  get_group_system_msg(_params, qq) {
    const list = (...types: string[]) =>
      groupRequests(qq).flatMap((request) => (types.includes(request.type) ? requestRecord(qq, request) : []))
    if (qq.is('snowluma')) return list('add', 'invite')
    const invited = list('invite')
    return {
      join_requests: list('add'),
      invited_requests: invited,
      ...(qq.is('napuketto') && { InvitedRequest: invited }),
    }
  },
}
