import { shortIdOf } from '../../src/core/open-id.ts'
import { messageIdIn, numberOf, simulatedOpenId } from '../../src/qq/simulator/official/platform.ts'

// The statement speaks in OneBot's actions and the world's numbers. These put the other protocols' requests that way.
// A write that is not listed keeps its own name, which the statement lets only an owner use.

const MILKY_ACTIONS = {
  send_group_message: 'send_group_msg',
  send_private_message: 'send_private_msg',
  recall_group_message: 'delete_msg',
  recall_private_message: 'delete_msg',
  send_group_nudge: 'group_poke',
  send_friend_nudge: 'friend_poke',
  send_profile_like: 'send_like',
  send_group_message_reaction: 'set_msg_emoji_like',
  mark_message_as_read: 'mark_msg_as_read',
  set_group_member_mute: 'set_group_ban',
  set_group_member_card: 'set_group_card',
  set_group_member_admin: 'set_group_admin',
  set_group_avatar: 'set_group_portrait',
  kick_group_member: 'set_group_kick',
  quit_group: 'set_group_leave',
  accept_group_request: 'set_group_add_request',
  reject_group_request: 'set_group_add_request',
  send_group_announcement: '_send_group_notice',
  delete_group_announcement: '_del_group_notice',
  get_impl_info: 'get_version_info',
  get_message: 'get_msg',
}

function fromMilky({ action, params }, index, all) {
  // The host asks this for itself, to tell a friend's chat from a temporary one.
  const next = all[index + 1]
  if (action === 'get_friend_list' && (next?.action === 'send_private_message' || next?.params.message_scene))
    return { action: 'get_status', params }
  const peer = params.peer_id && { [params.message_scene === 'group' ? 'group_id' : 'user_id']: params.peer_id }
  const everyone = JSON.stringify(params).includes('"mention_all"') && { qq: 'all' }
  return { action: MILKY_ACTIONS[action] ?? action, params: { ...params, ...peer, ...everyone } }
}

function fromOfficial({ action, params, path }) {
  // Asked of every group in turn, these make the one list that OneBot gives for the whole account.
  if (action === 'GET join_request_list') return { action: 'get_group_system_msg', params: {} }
  const [, , kind, openId, , last] = path.split('/')
  const isGroup = kind === 'groups'
  const send = isGroup ? 'send_group_msg' : 'send_private_msg'
  const actions = {
    'POST messages': send,
    'POST files': send,
    'DELETE messages': 'delete_msg',
    'POST restrict_chat_setting': 'set_group_ban',
    'POST approval_join_request': 'set_group_add_request',
    'POST token': 'get_login_info',
    'GET /users/@me': 'get_login_info',
    'GET bot_state': 'get_group_member_info',
  }
  return {
    action: actions[action] ?? action.replace('GET ', 'get_'),
    params: {
      ...(action !== 'POST token' && params),
      [isGroup ? 'group_id' : 'user_id']: numberOf(openId),
      ...(params.members && { user_id: numberOf(params.members[0].member_openid) }),
      ...(action === 'DELETE messages' && { message_id: messageIdIn(last) }),
      ...(JSON.stringify(params).includes('qqbot-at-everyone') && { qq: 'all' }),
    },
  }
}

/** `shown` gives the number by which baibao knows someone of the world. */
export const PROTOCOLS = {
  onebot: { dialect: 'napcat', inOneBot: (request) => request, shown: (id) => id },
  milky: { qq: 'milky', dialect: 'llbot', inOneBot: fromMilky, shown: (id) => id },
  qq_official: { qq: 'qq_official', inOneBot: fromOfficial, shown: (id) => shortIdOf(simulatedOpenId(id)) },
}
