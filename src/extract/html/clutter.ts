import { leadsAway } from './links.ts'
import type { MeasuredPage } from './measure.ts'
import { BLOCKS, Element, type Node, Text } from './tree.ts'

/** These make no sense without their neighbours, so they stay or go with their parent. */
const DEPENDENT = /^(?:h\d|t[dhr]|tbody|thead|li|d[dt])$/

/** Tells which parts of an article or a post are not content: share bars, related links and the like. */
export function clutterIn(content: Element, page: MeasuredPage, base: URL | undefined): (node: Node) => boolean {
  const end = closingOf(content, page)
  const isReference = (node: Node) =>
    node instanceof Element && node.tag === 'a' && node.size > 0 && leadsAway(node, base)
  // A link is rendered whole, without a look at the text inside it.
  const isStock = (node: Node): boolean =>
    node instanceof Text ? page.stock.has(node) : node.tag === 'a' && node.children.some(isStock)
  return (node) => {
    if (node.start >= end || isStock(node)) return true
    // Whatever its name, what holds most of the prose is not clutter.
    if (node instanceof Text || node.prose * 2 > content.prose) return false
    if (!BLOCKS.has(node.tag)) return node.role === 'furniture' && !(node.tag === 'a' && node.prose > 0)
    if (content.prose === 0 && node.size * 2 > content.size) return false
    if (node.role) return !/^t[dhr]$/.test(node.tag) || node.role === 'furniture'
    const isMenu = !DEPENDENT.test(node.tag) && node.links > 0.6 * node.size
    return isMenu && !page.nodes.slice(node.start, node.end).some(isReference)
  }
}

/** The first closing line after which little prose is left. */
function closingOf(content: Element, page: MeasuredPage): number {
  let [end, after] = [content.end, 0]
  for (let index = content.end - 1; index > content.start && after * 4 < content.prose; index--) {
    const node = page.nodes[index]
    if (!(node instanceof Text)) continue
    if (page.closings.has(node)) end = index
    after += node.prose
  }
  return end
}
