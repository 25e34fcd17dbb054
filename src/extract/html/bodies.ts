import type { MeasuredPage } from './measure.ts'
import { Element, type Node } from './tree.ts'

/** The text of a post that is its writer's own. */
export const ownWords = (node: Node) => Math.max(0, node.size - node.links - node.labels)

/** The elements after the headline that could be part of a thread. */
function* candidates(page: MeasuredPage, heading: Element | undefined): Generator<Element> {
  for (let index = heading?.end ?? 0; index < page.nodes.length; index++) {
    const node = page.nodes[index]
    if (!(node instanceof Element)) continue
    if (node.size === 0 || isAside(node, page)) index = node.end - 1
    else yield node
  }
}

function isAside(element: Element, page: MeasuredPage): boolean {
  if (element.role === 'byline') return !element.isDated && element.prose === 0
  return element.role === 'teaser' || (element.role === 'furniture' && element.prose * 2 <= page.root.prose)
}

/** Sets of elements that are marked up alike: by one class, by all of them, or by their place in a parent. */
function likeElements(page: MeasuredPage, heading: Element | undefined): Iterable<Element[]> {
  const sets = new Map<string, Element[]>()
  const kinds = new Map<Element | undefined, string>()
  for (const element of candidates(page, heading)) {
    const { kind } = element
    const placed = `${kinds.get(element.parent)?.slice(-80)}>${kind}`
    const classes = kind.slice(element.tag.length + 1)
    kinds.set(element, classes ? kind : placed)
    for (const key of classes ? [placed, kind, ...classes.split(/\s+/)] : [placed]) {
      const set = sets.get(key)
      if (!set) sets.set(key, [element])
      else if (!set.at(-1)?.contains(element)) set.push(element)
    }
  }
  return sets.values()
}

/**
 * A site marks up every post alike, and a byline stands between one body and the next. Of all the sets of like
 * elements, finds the one that gives the most turns the most words, with the least of anything else.
 */
export function repeatedBodies(page: MeasuredPage, heading: Element | undefined, isForum: boolean): Element[] {
  const bylinesBefore = new Uint32Array(page.nodes.length + 1)
  for (let index = 0, passed = 0; index <= page.nodes.length; index++) {
    bylinesBefore[index] = passed
    if (page.bylines[passed]?.start === index) passed++
  }
  let best: Element[] = []
  let bestScore = 0
  for (const set of likeElements(page, heading)) {
    // Replies are often too short to count as sentences, and on a forum all of them may be.
    if (set.length < 2 || !((isForum && set.length > 2) || set.some(({ prose }) => prose > 0))) continue
    // A class such as `clearfix` is shared by elements that have nothing else in common.
    if (new Set(set.map(({ kind }) => kind)).size > Math.ceil(set.length / 2)) continue
    const turns: Element[][] = []
    for (const [index, element] of set.entries()) {
      const previous = set[index - 1]
      if (previous && bylinesBefore[previous.end] === bylinesBefore[element.start]) turns.at(-1)?.push(element)
      else turns.push([element])
    }
    const worths = turns.map(worthOfTurn).filter((worth) => worth > 0)
    const score = worths.reduce((sum, worth) => sum + worth, 0)
    if (worths.length > 1 && score > bestScore) [best, bestScore] = [set, score]
  }
  return best
}

/** The root keeps one long post from outweighing many short ones. A second element in one turn counts against it. */
function worthOfTurn(turn: Element[]): number {
  const words = turn.reduce((most, element) => Math.max(most, ownWords(element)), 0)
  const size = turn.reduce((sum, element) => sum + element.size, 0)
  return Math.sqrt(words) * (words / size) ** 2
}

/** Replies with a markup of their own (楼中楼, or a lone answer): words beside a byline that no known body explains. */
export function strayBodies(page: MeasuredPage, known: Element[], within: Element): Element[] {
  const claimed = new Set<Element>()
  const claim = (body: Element) => {
    for (let up: Element | undefined = body; up && !claimed.has(up); up = up.parent) claimed.add(up)
  }
  known.forEach(claim)
  const bodies = new Set(known)
  const strays: Element[] = []
  const wordless = new Set<Element>()
  for (const byline of page.bylines) {
    if (!within.contains(byline) || byline.start < (known[0]?.end ?? 0)) continue
    const around = byline.parent.lineage.filter(({ start }) => start > within.start)
    if (around.some((element) => bodies.has(element) || isAside(element, page))) continue
    for (const post of around) {
      if (claimed.has(post)) break
      const body = wordless.has(post) ? undefined : speechIn(post)
      wordless.add(post)
      if (!body) continue
      strays.push(body)
      bodies.add(body)
      claim(body)
    }
  }
  return strays
}

/** The part of a post that holds its writer's words and no byline. */
function speechIn(post: Element): Element | undefined {
  if (post.role === 'byline' || post.role === 'furniture' || post.prose === 0) return undefined
  const main = post.elements
    .filter(({ role }) => role !== 'byline' && role !== 'furniture')
    .reduce<Element | undefined>((most, child) => (most && ownWords(most) >= ownWords(child) ? most : child), undefined)
  if (!main || main.prose === 0 || ownWords(main) === 0) return undefined
  const isPure = ownWords(main) > 0.9 * main.size
  return isPure ? main : speechIn(main)
}
