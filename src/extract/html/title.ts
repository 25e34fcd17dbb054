import { oneLine } from '../../core/text.ts'
import { type MeasuredPage, sizeOf } from './measure.ts'
import { Element } from './tree.ts'

export interface Title {
  title: string
  /** Where the page shows it. The content usually begins just after. */
  heading: Element | undefined
  /** The title is that heading's text, and no guess. */
  isShown: boolean
}

const LONGEST_TITLE = 300
const MOST_NODES_IN_TITLE = 100
const SITE_SEPARATOR = /\s[-–—·»]\s|[|｜_]|--|(?<=[^\0-\x7f])[-—]|[-—](?=[^\0-\x7f])/

const letters = (text = '') => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '')

/** The headline without the site's name: the text that both the page and its `<title>` show. */
export function findTitle(page: MeasuredPage): Title {
  const declared = [page.meta.get('og:title'), page.meta.get('title')]
    .map((title) => oneLine(title ?? '').slice(0, LONGEST_TITLE))
    .filter(Boolean)
  const wanted = declared.map((title) => ({ whole: letters(title), lead: letters(title.split(SITE_SEPARATOR)[0]) }))
  const sizes = declared.flatMap((title) => [sizeOf(title), sizeOf(title.split(SITE_SEPARATOR)[0] ?? '')])
  const [smallest, largest] = [Math.min(...sizes) / 2, Math.max(...sizes) * 1.5]
  let best: { heading?: Element; score: number; match: number } = { score: 0, match: 0 }

  const visit = (element: Element, isAside: boolean) => {
    const isTop = element.tag === 'h1'
    const fits = isTop ? element.size <= LONGEST_TITLE : element.size >= smallest && element.size <= largest
    if (fits && element.end - element.start <= MOST_NODES_IN_TITLE) {
      const shown = letters(element.text)
      // An `<h1>` that no title confirms is still the best guess, unless it is a logo that links home.
      const match = Math.max(
        isTop && shown && !element.links ? 0.2 : 0,
        ...wanted.map((title) => agreement(shown, title)),
      )
      const score = match * prominence(element) * (element.links > 0 ? 0.7 : 1) * (isAside ? 0.7 : 1)
      // A bar that sticks to the top of the window repeats the headline before its real place.
      if (score > best.score || (isTop && score === best.score && match > 0.5))
        best = { heading: element, score, match }
    }
    for (const child of element.children) {
      if (child instanceof Element && child.size > 0) visit(child, isAside || child.role === 'furniture')
    }
  }
  visit(page.root, false)
  const { heading, match } = best
  const isShown = heading !== undefined && (match > 0.5 || declared.length === 0)
  return { title: isShown ? oneLine(heading.text) : (declared[0] ?? ''), heading, isShown }
}

function prominence({ tag, attributes }: Element): number {
  if (/^h\d$/.test(tag)) return tag === 'h1' ? 2 : 1.5
  return /tit|subject|headline/i.test(`${attributes.class} ${attributes.id}`) ? 1.2 : 1
}

/** From 0 to 1. The headline usually leads a title, and the names of the section and the site follow. */
function agreement(shown: string, { whole, lead }: { whole: string; lead: string }): number {
  if (!shown || !lead) return 0
  if (shown.length >= lead.length && whole.startsWith(shown)) return 0.7 + (0.3 * shown.length) / whole.length
  if (whole.includes(shown)) return shown.length * 2 > whole.length ? (0.8 * shown.length) / whole.length : 0
  return shown.includes(lead) && lead.length * 2 > shown.length ? (0.7 * lead.length) / shown.length : 0
}
