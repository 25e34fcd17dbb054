import { groupChat } from '../../chat.ts'
import type { Place } from '../../milky/apis.ts'
import { chatOf } from '../../milky/ids.ts'
import type { Message } from '../messages.ts'
import { inSeconds } from '../world.ts'
import { type Account, type Handlers, Refusal } from './account.ts'
import { authorOf, messageEntity, sceneOf, segmentsOf } from './shapes.ts'

const LONGEST_PAGE = 30

function checkScene(qq: Account, scene: string): void {
  if (scene !== 'temp') return
  if (qq.is('yogurt')) throw new Refusal(-400, 'Unsupported message scene')
  if (qq.is('lagrange')) qq.crash('not supported')
}

function messageAt(qq: Account, place: Place): Message {
  checkScene(qq, place.message_scene)
  const message = qq.world.messages.find(chatOf(place), place.message_seq)
  const isThere = message && sceneOf(message) === place.message_scene && (!message.recalled || qq.dialect.keepsRecalled)
  return isThere ? message : qq.missing('Message not found')
}

const inGroup = (qq: Account, { group_id, message_seq }: { group_id: number; message_seq: number }) =>
  messageAt(qq, { message_scene: 'group', peer_id: group_id, message_seq })

function recall(qq: Account, message: Message): void {
  if (!message.recalled && qq.world.botMayRecall(message))
    qq.cause.recall({ messageId: message.id, operatorId: qq.selfId })
  else if (qq.is('napuketto')) qq.deny()
}

export const messageHandlers: Handlers = {
  get_message: (place, qq) => ({ message: messageEntity(qq, messageAt(qq, place)) }),

  mark_message_as_read: (place, qq) => void messageAt(qq, place),

  recall_group_message(params, qq) {
    if (!qq.is('llbot')) return recall(qq, inGroup(qq, params))
    const message = qq.world.messages.find(groupChat(params.group_id), params.message_seq)
    if (message) recall(qq, message)
  },

  recall_private_message({ user_id, message_seq }, qq) {
    const message = qq.world.messages.find({ type: 'private', id: qq.person(user_id).userId }, message_seq)
    if (message) recall(qq, message)
    else if (qq.is('llbot')) qq.crash("Cannot read properties of undefined (reading 'msgSeq')")
    else qq.missing('Message not found')
  },

  get_history_messages({ start_message_seq, limit, ...where }, qq) {
    checkScene(qq, where.message_scene)
    if (limit > LONGEST_PAGE && qq.is('yogurt')) throw new Refusal(-400, 'Limit must be between 1 and 30')
    if (qq.is('lagrange') && where.message_scene === 'friend' && !start_message_seq) qq.crash('not supported')
    const all = qq.world.messages.inChat(chatOf(where)).filter((message) => sceneOf(message) === where.message_scene)
    const start = start_message_seq || (all.at(-1)?.seq ?? 0)
    const older = all.filter(({ seq, recalled }) => seq <= start && !recalled)
    // On these a page covers `limit` numbers, so recalls make it short or empty.
    const page = qq.is('llbot', 'lagrange') ? older.filter(({ seq }) => seq > start - limit) : older.slice(-limit)
    const oldest = page[0]?.seq
    if (!oldest && qq.dialect.crashesOnEmptyHistory) qq.crash('Sequence contains no elements')
    return {
      messages: page.map((message) => messageEntity(qq, message)),
      next_message_seq: oldest && oldest - (qq.is('napuketto') ? 0 : 1),
    }
  },

  get_forwarded_messages({ forward_id }, qq) {
    const items = qq.world.messages.forwards.get(forward_id) ?? qq.missing('Forward not found')
    return {
      messages: items.map((item, index) => ({
        message_seq: index + 1,
        sender_name: authorOf(qq, item),
        avatar_url: qq.world.media.link('avatar'),
        time: inSeconds(item.time),
        segments: segmentsOf(qq, item),
      })),
    }
  },

  get_resource_temp_url({ resource_id }, qq) {
    if (qq.world.media.get(resource_id)) return { url: qq.world.media.link(resource_id) }
    return qq.is('llbot') ? { url: '' } : qq.missing('Resource not found')
  },

  send_group_message_reaction({ reaction, reaction_type, is_add, ...where }, qq) {
    if (!(reaction_type === 'emoji' ? /^\d{4,7}$/ : /^\d{1,3}$/).test(reaction)) qq.refuse('invalid reaction')
    qq.cause.react({ messageId: inGroup(qq, where).id, userId: qq.selfId, emojiId: reaction, added: is_add })
  },

  set_group_essence_message({ is_set, ...where }, qq) {
    qq.managedGroup(where.group_id)
    const messageId = inGroup(qq, where).id
    if (is_set === Boolean(qq.world.postings.essence.get(messageId))) qq.refuse('消息的精华状态没有变化')
    qq.cause.markEssence({ messageId, operatorId: qq.selfId, added: is_set })
  },

  get_group_essence_messages({ group_id, page_index, page_size }, qq) {
    const { world } = qq
    const { id } = qq.group(group_id)
    const rows = world.postings.essence.values().flatMap(({ messageId, operatorId, time }) => {
      const message = world.messages.get(messageId)
      if (message?.chat.type !== 'group' || message.chat.id !== id) return []
      return {
        ...{ group_id, message_seq: message.seq, message_time: inSeconds(message.time) },
        ...{ sender_id: message.userId, sender_name: authorOf(qq, message) },
        ...{
          operator_id: operatorId,
          operator_name: world.person(operatorId).nickname,
          operation_time: inSeconds(time),
        },
        segments: segmentsOf(qq, message),
      }
    })
    const end = (page_index + 1) * page_size
    return { messages: rows.slice(end - page_size, end), is_end: end >= rows.length }
  },
}
