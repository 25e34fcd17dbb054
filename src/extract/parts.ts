import { TableHeaders } from './tables/header.ts'

/** About `length` characters of a long text. A part that begins inside a table repeats its header. */
export function partOfText(text: string, start: number, length: number) {
  const end = endOfPart(text, start, length)
  return {
    text: new TableHeaders(text).at(start) + text.slice(start, end),
    next_offset: end < text.length ? end : null,
  }
}

/** At the end of a table's row, or of a line or a sentence if one is near, and never inside a character. */
export function endOfPart(text: string, start: number, length: number): number {
  if (start + length >= text.length) return text.length
  const part = text.slice(start, start + length)
  const lastLine = part.lastIndexOf('\n') + 1
  if (lastLine > 0 && part[lastLine] === '|') return start + lastLine
  const natural = ['\n', '。', '. ']
    .map((mark) => part.lastIndexOf(mark) + mark.length)
    .find((end) => end > Math.max(2, length * 0.8))
  return start + (natural ?? (/[\ud800-\udbff]$/.test(part) ? length + 1 : length))
}
