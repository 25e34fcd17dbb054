import type { Chat } from '../../chat.ts'
import { type RawSegment, toSegments } from '../../segments.ts'
import { DEEPEST_FORWARD, isNode, mergeNodes } from '../forwards.ts'
import type { Qq } from './qq.ts'

/** The nodes as the dialect reads them, unless it refuses them. */
function readNodes(qq: Qq, nodes: RawSegment[], depth = 1): RawSegment[] {
  return nodes.map((node) => {
    const { id: given, ...data } = node.data
    const id = Number(given)
    // SnowLuma takes a negative id for no id, and Lagrange has no nodes by id.
    if (id && !qq.is('lagrange') && !(id < 0 && qq.is('snowluma'))) {
      if (!qq.world.messages.get(id) && qq.is('snowluma')) qq.refuse('forward node message not found')
      return node
    }
    if (!Number(data.user_id ?? data.uin) && qq.is('snowluma')) qq.refuse('forward node user_id/uin is required')
    const inner = toSegments(data.content).filter(isNode)
    if (inner.length === 0) return { ...node, data }
    if (depth === DEEPEST_FORWARD && qq.is('snowluma')) qq.refuse(`forward nesting is deeper than ${DEEPEST_FORWARD}`)
    return { ...node, data: { ...data, content: readNodes(qq, inner, depth + 1) } }
  })
}

/** Returns the `forward` segment that stands for the nodes. */
export function storeForward(
  qq: Qq,
  chat: Chat,
  nodes: RawSegment[],
  store: (segments: RawSegment[]) => RawSegment[],
): RawSegment {
  const forward = mergeNodes(qq.world, chat, readNodes(qq, nodes), store)
  if (!qq.world.messages.forwards.get(String(forward.data.id))?.length) qq.refuse('forward node list is empty')
  return forward
}
