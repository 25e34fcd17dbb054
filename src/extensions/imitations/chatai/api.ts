import { currentCall } from '../../custom/guest/calls.ts'
import {
  builtin,
  callAction,
  getMember,
  getMessage,
  listFriends,
  listGroups,
  listMembers,
  type Place,
  readHistory,
  sendFile,
  sendForward,
  sendTo,
} from '../yunzai/bot.ts'
import { segment } from '../yunzai/messages.ts'

type Id = string | number
type Target = { groupId?: Id; userId?: Id }

function placeOf({ groupId, userId }: Target): Place {
  if (groupId || userId) return groupId ? { group_id: groupId } : { user_id: userId }
  const { chat } = currentCall()?.facts ?? {}
  return chat ? { [chat.type === 'group' ? 'group_id' : 'user_id']: chat.id } : {}
}

const namedPlace = (to: Target): Place => (to.groupId || to.userId ? placeOf(to) : {})

/** With no place named, baibao decides where it may be said: not in a group, once private data has been read. */
export function reply(message: unknown, quote?: boolean, place: Place = {}) {
  const quoted = quote && currentCall()?.facts.message
  return sendTo(place, [quoted ? segment.reply(quoted.id) : '', message])
}

async function receipt(sending: Promise<Record<string, unknown>>) {
  const result = await sending
  return { success: true, message_id: result?.message_id, method: 'onebot', result }
}

/** What chatai-plugin's `getApi()` gives. */
export const api = {
  reply: (message: unknown, quote?: boolean) => receipt(reply(message, quote)),
  sendGroup: (group_id: Id, message: unknown) => receipt(sendTo({ group_id: group_id ?? '' }, message)),
  sendPrivate: (user_id: Id, message: unknown) => receipt(sendTo({ user_id: user_id ?? '' }, message)),
  send: ({ message, quote, ...to }: Target & { message: unknown; quote?: boolean }) =>
    receipt(reply(message, quote, namedPlace(to))),
  sendTemporary: (group_id: Id, user_id: Id, message: string) =>
    receipt(builtin('send_private_message', { group_id, user_id, message })),
  sendFile: ({ file, name, ...to }: Target & { file: unknown; name?: string }) =>
    receipt(sendFile(placeOf(to), file, name)),
  sendForward: ({ nodes, display, ...to }: Target & { nodes: unknown; display?: Record<string, unknown> }) =>
    receipt(sendForward(namedPlace(to), nodes, display)),
  recall: ({ messageId }: { messageId: Id }) => builtin('recall_message', { message_id: messageId }),
  getMessage,
  getHistory: ({ sequence, count, ...to }: Target & { sequence?: Id; count?: number } = {}) =>
    readHistory(placeOf(to), sequence, count),
  getForwardMessage: (id: string) => builtin('get_forward_msg', { id }),
  getBotInfo: () => builtin('get_login_info'),
  getGroupList: listGroups,
  getFriendList: listFriends,
  getGroupInfo: (group_id: Id) => builtin('get_group_info', { group_id }),
  getMemberList: listMembers,
  getMemberInfo: getMember,
  pokeMember: (group_id: Id, user_id: Id) => builtin('poke_user', { group_id, user_id }),
  sendLike: (user_id: Id, times = 1) => builtin('send_like', { user_id, times }),
  getCredentials: (domain?: string) => builtin('get_cookies', { domain }),
  callAction,
}
