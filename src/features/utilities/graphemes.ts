import { setImmediate as breathe } from 'node:timers/promises'

const WINDOW = 256
const WINDOWS_AT_ONCE = 16
/** Printable ASCII, line feeds, and common Chinese characters and punctuation: none of them joins another. */
const SEPARATE = /^[\n -~、。一-鿿！-～]*$/

const segmenter = new Intl.Segmenter('zh')

/** The characters as a reader sees them: 👨‍👩‍👧 is one. In windows, since on Node 20 each step copies the whole input. */
export async function* graphemeRuns(text: string): AsyncGenerator<string[]> {
  for (let start = 0, size = WINDOW, count = 1; start < text.length; count++) {
    if (count % WINDOWS_AT_ONCE === 0) await breathe()
    const window = text.slice(start, start + size)
    const pieces = SEPARATE.test(window) ? [...window] : Array.from(segmenter.segment(window), ({ segment }) => segment)
    // The window's edge may split a pair of surrogates, which leaves both of the last two in doubt.
    const whole = start + size >= text.length ? pieces : pieces.slice(0, -2)
    size = whole.length > 0 ? WINDOW : size * 2
    for (const piece of whole) start += piece.length
    yield whole
  }
}

export async function graphemes(text: string): Promise<string[]> {
  const found: string[] = []
  for await (const run of graphemeRuns(text)) found.push(...run)
  return found
}
