import { oneLine } from '../../core/text.ts'
import { roleReader } from './names.ts'
import { BLOCKS, Element, type Page, Text } from './tree.ts'
import {
  CLOSING,
  DATE_OR_FLOOR,
  PROFILE_ADDRESS,
  SENTENCE_MARK,
  SIGN_IN_ADDRESS,
  SMALL_PRINT,
  STOCK_LINE,
} from './wording.ts'

export interface MeasuredPage extends Page {
  /** Dates, floor numbers and links to profiles, in order: what stands between one post and the next. */
  bylines: Text[]
  /** Where lines such as “相关阅读” begin, which follow the end of an article. */
  closings: Set<Text>
  /** The pieces of lines such as a licence notice or “本帖最后由…编辑”, which are nobody's words. */
  stock: Set<Text>
}

interface Piece {
  node: Text
  link: Element | undefined
  isCode: boolean
  followsBreak: boolean
}

const SHORTEST_SENTENCE = 12
/** A line this long is prose even without punctuation, and is never a label. */
const LONGEST_LABEL = 70
const SHORTEST_HEADLINE = 20
const LONGEST_TEASER = 1200
const LONGEST_SIGNATURE = 600
const LONGEST_STOCK = 400

/** How much a text says. A Chinese character counts as two letters, and white space as nothing. */
export function sizeOf(text: string): number {
  let size = 0
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index)
    if (code > 0x3000) size += 2
    else if (code > 0x20 && code !== 0xa0 && code !== 0x3000) size += 1
  }
  return size
}

/** Sorts every piece of text into prose, links, labels and the rest, and totals them for each element. */
export function measure(parsed: Page): MeasuredPage {
  const page: MeasuredPage = { ...parsed, bylines: [], closings: new Set(), stock: new Set() }
  const shortTexts = new Map<string, Text[]>()
  for (const line of linesOf(page)) sortLine(withoutStock(line, page), page, shortTexts)
  for (const same of shortTexts.values()) {
    if (same.length > 1) for (const node of same) node.labels = node.size
  }
  for (const node of page.nodes.toReversed()) {
    if (node instanceof Element) {
      markSignature(node)
      markTeasers(node, page)
    }
    if (!node.parent) continue
    node.parent.size += node.size
    node.parent.prose += node.prose
    node.parent.links += node.links
    node.parent.labels += node.labels
    node.parent.isDated ||= node.isDated
  }
  return page
}

/** The runs of text between one block's edge and the next. Sets each element's role on the way. */
function linesOf(page: Page): Piece[][] {
  const roleOf = roleReader()
  const lines: Piece[][] = []
  let line: Piece[] = []
  let followsBreak = false
  const endLine = () => {
    if (line.length === 0) return
    lines.push(line)
    line = []
  }
  const visit = (element: Element, link: Element | undefined, isCode: boolean) => {
    // A highlighter's `comment` and `tag` are not the page's.
    if (!isCode) element.role = roleOf(element)
    for (const child of element.children) {
      if (child instanceof Text) {
        child.size = sizeOf(child.text)
        // An address that someone typed is their text, though the site made a link of it.
        const isTyped = link && /^\s*https?:/.test(child.text)
        if (child.size > 0) line.push({ node: child, link: isTyped ? undefined : link, isCode, followsBreak })
        followsBreak &&= child.size === 0
        continue
      }
      followsBreak ||= child.tag === 'br'
      const isBlock = BLOCKS.has(child.tag)
      const isLink = child.tag === 'a' && (child.attributes.href !== undefined || child.attributes.name === undefined)
      if (isBlock) endLine()
      visit(child, isLink ? child : link, isCode || child.tag === 'pre' || child.tag === 'code')
      if (isBlock) endLine()
    }
  }
  visit(page.root, undefined, false)
  endLine()
  return lines
}

function withoutStock(line: Piece[], page: MeasuredPage): Piece[] {
  const rows: Piece[][] = []
  for (const piece of line) if (piece.followsBreak || !rows.at(-1)?.push(piece)) rows.push([piece])
  return rows.flatMap((row) => {
    const text = row.map(({ node }) => node.text).join('')
    if (text.length > LONGEST_STOCK || row[0]?.isCode || !STOCK_LINE.test(oneLine(text))) return row
    for (const { node } of row) {
      node.labels = node.size
      page.stock.add(node)
    }
    return []
  })
}

function sortLine(line: Piece[], page: MeasuredPage, shortTexts: Map<string, Text[]>): void {
  let [unlinked, linked, hasMark, asksToSignIn] = [0, 0, false, false]
  for (const { node, link } of line) {
    if (link) linked += node.size
    else unlinked += node.size
    hasMark ||= !link && SENTENCE_MARK.test(node.text)
    asksToSignIn ||= link !== undefined && SIGN_IN_ADDRESS.test(link.attributes.href ?? '')
  }
  const isLong = unlinked > LONGEST_LABEL
  const isPrompt = asksToSignIn && !isLong
  const isSmallPrint = unlinked < 3 * LONGEST_LABEL && line.some(({ node }) => SMALL_PRINT.test(node.text))
  const isProse =
    !isPrompt && !isSmallPrint && unlinked * 3 > linked && (isLong || (hasMark && unlinked >= SHORTEST_SENTENCE))
  if (line[0] && CLOSING.test(line[0].node.text)) page.closings.add(line[0].node)
  for (const { node, link, isCode } of line) {
    const shortText = node.size > LONGEST_LABEL || isCode || (isLong && hasMark) ? '' : node.text.trim()
    const isDate = shortText !== '' && isDateOrFloor(node, shortText)
    if (isDate || (shortText && link && isProfile(link, shortText))) {
      page.bylines.push(node)
      node.labels = node.size
      node.isDated = isDate
    } else if (isProse || isCode) node.prose = node.size
    else if (link || isPrompt) node.links = node.size
    else if (isSmallPrint) node.labels = node.size
    if (!shortText || node.labels) continue
    // “积分 12” and “积分 3400” are the same label.
    const wording = isProse ? shortText : shortText.replace(/\d+/g, '0')
    const shape = `${node.parent.tag}.${node.parent.attributes.class} ${wording}`
    if (!shortTexts.get(shape)?.push(node)) shortTexts.set(shape, [node])
  }
}

function isDateOrFloor(node: Text, text: string): boolean {
  return node.parent.tag === 'time' || (DATE_OR_FLOOR.test(text) && !/[，。！？]/.test(text))
}

/** A mention of someone is part of a post, and not its author. */
function isProfile(link: Element, text: string): boolean {
  return PROFILE_ADDRESS.test(link.attributes.href ?? '') && !text.startsWith('@')
}

/** Mottos and signatures read like posts. Their name gives them away, unless it is on the wrapper of a dated post. */
function markSignature(element: Element): void {
  if (element.role !== 'byline' || element.isDated || element.size > LONGEST_SIGNATURE) return
  element.labels = element.size
  element.prose = 0
}

/** A row of cards that each open with a linked headline points to other pages, however much prose it quotes. */
function markTeasers(parent: Element, page: Page): void {
  if (parent.links < 3 * SHORTEST_HEADLINE) return
  const cards = parent.elements.filter((child) => child.size >= SHORTEST_HEADLINE)
  const teasers = cards.filter((card) => {
    if (card.size > LONGEST_TEASER || card.prose === 0 || card.links === 0) return false
    const opening = page.nodes
      .slice(card.start, card.end)
      .find((node) => node instanceof Text && node.size >= SHORTEST_HEADLINE && !node.labels)
    return Boolean(opening?.links)
  })
  if (teasers.length >= 3 && teasers.length * 2 >= cards.length) for (const teaser of teasers) teaser.role = 'teaser'
}
