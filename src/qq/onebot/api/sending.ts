import { Failure } from '../../../core/failure.ts'
import type { Chat } from '../../chat.ts'
import type { QQ } from '../../qq.ts'
import type { Segment } from '../../segments.ts'
import { toOutgoing } from '../outgoing.ts'
import { listFriends } from './friends.ts'
import { findMember, noSuchMember } from './groups.ts'

/** Some implementations drop these without a word, and send the rest of the message. */
const NOT_EVERYWHERE = ['xml', 'mface']

export interface Author {
  userId: number
  name: string
  /** Unix seconds. */
  time?: number
}

/** One item of a merged forward. */
export const nodeSegment = ({ userId, name, time }: Author, content: readonly Segment[]): Segment => ({
  type: 'node',
  data: { user_id: userId, uin: userId, nickname: name, name, time, content },
})

export async function requireSendable(qq: QQ, type: string): Promise<void> {
  if (!NOT_EVERYWHERE.includes(type)) return
  const dialect = await qq.dialect()
  if (!dialect.has(`${type} segment`)) {
    throw new Failure('unsupported', `${dialect.label} 不能发送 ${type} 消息段`, { hint: '改用文字、图片或 JSON 卡片' })
  }
}

/** The words on a forward's card. */
export interface Cover {
  source?: string
  summary?: string
  prompt?: string
}

/** `shown` is what the chat's history should hold for it. */
export function sendForward(qq: QQ, chat: Chat, nodes: readonly Segment[], cover: Cover = {}, shown = nodes) {
  return qq.post({ chat, content: { nodes, cover }, shown }, `send_${chat.type}_forward_msg`, async (masked) => {
    const quirks = await qq.quirks()
    const hasCover = Object.values(cover).some(Boolean) && quirks.takesForwardCover
    return { messages: toOutgoing(masked.nodes, quirks), ...(hasCover && masked.cover) }
  })
}

/** A private message, which to someone who is no friend goes as a temporary chat through a group they share. */
export async function sendThroughGroup(qq: QQ, chat: Chat, groupId: number, segments: readonly Segment[]) {
  const isTemporary =
    (await qq.quirks()).needsGroupForStrangers && !(await listFriends(qq)).some(({ user_id }) => user_id === chat.id)
  if (!isTemporary) return qq.send(chat, segments)
  // If it cannot find the person, NapCat posts the message to the group.
  if (!(await findMember(qq, groupId, chat.id))) throw noSuchMember(groupId, chat.id)
  return qq.post({ chat, content: segments, shown: segments }, 'send_private_msg', async (masked) => ({
    group_id: groupId,
    message: toOutgoing(masked, await qq.quirks()),
  }))
}
