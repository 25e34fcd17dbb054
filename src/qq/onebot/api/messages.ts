import { type Message, toMessage } from '../../events.ts'
import type { QQ } from '../../qq.ts'
import { asRows, malformedReply } from '../../values.ts'

export async function getMessage(qq: QQ, messageId: number): Promise<Message & { isRecalled: boolean }> {
  const fields = await qq.readFields('get_msg', { message_id: messageId })
  // Which chat a private message belongs to depends on which side sent it.
  const selfId = fields.message_type === 'private' ? await qq.selfId() : 0
  // LLOneBot serves from its own cache what QQ no longer has, and marks it so.
  return { ...toMessage({ message_id: messageId, ...fields }, selfId), isRecalled: fields.status === 'deleted' }
}

export async function recallMessage(qq: QQ, messageId: number): Promise<void> {
  await qq.write('delete_msg', { message_id: messageId })
  qq.client.recalled.emit(messageId)
}

/** The items of a merged forward, by the id in its `forward` segment. */
export async function getForward(qq: QQ, forwardId: string): Promise<Message[]> {
  return readForward(qq, { id: forwardId })
}

/** The items of the merged forward that a message carries. */
export async function getForwardInMessage(qq: QQ, messageId: string): Promise<Message[]> {
  // SnowLuma takes a negative message id for a forward id.
  if (messageId.startsWith('-') || !(await qq.quirks()).opensForwardByMessageId) {
    const forward = (await getMessage(qq, Number(messageId))).segments.find(({ type }) => type === 'forward')
    if (forward) return getForward(qq, String(forward.data.id))
  }
  return readForward(qq, { message_id: messageId })
}

async function readForward(qq: QQ, params: object): Promise<Message[]> {
  const { messages, message } = await qq.readFields('get_forward_msg', params)
  if (!Array.isArray(messages ?? message)) throw malformedReply('get_forward_msg')
  return asRows(messages ?? message).map((item) => toMessage(item, 0))
}

export async function markAsRead(qq: QQ, messageId: number): Promise<void> {
  await qq.write('mark_msg_as_read', { message_id: messageId })
}
