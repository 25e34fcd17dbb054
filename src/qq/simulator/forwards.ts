import type { Chat } from '../chat.ts'
import { type RawSegment, toSegments } from '../segments.ts'
import type { Message } from './messages.ts'
import type { World } from './world.ts'

export const DEEPEST_FORWARD = 3

export const isNode = (segment: RawSegment): boolean => segment.type === 'node'

/** Stores `node` segments as a merged forward, and returns the `forward` segment that stands for them. */
export function mergeNodes(
  world: World,
  chat: Chat,
  nodes: RawSegment[],
  store: (segments: RawSegment[]) => RawSegment[],
  depth = 1,
): RawSegment {
  const { messages } = world
  const itemOf = ({ data }: RawSegment): Message[] => {
    if (Number(data.id)) {
      const original = messages.get(Number(data.id))
      return original ? [{ ...original }] : []
    }
    const content = toSegments(data.content)
    if (content.some(isNode) && depth === DEEPEST_FORWARD) return []
    const segments = content.some(isNode)
      ? [mergeNodes(world, chat, content.filter(isNode), store, depth + 1)]
      : store(content)
    const userId = Number(data.user_id ?? data.uin) || world.self.userId
    return [messages.compose({ chat, userId, nickname: String(data.nickname ?? data.name ?? 'QQ用户'), segments })]
  }
  return { type: 'forward', data: { id: messages.addForward(nodes.flatMap(itemOf)) } }
}
