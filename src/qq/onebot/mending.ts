import QuickLRU from 'quick-lru'
import { MINUTE } from '../../core/time.ts'
import { type GroupRole, groupChat, privateChat } from '../chat.ts'
import { toSegments } from '../segments.ts'
import { asFields, asNumber, asRole, asRows, type Fields } from '../values.ts'
import type { IdGuard } from './ids/guard.ts'
import { findRecalled } from './ids/recalls.ts'

/** Gives events ids that last, and asks the implementation for what they leave out. */
export class EventMender {
  readonly guard: IdGuard
  readonly #isSparse: boolean
  readonly #ranks = new QuickLRU<string, GroupRole>({ maxSize: 2000, maxAge: MINUTE })

  constructor(guard: IdGuard, isSparse: boolean) {
    this.guard = guard
    this.#isSparse = isSparse
  }

  /** The events that stand in its place. */
  async mend(event: Fields): Promise<Fields[]> {
    if (event.post_type === 'message' || event.post_type === 'message_sent') {
      const message = await this.guard.heard(event)
      return message ? [await this.#withRank(await this.#withForward(message, event.message_id))] : []
    }
    const { notice_type: type, group_id: groupId, user_id: userId, operator_id: operatorId } = event
    if (type === 'group_admin' || type === 'group_decrease') this.#ranks.delete(`${groupId} ${userId}`)
    if (!this.#isSparse) return [this.guard.about(event)]
    if (type === 'group_recall' || type === 'friend_recall') return this.#recalls(event)
    const isKick = type === 'group_decrease' && asNumber(operatorId) > 0 && operatorId !== userId
    return [isKick ? { ...event, sub_type: 'kick' } : this.guard.about(event)]
  }

  async #recalls(notice: Fields): Promise<Fields[]> {
    const chat = notice.group_id ? groupChat(asNumber(notice.group_id)) : privateChat(asNumber(notice.user_id))
    const ids = await findRecalled(
      this.guard,
      chat,
      asNumber(notice.time),
      asNumber(notice.operator_id ?? notice.user_id),
    )
    return ids.map((id) => ({ ...notice, message_id: id, user_id: this.guard.ledger.find(id)?.senderId }))
  }

  /** A merged forward comes as a message with nothing in it. */
  async #withForward(message: Fields, wireId: unknown): Promise<Fields> {
    if (!this.#isSparse || toSegments(message.message).length > 0) return message
    const reply = await this.guard.read('get_forward_msg', { message_id: wireId }).catch(() => undefined)
    const content = asRows(asFields(reply).messages).map(({ message_id, ...item }) => item)
    const forward = { type: 'forward', data: { id: String(message.message_id), content } }
    return content.length > 0 ? { ...message, message: [forward] } : message
  }

  async #withRank(message: Fields): Promise<Fields> {
    const sender = asFields(message.sender)
    const isDoubtful = !sender.role || (this.#isSparse && sender.role === 'member')
    if (message.message_type !== 'group' || !isDoubtful) return message
    const role = await this.#rankOf(asNumber(message.group_id), asNumber(message.user_id ?? sender.user_id))
    return { ...message, sender: { ...sender, role } }
  }

  async #rankOf(group_id: number, user_id: number): Promise<GroupRole | undefined> {
    const key = `${group_id} ${user_id}`
    if (!this.#ranks.has(key)) {
      const member = await this.guard.read('get_group_member_info', { group_id, user_id }).catch(() => undefined)
      if (member) this.#ranks.set(key, asRole(asFields(member).role))
    }
    return this.#ranks.get(key)
  }
}
