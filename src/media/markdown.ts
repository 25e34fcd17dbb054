import { decodeHTMLStrict } from 'entities'
import { lexer, type MarkedToken, type Token, type Tokens } from 'marked'
import type { OverlayOptions } from 'sharp'
import { Failure } from '../core/failure.ts'
import { type Drawing, drawText, escapeMarkup, FONT_FAMILY, type TextStyle } from './draw.ts'
import { withSharp } from './images.ts'

// In pixels, for a phone's screen at about twice its density.
const WIDTH = 900
const MARGIN = 40
const GAP = 14
const PAD = 14
const INDENT = 48
const NARROWEST = 60
const TALLEST = 16_000
const BODY_SIZE = 28
const SMALL_SIZE = 24
const HEADING_SIZES = [44, 36, 31]
const MOST_PIECES = 800

const MONOSPACE = `Consolas,Menlo,DejaVu Sans Mono,${FONT_FAMILY}`
const COLORS = { text: '#1f2328', faint: '#59636e', link: '#0969da', rule: '#d1d9e0', panel: '#f2f4f7' }
/** Drawings are cropped to their ink. An unseen speck above and below keeps every baseline in its place. */
const SPECK = (text: string) => `<span size="1pt" alpha="1">${text}</span>`
/** CommonMark sees no bold in **注意：**这样, since Chinese puts no space after its punctuation. */
const CHINESE_BOLD = /\*\*(?=[^*\n]*\P{ASCII})([^*\s][^*\n]*)\*\*/gu

const known = (tokens: Token[] = []) => tokens as MarkedToken[]
const span = (attributes: string, markup: string) => `<span ${attributes}>${markup}</span>`

function inlineMarkup(tokens: Token[] | undefined): string {
  return known(tokens).map(markupOf).join('')
}

function markupOf(token: MarkedToken): string {
  switch (token.type) {
    case 'strong':
      return `<b>${inlineMarkup(token.tokens)}</b>`
    case 'em':
      // As in 2*3*4.
      return /^\*[\d.]+\*$/.test(token.raw) ? token.raw : `<i>${inlineMarkup(token.tokens)}</i>`
    case 'del':
      // As in 3~5天或7~9天.
      return token.raw.startsWith('~~') ? `<s>${inlineMarkup(token.tokens)}</s>` : `~${inlineMarkup(token.tokens)}~`
    case 'codespan':
      return span(`font_family="${MONOSPACE}" size="90%" background="${COLORS.panel}"`, escapeMarkup(token.text))
    case 'link': {
      // Nothing in a picture can be clicked, so the address is spelt out.
      const isSpeltOut = token.href.replace(/^(https?:\/\/|mailto:)/, '') === token.text || token.href === token.text
      const address = isSpeltOut ? '' : ` (${escapeMarkup(token.href)})`
      return span(`color="${COLORS.link}"`, inlineMarkup(token.tokens)) + span(`color="${COLORS.faint}"`, address)
    }
    case 'image':
      return span(`color="${COLORS.faint}"`, `[图片 ${escapeMarkup(token.text || token.href)}]`)
    case 'br':
      return '\n'
    case 'checkbox':
      return ''
    case 'html':
      return /^<br *\/?>$/i.test(token.raw) ? '\n' : escapeMarkup(token.raw.trimEnd())
    case 'escape':
      return escapeMarkup(token.text)
    case 'text':
      if (token.tokens) return inlineMarkup(token.tokens)
      return escapeMarkup(decodeHTMLStrict(token.text)).replace(CHINESE_BOLD, '<b>$1</b>')
    default:
      return escapeMarkup(token.raw)
  }
}

/** Blocks set one below another. */
class Sheet {
  y = MARGIN
  readonly #shapes: OverlayOptions[] = []
  readonly #texts: OverlayOptions[] = []
  readonly #signal: AbortSignal | undefined
  readonly #markers = new Map<string, Drawing>()
  #drawn = 0

  constructor(signal: AbortSignal | undefined) {
    this.#signal = signal
  }

  async blocks(tokens: Token[], left: number, color: string): Promise<void> {
    for (const token of known(tokens)) {
      if (token.type === 'space' || token.type === 'def' || token.type === 'checkbox') continue
      await this.#block(token, Math.min(left, WIDTH / 2), color)
      if (this.y > TALLEST) throw tooLong()
    }
  }

  toPng(): Promise<Buffer> {
    const page = { width: WIDTH, height: this.y + MARGIN - GAP, channels: 3, background: 'white' } as const
    const layers = [...this.#shapes, ...this.#texts]
    return withSharp((open) => open({ create: page }).composite(layers).removeAlpha().png().toBuffer())
  }

  async #block(token: MarkedToken, left: number, color: string): Promise<void> {
    const width = WIDTH - MARGIN - left
    const top = this.y
    if (token.type === 'list') {
      for (const [index, item] of token.items.entries()) {
        const number = token.ordered ? `${Number(token.start) + index}.` : '•'
        const mark = item.task ? (item.checked ? '☑' : '☐') : number
        const marker = this.#markers.get(mark) ?? (await this.#draw(mark, COLORS.faint, {}))
        this.#markers.set(mark, marker)
        const indent = Math.max(INDENT, marker.width + PAD)
        const markerTop = this.y
        this.#place(marker, left + indent - PAD - marker.width, markerTop)
        await this.blocks(item.tokens, left + indent, color)
        this.y = Math.max(this.y, markerTop + marker.height)
      }
      if (left === MARGIN) this.y += GAP
    } else if (token.type === 'blockquote') {
      await this.blocks(token.tokens, left + 2 * PAD, COLORS.faint)
      this.#fill(COLORS.rule, left, top, 5, this.y - top - GAP)
    } else if (token.type === 'code') {
      const style = { size: SMALL_SIZE, family: MONOSPACE, width: width - 2 * PAD }
      const code = await this.#draw(escapeMarkup(token.text.replaceAll('\t', '    ')), color, style)
      this.#fill(COLORS.panel, left, top, width, code.height + 2 * PAD)
      this.#place(code, left + PAD, top + PAD)
      this.y += code.height + 2 * PAD + GAP
    } else if (token.type === 'table') {
      await this.#table(token, left, width)
    } else if (token.type === 'hr') {
      this.#fill(COLORS.rule, left, top + GAP, width, 2)
      this.y += 3 * GAP
    } else {
      const isHeading = token.type === 'heading'
      const markup = isHeading || token.type === 'paragraph' ? inlineMarkup(token.tokens) : markupOf(token)
      const size = isHeading ? HEADING_SIZES[token.depth - 1] : undefined
      const text = await this.#draw(isHeading ? `<b>${markup}</b>` : markup, color, { size, width })
      this.#place(text, left, top)
      // The lines of a tight list stand closer than paragraphs do.
      this.y += text.height + (token.type === 'text' ? 0 : GAP)
    }
  }

  async #table({ header, rows, align }: Tokens.Table, left: number, room: number): Promise<void> {
    if (header.length * NARROWEST > room)
      throw new Failure('limit', '表格的列太多，一张图里排不下', { hint: '拆成几张表' })
    const markups = [header, ...rows].map((cells, row) =>
      cells.map(({ tokens }) => (row === 0 ? `<b>${inlineMarkup(tokens)}</b>` : inlineMarkup(tokens))),
    )
    const draw = (markup: string, width: number) => this.#draw(markup, COLORS.text, { size: SMALL_SIZE, width })
    const unwrapped = await Promise.all(markups.map((cells) => Promise.all(cells.map((cell) => draw(cell, room)))))
    const wanted = header.map((_, column) => Math.max(...unwrapped.map((cells) => cells[column]?.width ?? 0)) + 2 * PAD)
    const widths = shareOut(wanted, room)
    const edges = widths.map((_, column) => left + widths.slice(0, column).reduce((sum, width) => sum + width, 0))
    const total = widths.reduce((sum, width) => sum + width, 0)
    const top = this.y
    for (const [row, cells] of unwrapped.entries()) {
      let height = 0
      for (const [column, whole] of cells.entries()) {
        const inner = (widths[column] ?? 0) - 2 * PAD
        const cell = whole.width <= inner ? whole : await draw(markups[row]?.[column] ?? '', inner)
        const shift = { left: 0, center: 0.5, right: 1 }[align[column] ?? 'left'] * (inner - cell.width)
        this.#place(cell, (edges[column] ?? 0) + PAD + Math.round(shift), this.y + PAD / 2)
        height = Math.max(height, cell.height + PAD)
      }
      if (row === 0) this.#fill(COLORS.panel, left, this.y, total, height)
      this.#fill(COLORS.rule, left, this.y, total, 1)
      this.y += height
    }
    this.#fill(COLORS.rule, left, this.y, total, 1)
    for (const edge of [...edges, left + total]) this.#fill(COLORS.rule, edge, top, 1, this.y - top + 1)
    this.y += 2 * GAP
  }

  async #draw(markup: string, color: string, { size = BODY_SIZE, ...style }: TextStyle): Promise<Drawing> {
    this.#signal?.throwIfAborted()
    if (++this.#drawn > MOST_PIECES || markup.split('\n').length * size > TALLEST) throw tooLong()
    const framed = SPECK('.\n') + span(`color="${color}" insert_hyphens="false"`, `${markup}\n`) + SPECK('.')
    return drawText(framed, { size, spacing: 4, ...style })
  }

  #place({ png }: Drawing, left: number, top: number): void {
    this.#texts.push({ input: png, left, top })
  }

  #fill(background: string, left: number, top: number, width: number, height: number): void {
    if (height > 0) this.#shapes.push({ input: { create: { width, height, channels: 3, background } }, left, top })
  }
}

/** Narrow columns get what they want, and the wide ones share the rest. */
function shareOut(wanted: number[], room: number): number[] {
  const widths = [...wanted]
  const narrowestFirst = [...wanted.entries()].sort(([, a], [, b]) => a - b)
  let left = room
  for (const [done, [column, width]] of narrowestFirst.entries()) {
    widths[column] = Math.min(width, Math.floor(left / (wanted.length - done)))
    left -= widths[column]
  }
  return widths
}

const tooLong = () => new Failure('limit', '内容太长，一张图画不下', { hint: '分成几次发' })

/** Sets Markdown as a picture. HTML in it is shown as text, and nothing that it links to is fetched. */
export async function markdownToPng(markdown: string, signal?: AbortSignal): Promise<Buffer> {
  const sheet = new Sheet(signal)
  try {
    await sheet.blocks(lexer(markdown), MARGIN, COLORS.text)
  } catch (error) {
    throw error instanceof RangeError ? new Failure('limit', '嵌套的层数太多') : error
  }
  if (sheet.y === MARGIN) throw new Failure('param', '没有可以显示的内容')
  return sheet.toPng()
}
