import { Failure } from '../../../core/failure.ts'
import type { Chat } from '../../chat.ts'
import type { Cover } from '../../operations/messages.ts'
import { noSuchMember } from '../../refusal.ts'
import type { Segment } from '../../segments.ts'
import type { OneBot } from '../calls.ts'
import { dependsOnDialect, toOutgoing } from '../outgoing.ts'
import { listFriends } from './friends.ts'
import { findMember } from './groups.ts'

export async function prepareMessage(bot: OneBot, chat: Chat, segments: readonly Segment[], throughGroup?: number) {
  const message = toOutgoing(segments, dependsOnDialect(segments) ? await bot.quirks() : undefined)
  const group = throughGroup && (await isTemporary(bot, chat.id, throughGroup)) && { group_id: throughGroup }
  // Never `send_msg`: given both ids, SnowLuma posts a private message to the group.
  return bot.prepare(chat, `send_${chat.type}_msg`, { ...(group || {}), message })
}

/** Whether a private message has to go as a temporary chat through the group. */
async function isTemporary(bot: OneBot, userId: number, groupId: number): Promise<boolean> {
  if (!(await bot.quirks()).needsGroupForStrangers) return false
  if ((await listFriends(bot)).some(({ user_id }) => user_id === userId)) return false
  // If it cannot find the person, NapCat posts the message to the group.
  if (!(await findMember(bot, groupId, userId))) throw noSuchMember(groupId, userId)
  return true
}

export async function prepareForward(bot: OneBot, chat: Chat, nodes: readonly Segment[], cover: Cover = {}) {
  const { label, quirks } = await bot.dialect()
  if (!quirks.makesUpForwards && nodes.some((node) => node.type !== 'node' || node.data.id === undefined)) {
    throw new Failure('unsupported', `${label} 只能合并转发已有的消息，不能自己写内容`, { hint: '改发普通消息' })
  }
  const hasCover = Object.values(cover).some(Boolean) && quirks.takesForwardCover
  const params = { messages: toOutgoing(nodes, quirks), ...(hasCover && cover) }
  return bot.prepare(chat, `send_${chat.type}_forward_msg`, params)
}

export async function canForwardById(bot: OneBot, messageId: number): Promise<boolean> {
  return (await bot.quirks()).forwardsById(messageId)
}
