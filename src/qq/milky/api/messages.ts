import { Failure } from '../../../core/failure.ts'
import { MINUTE } from '../../../core/time.ts'
import type { Chat } from '../../chat.ts'
import type { Message } from '../../events.ts'
import { Refusal } from '../../refusal.ts'
import { firstOf, type Segment } from '../../segments.ts'
import type { Milky } from '../calls.ts'
import { placeIn, stampOf, toForwardItem, toMessage, toSegments } from '../incoming.ts'
import { isRefusal } from '../replies.ts'

/** In a private chat. */
const RECALL_WINDOW = 2 * MINUTE

export async function getMessage(bot: Milky, messageId: number): Promise<Message & { isRecalled: boolean }> {
  const [place, ids] = [await bot.locate(messageId), await bot.ids()]
  const fields = await bot.readRecord('get_message', place, 'message')
  const given = placeIn(fields)
  const mayBeTwin = place.message_scene !== 'group' && (await bot.dialect()).confusesPrivateNumbers
  const isAnother =
    given?.message_seq !== place.message_seq ||
    (place.message_scene === 'group' && given.peer_id !== place.peer_id) ||
    (mayBeTwin && !ids.isSameMessage(place, stampOf(fields)))
  if (isAnother) throw new Refusal('onebot', '目标不存在：协议端给的是另一条消息', { class: 'missing' })
  return { ...toMessage(fields, place, ids), isRecalled: bot.heard.recalled.has(messageId) }
}

export async function recallMessage(bot: Milky, messageId: number): Promise<void> {
  const { message_scene, peer_id, message_seq } = await bot.locate(messageId)
  const api = message_scene === 'group' ? 'recall_group_message' : 'recall_private_message'
  const recall = () =>
    api === 'recall_group_message'
      ? bot.write(api, { group_id: peer_id, message_seq })
      : bot.write(api, { user_id: peer_id, message_seq })
  const { blind, keepsRecalled } = await bot.dialect()
  if (!blind.includes(api)) return void (await recall())

  // Afterwards, a message that never was would look just like one that has been recalled.
  const message = await getMessage(bot, messageId)
  const cannotBeChecked = keepsRecalled && message_scene !== 'group'
  if (cannotBeChecked && Date.now() - +message.time > RECALL_WINDOW)
    throw new Failure('onebot', '撤回失败：这条消息发出已超过两分钟')
  await recall()
  if (cannotBeChecked) return
  await bot.confirm(api, async () => {
    if (bot.heard.recalled.has(messageId)) return true
    const left = await (keepsRecalled ? readFromHistory : readIfThere)(bot, messageId)
    // A recalled message may be left as an empty one, which proves nothing of one that could never be read.
    if (left?.length === 0 && message.segments.length === 0) throw new Failure('onebot', '协议端读不出这条消息的内容')
    return !left?.length
  })
}

async function readIfThere(bot: Milky, messageId: number): Promise<Segment[] | undefined> {
  try {
    return (await getMessage(bot, messageId)).segments
  } catch (error) {
    if (isRefusal(error, 'missing')) return undefined
    throw error
  }
}

async function readFromHistory(bot: Milky, messageId: number): Promise<Segment[] | undefined> {
  const { message_seq, ...chat } = await bot.locate(messageId)
  // A page that holds nothing would be an error, so it takes in the messages before.
  const page = { ...chat, start_message_seq: message_seq, limit: 20 }
  const rows = await bot.readRows('get_history_messages', page, 'messages')
  const row = rows.find((each) => each.message_seq === message_seq)
  return row && toSegments(row.segments)
}

export async function markAsRead(bot: Milky, messageId: number): Promise<void> {
  await bot.write('mark_message_as_read', await bot.locate(messageId))
}

export async function getForward(bot: Milky, forwardId: string): Promise<Message[]> {
  return (await bot.readRows('get_forwarded_messages', { forward_id: forwardId }, 'messages')).map(toForwardItem)
}

export async function getForwardInMessage(bot: Milky, messageId: string): Promise<Message[]> {
  // The seeds' tools also take a forward's id under this name.
  if (!(await bot.ids()).placeOf(Number(messageId) || 0)) return getForward(bot, messageId)
  const forward = firstOf('forward', (await getMessage(bot, Number(messageId))).segments)
  if (!forward) throw new Failure('param', '这条消息不是合并转发')
  return getForward(bot, forward.data.id)
}

export async function react(bot: Milky, messageId: number, emojiId: string, isAdded: boolean): Promise<void> {
  const { message_scene, peer_id, message_seq } = await bot.locate(messageId)
  if (message_scene !== 'group') throw new Failure('unsupported', 'Milky 只能给群消息贴表情')
  await bot.write('send_group_message_reaction', {
    group_id: peer_id,
    message_seq,
    reaction: emojiId,
    // QQ's own faces have ids of up to three digits; longer ones are Unicode code points.
    reaction_type: emojiId.length > 3 ? 'emoji' : 'face',
    is_add: isAdded,
  })
}

export async function poke(bot: Milky, chat: Chat, userId: number): Promise<void> {
  if (chat.type === 'group') await bot.write('send_group_nudge', { group_id: chat.id, user_id: userId })
  else await bot.write('send_friend_nudge', { user_id: chat.id, is_self: userId !== chat.id })
}
