import { splitNaturally } from '../../conversation/split.ts'
import { TableHeaders } from '../../extract/tables/header.ts'

const PASSAGE_CHARS = 600
const LONGEST_HEADING = 80
const HEADING_OR_FENCE = /^ {0,3}(?:(#{1,6})[ \t\u3000]+(\S.*)|(```|~~~).*)$/gm

/** A document's passages follow one another without a gap, so together they are its text. */
export interface Passage {
  start: number
  text: string
  /** The headings above it, outermost first. */
  heading: string
  /** The header of the table that it begins inside, to be shown before it. */
  header: string
  page: number | null
  line: number | null
}

type Section = Pick<Passage, 'text' | 'heading' | 'page'>

function* sectionsOf(text: string): Generator<Section> {
  const trail: string[] = []
  const heading = () => trail.filter(Boolean).join(' > ')
  let [start, bodyStart, fence] = [0, 0, '']
  for (const { 0: line, 1: marks = '', 2: title = '', 3: fenceMark, index } of text.matchAll(HEADING_OR_FENCE)) {
    if (fenceMark) fence = fence === fenceMark ? '' : fence || fenceMark
    if (fenceMark || fence) continue
    // A heading with nothing under it goes with the next.
    if (text.slice(bodyStart, index).trim()) {
      yield { text: text.slice(start, index), heading: heading(), page: null }
      start = index
    }
    trail.length = marks.length - 1
    trail.push(
      title
        .slice(0, LONGEST_HEADING)
        .replace(/\s#+\s*$/, '')
        .trim(),
    )
    bodyStart = index + line.length
  }
  yield { text: text.slice(start), heading: heading(), page: null }
}

function* cut(text: string): Generator<string> {
  let [start, searched] = [0, 0]
  for (const [index, piece] of splitNaturally(text, PASSAGE_CHARS).entries()) {
    const found = text.indexOf(piece, searched)
    searched = found + piece.length
    if (index === 0) continue
    yield text.slice(start, found)
    start = found
  }
  if (text) yield text.slice(start)
}

/** Of a text with Markdown headings, or of a PDF's pages. Lines are counted where the file has them. */
export function* passagesOf(content: string | string[], hasLines: boolean): Generator<Passage> {
  const sections: Iterable<Section> =
    typeof content === 'string'
      ? sectionsOf(content)
      : content.map((text, index) => ({ text: text && `${text}\n\n`, heading: '', page: index + 1 }))
  let [start, line] = [0, 1]
  for (const section of sections) {
    const [headers, sectionStart] = [new TableHeaders(section.text), start]
    for (const text of cut(section.text)) {
      yield { ...section, start, text, header: headers.at(start - sectionStart), line: hasLines ? line : null }
      start += text.length
      line += text.split('\n').length - 1
    }
  }
}
