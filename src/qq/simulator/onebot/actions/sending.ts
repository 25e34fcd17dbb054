import { type Chat, groupChat, privateChat } from '../../../chat.ts'
import { isNode } from '../../forwards.ts'
import { storeForward } from '../forwards.ts'
import { EMPTY_MESSAGE, readMessage, send } from '../outgoing.ts'
import type { Params } from '../parameters.ts'
import type { Qq } from '../qq.ts'
import type { Actions } from './action.ts'

const toGroup = (params: Params) => groupChat(params.number('group_id'))
const toUser = (params: Params) => privateChat(params.number('user_id'))

function toEither(params: Params, qq: Qq): Chat {
  // On SnowLuma a `group_id` wins even over `message_type: private`, so the whole group reads it.
  const type = qq.is('snowluma') ? '' : params.text('message_type')
  return type === 'group' || (type !== 'private' && params.number('group_id')) ? toGroup(params) : toUser(params)
}

function sendMessage(chat: Chat, params: Params, qq: Qq): object {
  if (qq.is('napcat') && params.isAbsent('message')) {
    qq.refuse("TypeError: Cannot read properties of undefined (reading 'type')\n    at /app/napcat.mjs", 'crash')
  }
  const segments = readMessage(qq, params.raw('message'), params.flag('auto_escape'))
  if (qq.is('llonebot') && segments.some(isNode)) qq.refuse('转发消息请使用 send_forward_msg')
  const { id } = send(qq, chat, segments, params.number('group_id') || undefined)
  return { message_id: qq.is('napuketto') ? qq.counted.issue(id) : id }
}

function nodesOf(params: Params, qq: Qq) {
  const nodes = readMessage(qq, params.raw('messages', 'message')).filter(isNode)
  return nodes.length > 0 ? nodes : qq.refuse({ ...EMPTY_MESSAGE, snowluma: 'forward node list is empty' })
}

function sendForward(chat: Chat, params: Params, qq: Qq): object {
  const { id, segments } = send(qq, chat, nodesOf(params, qq))
  if (qq.is('napuketto')) return { message_id: qq.counted.issue(id) }
  const forwardId = segments[0]?.data.id
  return { message_id: id, ...(qq.is('snowluma', 'napcat') && { res_id: forwardId }), forward_id: forwardId }
}

export const sendingActions: Actions = {
  send_group_msg: (params, qq) => sendMessage(toGroup(params), params, qq),
  send_private_msg(params, qq) {
    // Of someone whom it cannot find, NapCat tells the group that was to lead to them.
    const goesAstray = qq.is('napcat') && params.number('group_id') && !qq.world.people.has(params.number('user_id'))
    return sendMessage(goesAstray ? toGroup(params) : toUser(params), params, qq)
  },
  send_msg: (params, qq) => sendMessage(toEither(params, qq), params, qq),

  send_group_forward_msg: (params, qq) => sendForward(toGroup(params), params, qq),
  send_private_forward_msg: (params, qq) => sendForward(toUser(params), params, qq),

  send_forward_msg(params, qq) {
    if (!qq.is('lagrange')) return sendForward(toEither(params, qq), params, qq)
    // Lagrange only uploads the nodes.
    return storeForward(qq, privateChat(qq.selfId), nodesOf(params, qq), (segments) => segments).data.id
  },
}
