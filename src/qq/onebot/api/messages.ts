import type { Message } from '../../events.ts'
import { firstOf } from '../../segments.ts'
import { asRows, malformedReply } from '../../values.ts'
import { addressOf } from '../actions.ts'
import type { OneBot } from '../calls.ts'
import { toMessage } from '../events.ts'

export async function getMessage(bot: OneBot, messageId: number): Promise<Message & { isRecalled: boolean }> {
  const fields = await bot.readFields('get_msg', { message_id: messageId })
  // Which chat a private message belongs to depends on which side sent it.
  const selfId = fields.message_type === 'private' ? await bot.selfId() : 0
  // LLOneBot serves from its own cache what QQ no longer has, and marks it so.
  return { ...toMessage({ message_id: messageId, ...fields }, selfId), isRecalled: fields.status === 'deleted' }
}

export async function recallMessage(bot: OneBot, messageId: number): Promise<void> {
  await bot.write('delete_msg', { message_id: messageId })
}

/** The items of a merged forward, by the id in its `forward` segment. */
export async function getForward(bot: OneBot, forwardId: string): Promise<Message[]> {
  return readForward(bot, { id: forwardId })
}

/** The items of the merged forward that a message carries. */
export async function getForwardInMessage(bot: OneBot, messageId: string): Promise<Message[]> {
  // SnowLuma takes a negative message id for a forward id.
  if (messageId.startsWith('-') || !(await bot.quirks()).opensForwardByMessageId) {
    const forward = firstOf('forward', (await getMessage(bot, Number(messageId))).segments)
    if (forward) return getForward(bot, String(forward.data.id))
  }
  return readForward(bot, { message_id: messageId })
}

async function readForward(bot: OneBot, params: object): Promise<Message[]> {
  const { messages, message } = await bot.readFields('get_forward_msg', params)
  if (!Array.isArray(messages ?? message)) throw malformedReply('get_forward_msg')
  return asRows(messages ?? message).map((item) => toMessage(item, 0))
}

export async function markAsRead(bot: OneBot, messageId: number): Promise<void> {
  const chat = (await bot.quirks()).marksChatAsRead ? (await getMessage(bot, messageId)).chat : undefined
  await bot.write('mark_msg_as_read', chat ? addressOf(chat) : { message_id: messageId })
}
