import { Failure } from '../core/failure.ts'
import type { Message } from './events.ts'
import type { QQ } from './qq.ts'
import { type Forward, forwardIn, MAX_FORWARD_DEPTH } from './resources.ts'
import type { Segment } from './segments.ts'

const MOST_ITEMS = 1000
const MOST_FETCHES = 20

/** One item of a merged forward. Whoever made the forward chose its author and its time. */
export interface ForwardItem extends Message {
  /** 0 in the outermost forward. The items of an inner one follow the item that holds it. */
  depth: number
  /** Why the forward that this item holds is not there. */
  gap?: string
}

export interface UnfoldOptions {
  /** How many levels to read, the outermost included. */
  levels?: number
  /** An inner id is its maker's to choose, and may name a forward from a chat that the reader cannot see. */
  mayOpen?(id: string): boolean
}

/** A forward's items: those given inline, else fetched. */
export function itemsOf(qq: QQ, { id, items }: Forward): Promise<Message[]> {
  return items.length > 0 || !id ? Promise.resolve(items) : qq.api.getForward(id)
}

/** The items of a forward with those of the forwards inside it. One that cannot be read leaves a gap. */
export async function unfoldForward(qq: QQ, outermost: Message[], options: UnfoldOptions = {}): Promise<ForwardItem[]> {
  const { levels = MAX_FORWARD_DEPTH, mayOpen = () => true } = options
  const unfolded: ForwardItem[] = []
  let fetches = 0

  function obstacle({ id, items }: Forward, depth: number): string | undefined {
    if (depth >= levels) return '层数太深，没有展开'
    if (unfolded.length >= MOST_ITEMS || (items.length === 0 && ++fetches > MOST_FETCHES)) return '内容太多，没有展开'
    return items.length === 0 && !mayOpen(id) ? '它属于别的会话，没有展开' : undefined
  }

  async function open(forward: Forward, depth: number): Promise<string | undefined> {
    const gap = obstacle(forward, depth)
    if (gap) return gap
    try {
      const items = await itemsOf(qq, forward)
      await add(items, depth)
      return items.length === 0 ? '没有取到内容' : undefined
    } catch (error) {
      if (error instanceof Failure) return `没有取到：${error.message}`
      throw error
    }
  }

  async function add(messages: Message[], depth: number): Promise<void> {
    for (const message of messages) {
      const forwards = message.segments.map(forwardIn)
      const segments = message.segments.map((segment, index): Segment => {
        const forward = forwards[index]
        return forward ? { type: 'forward', data: { id: forward.id } } : segment
      })
      const item: ForwardItem = { ...message, segments, depth }
      unfolded.push(item)
      for (const forward of forwards) if (forward) item.gap = (await open(forward, depth + 1)) ?? item.gap
    }
  }

  await add(outermost, 0)
  return unfolded
}
