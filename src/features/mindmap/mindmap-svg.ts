import { escapeMarkup, FONT_FAMILY } from '../../media/draw.ts'
import type { Topic } from './outline.ts'

const BRANCH_COLOURS = ['#2563eb', '#c2410c', '#047857', '#7c3aed', '#be185d', '#0e7490', '#a16207']
const INK = '#1f2937'
const FONT_SIZES = [24, 19]
const LEAF_FONT_SIZE = 16
const LINE_HEIGHT = 1.4
const LINE_EMS = 16
const PADDING = { x: 14, y: 7 }
const GAP = { x: 48, y: 10, branch: 22 }
const MARGIN = 36

interface Box {
  lines: string[]
  fontSize: number
  width: number
  height: number
  /** The height of this box together with everything that hangs from it. */
  span: number
  children: Box[]
}

/** A generous guess, since the font is whichever the host has. */
const emsOf = (text: string) =>
  [...text].reduce((ems, letter) => ems + (/[^ -~]|[MWmw@%]/.test(letter) ? 1 : /[A-Z]/.test(letter) ? 0.72 : 0.56), 0)

/** Breaks between Chinese characters or between words, and never before closing punctuation. */
function wrapped(label: string): string[] {
  const lines = ['']
  for (const word of label.match(/(?:[!-~]{1,16}|.)[，。、；：！？）》”…]? ?/gu) ?? []) {
    if (emsOf(lines.at(-1) + word.trimEnd()) > LINE_EMS) lines.push(word)
    else lines[lines.length - 1] += word
  }
  return lines.map((line) => line.trim()).filter(Boolean)
}

const gapBelow = (depth: number) => (depth === 0 ? GAP.branch : GAP.y)
const spanOf = (boxes: Box[], gap: number) => boxes.reduce((sum, { span }) => sum + span + gap, -gap)
const reachOf = ({ width, children }: Box): number =>
  width + Math.max(0, ...children.map((child) => GAP.x + reachOf(child)))

function measure({ label, children }: Topic, depth: number): Box {
  const fontSize = FONT_SIZES[depth] ?? LEAF_FONT_SIZE
  const lines = wrapped(label)
  const boxes = children.map((child) => measure(child, depth + 1))
  const width = Math.max(1, ...lines.map(emsOf)) * fontSize + 2 * PADDING.x
  const height = lines.length * fontSize * LINE_HEIGHT + 2 * PADDING.y
  return { lines, fontSize, width, height, span: Math.max(height, spanOf(boxes, gapBelow(depth))), children: boxes }
}

/** `middle` is the height of the box's centre. */
function draw(box: Box, left: number, middle: number, depth: number, colour: string): string[] {
  const { lines, fontSize, width, height, children } = box
  const isFilled = depth < FONT_SIZES.length
  const top = middle - height / 2
  const shapes = [
    `<rect x="${left}" y="${top}" width="${width}" height="${height}" rx="9" fill="${colour}" fill-opacity="${isFilled ? 1 : 0.1}"/>`,
    ...lines.map((line, index) => {
      const baseline = top + PADDING.y + fontSize * (index * LINE_HEIGHT + 1.07)
      return `<text x="${left + PADDING.x}" y="${baseline}" font-size="${fontSize}" fill="${isFilled ? 'white' : INK}">${escapeMarkup(line)}</text>`
    }),
  ]
  const right = left + width
  const bend = right + GAP.x / 2
  let next = middle - spanOf(children, gapBelow(depth)) / 2
  for (const [index, child] of children.entries()) {
    const to = next + child.span / 2
    const stroke = (depth === 0 && BRANCH_COLOURS[index % BRANCH_COLOURS.length]) || colour
    shapes.push(
      `<path d="M${right} ${middle}C${bend} ${middle} ${bend} ${to} ${right + GAP.x} ${to}" fill="none" stroke="${stroke}" stroke-width="${depth === 0 ? 3 : 1.5}"/>`,
      ...draw(child, right + GAP.x, to, depth + 1, stroke),
    )
    next += child.span + gapBelow(depth)
  }
  return shapes
}

/** A tree that grows to the right, which suits a phone's upright screen. */
export function mindmapSvg(root: Topic): { svg: string; width: number; height: number } {
  const box = measure(root, 0)
  const [width, height] = [Math.ceil(reachOf(box) + 2 * MARGIN), Math.ceil(box.span + 2 * MARGIN)]
  const svg = [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="${FONT_FAMILY}">`,
    '<rect width="100%" height="100%" fill="white"/>',
    ...draw(box, MARGIN, height / 2, 0, INK),
    '</svg>',
  ]
  return { svg: svg.join(''), width, height }
}
