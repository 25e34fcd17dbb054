import type { MeasuredPage } from './measure.ts'
import { isNamedBody } from './names.ts'
import { Element, type Node, Text } from './tree.ts'

/** What text is worth in an unlikely place: above the headline, after a closing line, or in something with a role. */
const UNLIKELY = 0.2
/** What text that is not a sentence is worth. Lists, tables and headings are content about as often as not. */
const PLAIN = 0.3
/** The more link text has gone by since the headline, the likelier the article is over. This much halves the odds. */
const LINKS_TO_HALVE = 400
/** A closing line counts only after this much prose, since share bars also stand above articles. */
const SHORTEST_ARTICLE = 150
/** What a paragraph that is only a picture is worth beside some words, and what a name such as `article-body` is. */
const [PICTURE, NAMED] = [20, 100]
/** Tags that are pieces of a text, and never the frame around one. */
const PIECES = /^(?:p|pre|ul|ol|blockquote|h\d)$/

export interface Found {
  element: Element
  /** Its prose, discounted for where it stands. */
  worth: number
}

export interface Search {
  heading: Element | undefined
  /** Only what starts after this position. */
  after?: number
  /** Only what ends before this position. */
  before?: number
  /** Elements whose text does not count. */
  without?: Set<Element>
}

/** The element that holds the most prose and the fewest links, soon after the headline. */
export function findArticle(page: MeasuredPage, search: Search): Found | undefined {
  const { heading, after = -1, before = page.nodes.length, without } = search
  const worths = new Float64Array(page.nodes.length)
  const worthOf = (node: Node) => worths[node.start] ?? 0
  let [linksPassed, prosePassed, isClosed] = [0, 0, false]
  let best: Element | undefined
  let bestScore = 0

  const nearnessOf = (text: Text) => {
    if (!heading) return 1
    if (text.start < heading.start) return UNLIKELY
    linksPassed += text.links
    isClosed ||= prosePassed > SHORTEST_ARTICLE && page.closings.has(text)
    return isClosed ? UNLIKELY : Math.max(UNLIKELY, 1 / (1 + linksPassed / LINKS_TO_HALVE))
  }

  /** Records the element's worth and returns what its links cost. */
  const visit = (element: Element, likelihood: number): number => {
    let [worth, cost] = [0, 0]
    for (const child of element.children) {
      if (child.size === 0 || child === heading || child.start >= before) continue
      if (child instanceof Text) {
        const nearness = nearnessOf(child) * likelihood
        if (nearness > UNLIKELY) prosePassed += child.prose
        // Figures in a table repeat as labels do.
        const isPlain = !child.links && (!child.labels || element.tag === 'td')
        worths[child.start] = nearness * (child.prose || (isPlain ? PLAIN * child.size : 0))
        worth += worthOf(child)
        cost += nearness * child.links
      } else if (child.role && !(heading && child.contains(heading))) {
        // A name can mislead, so it may still win by itself. But it neither helps nor harms what holds it.
        if (!without?.has(child)) visit(child, UNLIKELY)
        worths[child.start] = 0
      } else if (!without?.has(child)) {
        cost += visit(child, likelihood)
        worth += worthOf(child)
      }
    }
    if (worth > 0 && likelihood === 1 && element.start > (heading?.start ?? 0)) worth += signsOfBody(element)
    worths[element.start] = worth
    const score = worth ** 2 / (worth + 2 * cost)
    if (score > bestScore && element.start > after && element.end <= before) [best, bestScore] = [element, score]
    return cost
  }
  visit(page.root, 1)
  if (!best) return undefined
  // A lone paragraph may have a link or two beside it that belong to it.
  const { parent } = best
  const isPart =
    best.tag === 'p' && parent && parent.size < 5 * best.size && parent.start > after && parent.end <= before
  return { element: isPart ? parent : withoutFrame(best, worthOf), worth: worthOf(best) }
}

/** They decide only for a post of a line or two, which any notice around it would outweigh. */
function signsOfBody(element: Element): number {
  if (element.size > NAMED) return 0
  const isPicture = (child: Element) => child.tag === 'p' && child.size === 0 && child.elements[0]?.tag === 'img'
  return PICTURE * Math.min(3, element.elements.filter(isPicture).length) + (isNamedBody(element) ? NAMED : 0)
}

/** Sentences with only line breaks between them. */
const isVerse = (element: Element) =>
  element.prose === element.size && element.elements.length > 1 && element.elements.every(({ tag }) => tag === 'br')

/** Steps into a child that holds most of the worth, unless the text carries on beside it. */
function withoutFrame(element: Element, worthOf: (node: Node) => number): Element {
  const whole = worthOf(element)
  const main = element.children.find((child) => worthOf(child) > 0.65 * whole)
  if (!(main instanceof Element) || PIECES.test(main.tag)) return element
  const { kind } = main
  const carriesOn = (node: Node) =>
    node instanceof Text || PIECES.test(node.tag) || node.tag === 'table' || node.kind === kind || isVerse(node)
  const beside = element.children.reduce((sum, node) => sum + (node !== main && carriesOn(node) ? worthOf(node) : 0), 0)
  return beside > 0.05 * whole ? element : withoutFrame(main, worthOf)
}
