import { fileURLToPath } from 'node:url'
import { built } from '../core/built.ts'
import { Failure } from '../core/failure.ts'

/** Chinese PDFs often name a standard character map instead of embedding one. The build copies them into dist. */
const CHARACTER_MAPS = fileURLToPath(built('cmaps'))
const SHORTEST_WRAPPED = 15

/** The text layer of each page. PDFium, which draws pages, would drop lines that repeat in a font that is not embedded. */
export async function readPdf(bytes: Uint8Array): Promise<{ title: string; pages: string[] }> {
  const { getDocumentProxy, getMeta } = await import('unpdf')
  try {
    const pdf = await getDocumentProxy(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length), {
      cMapUrl: `${CHARACTER_MAPS}/`,
      cMapPacked: true,
      verbosity: 0,
    })
    try {
      const pages: string[] = []
      // One at a time, so that only one page's streams are unpacked at once.
      for (let number = 1; number <= pdf.numPages; number++) {
        const page = await pdf.getPage(number)
        const { items } = await page.getTextContent()
        pages.push(tidyPage(items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('')))
        page.cleanup()
      }
      const { info } = await getMeta(pdf)
      return { title: typeof info.Title === 'string' ? info.Title.trim() : '', pages }
    } finally {
      await pdf.destroy()
    }
  } catch (cause) {
    if (cause instanceof Error && cause.name === 'PasswordException') {
      throw new Failure('unsupported', '这份 PDF 有密码，打不开', { hint: '换一份没有密码的' })
    }
    throw new Failure('unsupported', '这份 PDF 已损坏，或者并不是 PDF')
  }
}

/** Makes words whole again, so that they can be searched for. */
function tidyPage(page: string): string {
  // Many Chinese fonts map a character such as 一 to the radical that shares its glyph.
  const lines = page
    .replace(/[\u2e80-\u2fdf]/g, (radical) => radical.normalize('NFKC'))
    .trim()
    .split('\n')
  const fullLine = Math.max(SHORTEST_WRAPPED, 0.8 * lines.reduce((most, { length }) => Math.max(most, length), 0))
  const wraps = (line: string, next = '') =>
    line.length >= fullLine && /[\p{sc=Han}，、]$/u.test(line) && /^\p{sc=Han}/u.test(next)
  return lines
    .map((line, index) => (wraps(line, lines[index + 1]) ? line : `${line}\n`))
    .join('')
    .trimEnd()
}
