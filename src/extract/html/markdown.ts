import { type Grid, tableText } from '../tables/table.ts'
import { addressWorthKeeping } from './links.ts'
import { BLOCKS, type Element, type Node, Text } from './tree.ts'

export interface Rendering {
  /** What links are resolved against. */
  base: URL | undefined
  leaveOut: (node: Node) => boolean
}

const INVISIBLE = /[\u200b\u2060\ufeff\u00ad\ue000-\uf8ff]/g
const LONGEST_PHRASE = 500
const WIDEST_MERGED = 40

/** Markdown for a reader who pays by the token: structure stays, while emphasis, images and escapes go. */
export function toMarkdown(content: Element, rendering: Rendering): string {
  return blocksOf(content, rendering).join('\n\n')
}

function blocksOf(parent: Element, rendering: Rendering): string[] {
  if (parent.tag === 'pre') return [fenced(parent)]
  const rows = parent.tag === 'table' || parent.tag === 'tbody' ? dataRows(parent) : undefined
  if (rows) return table(parent, rows, rendering)
  const blocks: string[] = []
  let line = ''
  const endLine = () => {
    const text = tidy(line)
    if (text) blocks.push(text.replace(/\n{3,}/g, '\n\n'))
    line = ''
  }
  const visit = (node: Node) => {
    if (node instanceof Text) line += rendering.leaveOut(node) ? '' : node.text.replace(/\s+/g, ' ')
    else if (node.tag === 'br') line += '\n'
    else if (rendering.leaveOut(node)) line += BLOCKS.has(node.tag) ? '\n' : ''
    else if (BLOCKS.has(node.tag) || isCodeBlock(node)) {
      endLine()
      if (node.size > 0) for (const block of blockOf(node, rendering)) blocks.push(block)
    } else {
      const marked = inline(node, rendering.base)
      if (marked === undefined) node.children.forEach(visit)
      else line += marked
    }
  }
  parent.children.forEach(visit)
  endLine()
  return blocks
}

function tidy(text: string): string {
  return text
    .replace(INVISIBLE, '')
    .replace(/ {2,}/g, ' ')
    .replace(/ ?\n ?/g, '\n')
    .trim()
}

function blockOf(element: Element, rendering: Rendering): string[] {
  if (element.tag === 'code') return [fenced(element)]
  if (element.tag === 'ul' || element.tag === 'ol') return list(element, rendering)
  const blocks = blocksOf(element, rendering)
  if (blocks.length === 0) return []
  if (element.tag === 'blockquote') return [blocks.join('\n').replace(/^/gm, '> ')]
  if (/^h[1-6]$/.test(element.tag)) return [`${'#'.repeat(Number(element.tag[1]))} ${blocks[0]}`, ...blocks.slice(1)]
  return blocks
}

/** The Markdown of a formula, link or other marked phrase. Undefined for an element that is only its text. */
function inline(element: Element, base: URL | undefined): string | undefined {
  const { tag, attributes, size } = element
  const formula = tag === 'math' || attributes.class === 'katex' ? texOf(element) : undefined
  if (formula) return `$${formula.trim()}$`
  // A long one is a tag that nobody closed.
  if (size === 0 || size > LONGEST_PHRASE || !/^(?:a|code|del|s|strike|sup)$/.test(tag)) return undefined
  const spaced = element.text.replace(/\s+/g, ' ')
  const text = spaced.trim()
  const marked = (markdown: string) => spaced.replace(text, () => markdown)
  if (tag === 'code') return marked(text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``)
  if (tag === 'sup') return /^[-−+]?\w+$/.test(text) ? `^${text}` : undefined
  if (tag !== 'a') return marked(`~~${text}~~`)
  const address = addressWorthKeeping(element, base)
  return address && text !== attributes.href ? marked(`[${text}](${address})`) : undefined
}

function texOf(element: Element): string | undefined {
  if (element.tag === 'annotation') return element.text
  return element.attributes.alttext ?? element.elements.map(texOf).find(Boolean)
}

const isCodeBlock = (element: Element) =>
  element.tag === 'code' && element.elements.some(({ tag }) => tag === 'br' || BLOCKS.has(tag))

function fenced(element: Element): string {
  const isCode = (node: Node) => !(node instanceof Text) && node.tag === 'code'
  const source = (node: Node): string => {
    if (node instanceof Text) return node.text
    if (node.tag === 'br') return '\n'
    const text = node.children.map(source).join('')
    // Some editors write each line as a `<code>` of its own, with nothing between them.
    const isLine = BLOCKS.has(node.tag) || (node.tag === 'code' && node.parent?.children.every(isCode))
    return isLine && !text.endsWith('\n') ? `${text}\n` : text
  }
  const code = source(element).replaceAll('\u00a0', ' ').replace(/^\n+/, '').trimEnd()
  const fence = code.includes('```') ? '````' : '```'
  return `${fence}\n${code}\n${fence}`
}

function list(element: Element, rendering: Rendering): string[] {
  let number = Number(element.attributes.start) || 1
  const items = element.children.flatMap((item) => {
    if (item.size === 0) return []
    if (item instanceof Text) return [tidy(item.text)]
    const text = rendering.leaveOut(item) ? '' : blockOf(item, rendering).join('\n')
    if (!text || item.tag !== 'li') return text ? [text] : []
    const marker = element.tag === 'ol' ? `${number++}. ` : '- '
    return [marker + text.replaceAll('\n', `\n${' '.repeat(marker.length)}`)]
  })
  return items.length > 0 ? [items.join('\n')] : []
}

const childrenOf = (element: Element, tags: RegExp) => element.elements.filter(({ tag }) => tags.test(tag))

const holdsLayout = (element: Element): boolean =>
  element.elements.some((child) => /^(table|pre|h\d|blockquote)$/.test(child.tag) || holdsLayout(child))

/** The cells of a table of data. Older sites lay out whole pages with tables, and those are read as blocks. */
function dataRows(element: Element): Element[][] | undefined {
  const rows = [element, ...childrenOf(element, /^t(head|body|foot)$/)]
    .flatMap((section) => childrenOf(section, /^tr$/))
    .map((row) => childrenOf(row, /^t[dh]$/))
  const isGrid = rows.filter((cells) => cells.filter((cell) => cell.size > 0).length > 1).length > 1
  return isGrid && !holdsLayout(element) ? rows : undefined
}

function table(element: Element, rows: Element[][], rendering: Rendering): string[] {
  const span = (value: string | undefined) => Math.max(Number(value) || 1, 1)
  const grid: Grid = rows.map(() => [])
  for (const [y, cells] of rows.entries()) {
    let x = 0
    for (const cell of cells) {
      while (grid[y]?.[x]) x++
      const shared = { text: blocksOf(cell, rendering).join(' ') }
      const end = x + Math.max(1, Math.min(span(cell.attributes.colspan), WIDEST_MERGED - x))
      for (const row of grid.slice(y, y + span(cell.attributes.rowspan))) {
        while (row.length < end) row.push('')
        row.fill(shared, x, end)
      }
    }
  }
  const captions = childrenOf(element, /^caption$/).flatMap((caption) => blocksOf(caption, rendering))
  return [...captions, tableText(grid)].filter(Boolean)
}
