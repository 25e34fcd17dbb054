import { type Handler, Parser } from 'htmlparser2'
import { Failure } from '../../core/failure.ts'

/** Amounts of text, in the units of `sizeOf`. `measure` fills them in. */
export class Amounts {
  size = 0
  /** In sentences. */
  prose = 0
  /** In links that are not part of a sentence. */
  links = 0
  /** In what surrounds a post and is no part of it: dates, names and labels that every post repeats. */
  labels = 0
  /** Holds a date or a floor number. */
  isDated = false
}

export class Text extends Amounts {
  text: string
  readonly parent: Element
  readonly start: number

  constructor(text: string, parent: Element, start: number) {
    super()
    this.text = text
    this.parent = parent
    this.start = start
  }
}

/** What an element seems to be, when it does not seem to be content. */
export type Role = 'furniture' | 'teaser' | 'comments' | 'byline'

export class Element extends Amounts {
  readonly tag: string
  readonly attributes: Record<string, string>
  readonly parent: Element | undefined
  readonly children: Node[] = []
  /** Index in `Page.nodes`. Descendants follow, up to but not including `end`. */
  readonly start: number
  end = 0
  role: Role | undefined

  constructor(tag: string, attributes: Record<string, string>, parent: Element | undefined, start: number) {
    super()
    this.tag = tag
    this.attributes = attributes
    this.parent = parent
    this.start = start
  }

  contains(node: Node): boolean {
    return this.start <= node.start && node.start < this.end
  }

  /** Itself, its parent, and so on up to the root. */
  get lineage(): Element[] {
    const lineage: Element[] = []
    for (let up: Element | undefined = this; up; up = up.parent) lineage.push(up)
    return lineage
  }

  get elements(): Element[] {
    return this.children.filter((child) => child instanceof Element)
  }

  /** Equal for elements that come from the same line of a site's template. */
  get kind(): string {
    return `${this.tag}.${this.attributes.class?.replace(/\d+/g, '').trim() ?? ''}`
  }

  get text(): string {
    return this.children.map((child) => child.text).join('')
  }
}

export type Node = Element | Text

export interface Page {
  root: Element
  /** In document order. */
  nodes: Node[]
  /** The content of each `<meta>` by name, and of `<title>` and `<base>` under those names. */
  meta: Map<string, string>
  /** How many characters were left out for being hidden. */
  hiddenLength: number
}

/** Deeper elements are flattened, as in a browser, so that walking the tree can recurse. */
const DEEPEST_KEPT = 300
/** The parser's work per tag grows with depth. */
const DEEPEST_PARSED = 5000
const MOST_NODES = 400_000

const tags = (names: string) => new Set(names.split(' '))
const UNREAD = tags(
  'title script style svg canvas iframe noframes object video audio select textarea label button rt rp',
)
export const BLOCKS = tags(
  'root html body address article aside blockquote caption center dd details div dl dt fieldset figcaption figure ' +
    'footer form h1 h2 h3 h4 h5 h6 header hr li main nav noscript ol p pre section summary table tbody td tfoot th ' +
    'thead tr ul',
)

function isHidden(tag: string, attributes: Record<string, string>): boolean {
  if (tag === 'template' || tag === 'dialog' || tag === 'noscript' || attributes.hidden !== undefined) return true
  return attributes.style !== undefined && /display\s*:\s*none/i.test(attributes.style)
}

/** A tree of what a reader could see, which costs a small part of what a full DOM does. */
export function parsePage(html: string, { showHidden = false } = {}): Page {
  const root = new Element('root', {}, undefined, 0)
  const nodes: Node[] = [root]
  const meta = new Map<string, string>()
  let current = root
  let depth = 0
  let unreadFrom = 0
  let hiddenFrom = 0
  let hiddenLength = 0
  let inTitle = false

  const append = <T extends Node>(node: T): T => {
    if (nodes.push(node) > MOST_NODES) throw new Failure('limit', `网页的节点超过了 ${MOST_NODES} 个，没有解析`)
    current.children.push(node)
    return node
  }

  const handler: Partial<Handler> = {
    onopentag(tag, attributes) {
      if (++depth > DEEPEST_PARSED) throw new Failure('limit', `网页的标签嵌套超过了 ${DEEPEST_PARSED} 层，没有解析`)
      if (unreadFrom) return
      if (tag === 'meta')
        meta.set((attributes.property ?? attributes.name ?? '').toLowerCase(), attributes.content ?? '')
      if (tag === 'base') meta.set(tag, attributes.href ?? '')
      inTitle = tag === 'title' && !meta.get(tag)
      if (UNREAD.has(tag)) unreadFrom = depth
      else if (!hiddenFrom && !showHidden && isHidden(tag, attributes)) hiddenFrom = depth
      if (unreadFrom || hiddenFrom) return
      if (depth <= DEEPEST_KEPT) current = append(new Element(tag, attributes, current, nodes.length))
      else if (BLOCKS.has(tag) || tag === 'br') append(new Element('br', {}, current, nodes.length)).end = nodes.length
    },
    ontext(text) {
      if (inTitle) meta.set('title', (meta.get('title') ?? '') + text)
      if (unreadFrom) return
      const last = current.children.at(-1)
      if (hiddenFrom) hiddenLength += text.trim().length
      else if (last instanceof Text) last.text += text
      else append(new Text(text, current, nodes.length))
    },
    onclosetag() {
      inTitle = false
      if (unreadFrom === depth) unreadFrom = 0
      else if (hiddenFrom === depth) hiddenFrom = 0
      else if (!unreadFrom && !hiddenFrom && depth <= DEEPEST_KEPT) {
        current.end = nodes.length
        current = current.parent ?? root
      }
      depth--
    },
  }
  // In XHTML, `<script/>` is complete. Read as HTML it would swallow the page.
  new Parser(handler, { recognizeSelfClosing: true }).end(html)
  // A download cut inside a tag leaves elements open.
  for (let open: Element | undefined = current; open; open = open.parent) open.end = nodes.length
  return { root, nodes, meta, hiddenLength }
}
