import type { Chat } from '../chat.ts'
import { type RawSegment, toSegments } from '../segments.ts'
import type { Message } from './messages.ts'
import type { Qq } from './qq.ts'

export const DEEPEST_FORWARD = 3

export const isNode = (segment: RawSegment): boolean => segment.type === 'node'

/** Stores `node` segments as a merged forward, and returns the `forward` segment that stands for them. */
export function mergeNodes(
  qq: Qq,
  chat: Chat,
  nodes: RawSegment[],
  store: (segments: RawSegment[]) => RawSegment[],
  depth = 1,
): RawSegment {
  const { messages } = qq.world
  const itemOf = ({ data }: RawSegment): Message[] => {
    const id = Number(data.id)
    // SnowLuma takes a negative id for no id, and Lagrange has no nodes by id.
    if (id && !qq.is('lagrange') && !(id < 0 && qq.is('snowluma'))) {
      const original = messages.get(id)
      if (!original && qq.is('snowluma')) qq.refuse('forward node message not found')
      return original ? [{ ...original }] : []
    }
    const author = Number(data.user_id ?? data.uin)
    if (!author && qq.is('snowluma')) qq.refuse('forward node user_id/uin is required')
    const content = toSegments(data.content)
    if (content.some(isNode) && depth === DEEPEST_FORWARD) {
      return qq.is('snowluma') ? qq.refuse(`forward nesting is deeper than ${DEEPEST_FORWARD}`) : []
    }
    const segments = content.some(isNode)
      ? [mergeNodes(qq, chat, content.filter(isNode), store, depth + 1)]
      : store(content)
    const nickname = String(data.nickname ?? data.name ?? 'QQ用户')
    return [messages.compose({ chat, userId: author || qq.selfId, nickname, segments })]
  }
  const items = nodes.flatMap(itemOf)
  if (items.length === 0 && depth === 1) qq.refuse('forward node list is empty')
  return { type: 'forward', data: { id: messages.addForward(items) } }
}
