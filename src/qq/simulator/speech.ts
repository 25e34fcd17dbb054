import { groupChat, privateChat } from '../chat.ts'
import { type RawSegment, textSegment } from '../segments.ts'
import { storeReceived } from './attachments.ts'
import { isNode, mergeNodes } from './forwards.ts'
import type { Message } from './messages.ts'
import type { World } from './world.ts'

export interface Speech {
  /** Absent for a private message. */
  groupId?: number
  userId: number
  /** A string is plain text. `node` segments make a merged forward. */
  message: string | RawSegment[]
  /** For a test that needs a particular id, such as a negative one. */
  messageId?: number
  /** Epoch milliseconds. The default is now. */
  time?: number
}

/** Someone speaks. A newcomer becomes a member of that group or, in private, a friend. */
export function speak(world: World, { groupId, userId, message: content, messageId, time }: Speech): Message {
  const chat = groupId === undefined ? privateChat(userId) : groupChat(groupId)
  let viaGroupId: number | undefined
  if (groupId !== undefined) {
    if (!world.member(groupId, userId)) world.addMember(groupId, world.person(userId))
  } else if (!world.friends.has(userId)) {
    viaGroupId = [...world.groups.values()].find(({ members }) => members.has(userId))?.id
    if (!viaGroupId) world.addFriend(world.person(userId))
  }

  const given = typeof content === 'string' ? [textSegment(content)] : content
  const store = (segments: RawSegment[]) => segments.map((segment) => storeReceived(world.media, segment))
  const segments = given.some(isNode) ? [mergeNodes(world, chat, given.filter(isNode), store)] : store(given)
  const message = world.addMessage({ id: messageId, chat, viaGroupId, userId, segments, time })
  world.happenings.emit({ kind: 'message', message })
  return message
}
