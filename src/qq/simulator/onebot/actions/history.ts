import { type Chat, groupChat, privateChat } from '../../../chat.ts'
import type { Message } from '../../messages.ts'
import { historyItem } from '../message-shapes.ts'
import type { Params } from '../parameters.ts'
import type { Qq } from '../qq.ts'
import type { Actions } from './action.ts'

const USUAL_COUNT = 20
const SNOWLUMA_LARGEST_COUNT = 200

/** A page includes its anchor and runs back from it, except that NapCat runs forward unless told to reverse. */
function page(chat: Chat, params: Params, qq: Qq): Message[] {
  const all = qq.world.messages.inChat(chat)
  const asked = params.isAbsent('count') ? USUAL_COUNT : params.number('count')
  const count = qq.is('snowluma') ? Math.min(asked || USUAL_COUNT, SNOWLUMA_LARGEST_COUNT) : asked
  const endingAt = (index: number) => all.slice(Math.max(0, index + 1 - count), index + 1)

  // Only one of the two names is declared on any dialect.
  const anchor = params.number('message_id', 'message_seq')
  if (!anchor) {
    const hasNoStartingPoint = qq.is('snowluma', 'lagrange') && all.every(({ backlog }) => backlog)
    return hasNoStartingPoint ? [] : endingAt(all.length - 1)
  }
  if (qq.forgotten.has(anchor)) return []
  const index = all.findIndex(({ id, seq }) => anchor === (qq.is('llonebot', 'go-cqhttp') ? seq : id))
  const runsForward = qq.is('napcat') && !params.flag('reverse_order') && !params.flag('reverseOrder')
  return runsForward && index >= 0 ? all.slice(index, index + count) : endingAt(index)
}

function history(chat: Chat, params: Params, qq: Qq): object {
  const messages = page(chat, params, qq)
  if (messages.length === 0 && qq.is('napcat', 'lagrange', 'napuketto'))
    qq.refuse({ default: `消息${params.text('message_seq') || 0}不存在`, napuketto: '消息 0 不存在' })
  if (qq.is('napuketto') || (qq.is('llonebot') && params.flag('reverseOrder'))) messages.reverse()
  for (const { id } of messages) qq.forgotten.delete(id)
  return { messages: messages.map((message) => historyItem(qq, message)) }
}

export const historyActions: Actions = {
  get_group_msg_history: (params, qq) => history(groupChat(params.number('group_id')), params, qq),
  get_friend_msg_history: (params, qq) => history(privateChat(params.number('user_id')), params, qq),
}
