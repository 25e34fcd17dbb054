import { type Chat, groupChat, privateChat } from '../chat.ts'
import { asFields, asNumber, type Fields } from '../values.ts'

const POSTS =
  /^(send_((group|private)_)?(forward_)?msg|forward_\w+_msg|send_group_(ai_record|gift)|get_ai_record|upload_(group|private)_file)$/
const MODERATES =
  /^(set_group_(kick|kick_members|ban|anonymous_ban|admin|card|special_title|add_request)|delete_(msg|friend))$/

/** Implementations take these decorations for the plain action. */
export const plainAction = (action: string) => action.toLowerCase().replace(/^[._]+|(_async|_rate_limited)+$/g, '')

export const addressOf = ({ type, id }: Chat) => (type === 'group' ? { group_id: id } : { user_id: id })

export const moderates = (action: string) => MODERATES.test(plainAction(action))

/** The chat in which an action would put a message, if it is one that does. */
export function postsTo(action: string, params: Fields): Chat | undefined {
  const name = plainAction(action)
  const isQuickReply = name === 'handle_quick_operation' && asFields(params.operation).reply !== undefined
  if (!isQuickReply && !POSTS.test(name)) return undefined
  const { group_id, user_id, message_type } = isQuickReply ? asFields(params.context) : params
  const isPrivate = /private|friend/.test(name) || (message_type === 'private' && !name.includes('group'))
  return isPrivate || !asNumber(group_id) ? privateChat(asNumber(user_id)) : groupChat(asNumber(group_id))
}

/** The chat whose history an action reads, if it is one that does. */
export function readsHistoryOf(action: string, { group_id, user_id }: Fields): Chat | undefined {
  if (!plainAction(action).endsWith('_msg_history')) return undefined
  return asNumber(group_id) ? groupChat(asNumber(group_id)) : privateChat(asNumber(user_id))
}
