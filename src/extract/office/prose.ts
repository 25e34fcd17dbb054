import { readFileSync } from 'node:fs'
import { type Block, type Inline, initSync, type List, type Table, toDocument } from '@firecrawl/anydoc-wasm'
import { built } from '../../core/built.ts'
import { codeOf, Failure } from '../../core/failure.ts'
import { tableText } from '../tables/table.ts'
import { fillMarks } from './spell-out.ts'

/** anydoc holds them all as a tree. A book of two million characters has about 600,000. */
const MOST_TAGS = 1_000_000

const tooLong = () => new Failure('limit', '这个文件的内容太多，没有解析', { hint: '把它拆成几份' })

initSync({ module: readFileSync(built('anydoc.wasm')) })

/** An uncompressed Word or PowerPoint file as Markdown, in the page reader's manner: no bold, pictures or escapes. */
export function readProse(bytes: Uint8Array): string {
  if (countTags(bytes) > MOST_TAGS) throw tooLong()
  try {
    const { blocks, notes } = toDocument(bytes)
    const footnotes = notes.map((note) => `[^${note.id}]: ${blocksText(note.blocks, ' ')}`)
    return fillMarks([blocksText(blocks), ...footnotes].join('\n\n'))
  } catch (error) {
    if (codeOf(error) !== 'resourceLimit') throw error
    throw tooLong()
  }
}

function countTags(bytes: Uint8Array): number {
  let count = 0
  for (let at = bytes.indexOf(0x3c); at >= 0 && count <= MOST_TAGS; at = bytes.indexOf(0x3c, at + 1)) count++
  return count
}

function blocksText(blocks: Block[] = [], between = '\n\n'): string {
  return blocks.map(blockText).filter(Boolean).join(between)
}

function blockText({ kind, level = 1, content, list, table, blocks, text }: Block): string {
  if (list) return listText(list)
  if (table) return gridText(table)
  if (kind === 'blockQuote') return blocksText(blocks).replace(/^/gm, '> ')
  if (kind === 'codeBlock') return `\`\`\`\n${text}\n\`\`\``
  if (kind === 'math') return `$$${text}$$`
  const words = inlinesText(content).trim()
  return kind === 'heading' && words ? `${'#'.repeat(level)} ${words}` : words
}

function inlinesText(inlines: Inline[] = []): string {
  return inlines.map(inlineText).join('').replaceAll('~~~~', '')
}

function inlineText({ kind, text = '', style, content, target, noteId, checked }: Inline): string {
  if (kind === 'lineBreak') return '\n'
  if (kind === 'math') return `$${text}$`
  if (kind === 'noteRef') return `[^${noteId}]`
  if (kind === 'checkbox') return checked ? '☑' : '☐'
  if (kind !== 'link') return style?.strike && text.trim() ? `~~${text}~~` : text
  const words = inlinesText(content)
  return target?.kind === 'external' && words !== target.value ? `[${words}](${target.value})` : words
}

function listText({ marker, start, items }: List): string {
  const lines = items.map(({ blocks, markerLabel }, index) => {
    const label = markerLabel ?? (marker === 'bullet' ? '-' : `${ordinal(marker, start + index)}.`)
    return `${label} ${blocksText(blocks, '\n').replaceAll('\n', '\n  ')}`
  })
  return lines.join('\n')
}

const ROMAN_UNITS = ['', 'I', 'II', 'III', 'IV', 'V', 'VI', 'VII', 'VIII', 'IX']

function ordinal(marker: List['marker'], number: number): string {
  let text = String(number)
  if (marker.endsWith('Alpha') && number > 0 && number <= 26) text = String.fromCharCode(64 + number)
  if (marker.endsWith('Roman') && number > 0 && number < 40) text = 'X'.repeat(number / 10) + ROMAN_UNITS[number % 10]
  return marker.startsWith('lower') ? text.toLowerCase() : text
}

function gridText({ grid, kind }: Table): string {
  const origins = grid.flat().flatMap(({ cell }) => cell ?? [])
  if (kind === 'layout' || origins.length === 1) return blocksText(origins.flatMap(({ blocks }) => blocks))
  const cells = grid.map((row) => row.map(({ cell }) => ({ text: blocksText(cell?.blocks, ' ') })))
  return tableText(
    grid.map((row, y) => row.map(({ originRow = y, originCol }, x) => cells[originRow]?.[originCol ?? x] ?? '')),
  )
}
