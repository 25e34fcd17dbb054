import { DAY, MINUTE, SECOND } from '../../../core/time.ts'
import { type Chat, groupChat, isSameChat, privateChat } from '../../chat.ts'
import { asRows, type Fields } from '../../values.ts'
import type { Group } from '../world.ts'
import { joinRequestOf } from './events.ts'
import { deny, inBeijing, messageIdIn, numberOf, type Platform, simulatedOpenId } from './platform.ts'
import { finishPart, prepareUpload, sendMessage, uploadFile } from './sending.ts'

/** `last` is the part of the path that names a message or a member. */
type Endpoint = (platform: Platform, chat: Chat, body: Fields, last: string) => object

function asAdmin({ world }: Platform, chat: Chat): Group {
  const group = world.existingGroup(chat.id)
  return world.botOutranks(group) ? group : deny(11703, '机器人不是群管理员')
}

function ifOpen({ world, switches }: Platform, chat: Chat): Group {
  return switches.groupInfo ? world.existingGroup(chat.id) : deny(11253, '应用无接口访问权限')
}

const requestsTo = ({ world }: Platform, { id }: Group) =>
  world.requests.values().filter(({ type, groupId }) => type === 'add' && groupId === id)

const IN_ANY_CHAT: Record<string, Endpoint> = {
  'POST messages': sendMessage,
  'POST files': uploadFile,
  'POST upload_prepare': prepareUpload,
  'POST upload_part_finish': finishPart,
  'DELETE messages'({ world, cause }, chat, _body, last) {
    const message = world.messages.get(messageIdIn(last))
    if (!message || !isSameChat(message.chat, chat)) deny(40061002, '请求参数 msgid 无效')
    if (message.recalled) return {}
    if (Date.now() - message.time > 2 * MINUTE) deny(40064004, '已经超出消息撤回时限')
    const isOwn = message.userId === world.self.userId
    const isPlainMembers = world.member(chat.id, message.userId)?.role === 'member'
    if (!world.botMayRecall(message) || !(isOwn || isPlainMembers)) deny(40062003, '无操作权限')
    cause.recall({ messageId: message.id, operatorId: world.self.userId })
    return {}
  },
}

const IN_GROUPS: Record<string, Endpoint> = {
  ...IN_ANY_CHAT,
  'GET info'(platform, chat) {
    const { id, name, members } = ifOpen(platform, chat)
    return { group_openid: simulatedOpenId(id), group_name: name, group_member_num: members.size }
  },
  'GET bot_state': (platform, chat) => ({
    member_openid: simulatedOpenId(platform.world.self.userId),
    member_role: platform.world.botOutranks(ifOpen(platform, chat)) ? 'admin' : 'member',
    allow_proactive_msg: platform.switches.proactive,
    recv_msg_setting: platform.switches.hears === 'all' ? 'all' : 'only_mention',
  }),
  'GET members': () => deny(11253, '应用无接口访问权限'),
  'POST batch_remove_members': () => deny(11253, '应用无接口访问权限'),
  'GET restrict_chat_setting'(platform, chat) {
    const { members, wholeMuted } = asAdmin(platform, chat)
    const muted = [...members.values()].filter(({ mutedUntil }) => mutedUntil > Date.now())
    return {
      global_rule: { mode: wholeMuted ? 'always' : 'none' },
      members: muted.map(({ userId, nickname, mutedUntil }) => ({
        member_openid: simulatedOpenId(userId),
        username: nickname,
        mute_expire_at: inBeijing(mutedUntil),
      })),
    }
  },
  'POST restrict_chat_setting'(platform, chat, body) {
    const group = asAdmin(platform, chat)
    for (const { op, member_openid, mute_expire_at } of asRows(body.members)) {
      const member = group.members.get(numberOf(member_openid))
      if (member?.role !== 'member') deny(40062003, '只能禁言普通成员')
      const length = op === 'del' ? 0 : Date.parse(String(mute_expire_at)) - Date.now()
      if (!(length <= 30 * DAY)) deny(40103009, '禁言到期时间无效')
      const operatorId = platform.world.self.userId
      platform.cause.mute({ groupId: group.id, userId: member.userId, operatorId, seconds: Math.ceil(length / SECOND) })
    }
    return {}
  },
  'GET join_request_list': (platform, chat) => ({
    list: requestsTo(platform, asAdmin(platform, chat)).map((request) => joinRequestOf(platform, request)),
    next_cursor: '',
  }),
  'POST approval_join_request'(platform, chat, { op, join_request_id }, last) {
    const request = requestsTo(platform, asAdmin(platform, chat)).find(
      ({ id, userId }) => String(id) === join_request_id && userId === numberOf(last),
    )
    platform.cause.answer(request ?? deny(40061001, '申请不存在或已处理'), op === 'approve')
    return {}
  },
}

/** A call by the name that tests know it by, such as `POST messages` or `GET /gateway`, and the way to carry it out. */
export function resolve(platform: Platform, method: string, path: string, body: Fields) {
  const { world, origin } = platform
  const [, kind, openId, name, last = ''] = /^\/v2\/(groups|users)\/([^/]+)\/(\w+)(?:\/([^/]+))?$/.exec(path) ?? []
  const action = `${method} ${name ?? path.replace(/^\/interactions\/.*/, '/interactions')}`
  function act(): object {
    if (action === 'GET /gateway') return { url: `${origin.replace('http', 'ws')}/websocket` }
    if (action === 'GET /users/@me') return { id: '11586990140073229091', username: world.self.nickname, avatar: '' }
    if (action === 'PUT /interactions') return {}
    const endpoint = (kind === 'groups' ? IN_GROUPS : IN_ANY_CHAT)[action] ?? deny(11001, '不支持的调用', 404)
    const id = numberOf(openId)
    if (!world.online && method !== 'GET') deny(40054016, '机器人已下线')
    if (kind === 'groups' && !world.group(id)) deny(40054003, '机器人不是群成员')
    const mayWriteTo = () => world.friends.has(id) || world.messages.inChat(privateChat(id)).length > 0
    if (kind === 'users' && !mayWriteTo()) deny(40054004, '无好友关系')
    return endpoint(platform, kind === 'groups' ? groupChat(id) : privateChat(id), body, decodeURIComponent(last))
  }
  return { action, act }
}
