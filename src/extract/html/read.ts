import type { Extracted } from '../jobs.ts'
import { findArticle } from './article.ts'
import { clutterIn } from './clutter.ts'
import { toMarkdown } from './markdown.ts'
import { type MeasuredPage, measure } from './measure.ts'
import { findPosts } from './thread.ts'
import { findTitle, type Title } from './title.ts'
import { Element, type Node, parsePage } from './tree.ts'

/** With less prose than this, a page is a shell for a script to fill. */
const SHELL = 100
/** With less prose than this under no headline, a page is a directory, and its links are what it has to say. */
const DIRECTORY = 400

/** The main text of a page as Markdown. */
export function readHtml(html: string, address = ''): Extracted {
  const { page, title, heading, isShown } = openPage(html)
  const url = URL.parse(address) ?? undefined
  const base = URL.parse(page.meta.get('base') ?? '', url?.href) ?? url
  const render = (content: Element) => {
    const isClutter = clutterIn(content, page, base)
    return toMarkdown(content, { base, leaveOut: (node) => (isShown && node === heading) || isClutter(node) })
  }

  const posts = findPosts(page, heading, url)
  const { element: article, worth = 0 } = (posts ? undefined : findArticle(page, { heading })) ?? {}
  const contents = posts ?? (article ? [article] : [])
  const prose = contents.reduce((sum, content) => sum + content.prose, 0)
  const hasHeadline = isShown && !heading?.links && (prose > 0 || worth > (article?.size ?? 0))
  const isDirectory = !hasHeadline && !posts && prose < DIRECTORY && page.root.links > 10 * (article?.size ?? 0)
  const texts = isDirectory ? [] : withoutRepeats(contents.map(render).filter(Boolean))
  if (texts.length === 0) {
    const leaveOut = (node: Node) =>
      node instanceof Element && node.role === 'furniture' && node.size * 2 < page.root.size
    return { title, text: toMarkdown(page.root, { base, leaveOut }) }
  }
  // A thread's title is often the whole question, so it belongs to the text.
  const opening = posts && title && !texts[0]?.startsWith(title) ? `# ${title}\n\n` : ''
  return { title, text: opening + texts.join('\n\n---\n\n') }
}

/** Some pages keep their content hidden, or in `<noscript>`, until a script runs. */
function openPage(html: string): Title & { page: MeasuredPage } {
  const open = (showHidden: boolean) => {
    const page = measure(parsePage(html, { showHidden }))
    return { page, ...findTitle(page) }
  }
  const visible = open(false)
  const { root, hiddenLength } = visible.page
  if (hiddenLength <= root.prose || (visible.heading && root.prose >= SHELL)) return visible
  const whole = open(true)
  const isBetter = root.prose < SHELL ? whole.page.root.prose > root.prose + SHELL : whole.heading !== undefined
  return isBetter ? whole : visible
}

/** A best or pinned reply is often shown twice. Short ones, such as “顶”, are really said twice. */
function withoutRepeats(texts: string[]): string[] {
  const seen = new Set<string>()
  return texts.filter((text) => text.length < 20 || (!seen.has(text) && seen.add(text)))
}
