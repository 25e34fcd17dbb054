import { Readable } from 'node:stream'
import { type Handler, Parser } from 'htmlparser2'
import JSZip from 'jszip'
import { Failure } from '../core/failure.ts'
import { MEGABYTE } from '../core/size.ts'

const LARGEST_PART_MB = 100
/** What a reader does not see: tracked removals, earlier formatting, tab stops, pinyin, and a text box's second copy. */
const UNSEEN = new Set(['del', 'moveFrom', 'pPrChange', 'tabs', 'rt', 'Fallback'])

/** What a paragraph starts with, by the id of its style. */
type Marks = Map<string, string>

/**
 * A Word document's text, with its headings and lists marked as in Markdown and a table's rows on one line each.
 * It is read as it unpacks: as a tree, the XML of a long book would take hundreds of megabytes.
 */
export async function readDocx(bytes: Uint8Array): Promise<string> {
  try {
    const zip = await JSZip.loadAsync(bytes)
    const [body] = zip.file(/^word\/document\d*\.xml$/)
    if (!body) throw new Error('no document part')
    const marks = await marksOf(zip.file('word/styles.xml'))
    let text = ''
    for (const part of [body, ...zip.file(/^word\/(foot|end)notes\.xml$/)]) text += await textOf(part, marks)
    return text.replace(/\n{3,}/g, '\n\n').trim()
  } catch (cause) {
    if (cause instanceof Failure) throw cause
    throw new Failure('unsupported', '这份 docx 已损坏、有密码，或者其实是旧的 doc 格式', {
      hint: '用 Word 或 WPS 把它另存为 docx',
      cause,
    })
  }
}

/** Chinese Word and WPS number their styles, so only a style's name says that it is a heading. */
async function marksOf(styles: JSZip.JSZipObject | null): Promise<Marks> {
  const marks: Marks = new Map([1, 2, 3, 4, 5, 6].map((level) => [`Heading${level}`, `${'#'.repeat(level)} `]))
  let id = ''
  const onopentag = (tag: string, attributes: Record<string, string>) => {
    if (tag === 'w:style') id = attributes['w:styleId'] ?? ''
    const level = tag === 'w:name' && /^heading ([1-6])$/i.exec(attributes['w:val'] ?? '')?.[1]
    if (level) marks.set(id, `${'#'.repeat(Number(level))} `)
    else if (tag === 'w:numId' && attributes['w:val'] !== '0' && !marks.has(id)) marks.set(id, '- ')
  }
  if (styles) await parse(styles, { onopentag })
  return marks
}

async function textOf(part: JSZip.JSZipObject, marks: Marks): Promise<string> {
  const localName = (tag: string) => tag.slice(tag.indexOf(':') + 1)
  let [text, line, mark] = ['', '', '']
  let [tableDepth, unseenDepth] = [0, 0]
  let isText = false
  await parse(part, {
    onopentag(tag, { 'w:val': value = '' }) {
      const name = localName(tag)
      if (unseenDepth > 0 || UNSEEN.has(name)) unseenDepth++
      else if (name === 't') isText = true
      else if (name === 'tab') line += '\t'
      else if (name === 'noBreakHyphen') line += '-'
      else if (name === 'br') line += tableDepth > 0 ? ' ' : '\n'
      else if (name === 'tbl') text += tableDepth++ > 0 ? '' : '\n'
      else if (name === 'tc') text += '| '
      else if (name === 'pStyle') mark = marks.get(value) ?? ''
      else if (name === 'numId' && !mark.startsWith('#')) mark = value === '0' ? '' : '- '
    },
    ontext(words) {
      if (isText) line += words
    },
    onclosetag(tag) {
      const name = localName(tag)
      isText = false
      if (unseenDepth > 0) unseenDepth--
      else if (name === 'tr') text += '|\n'
      else if (name === 'tbl') text += --tableDepth > 0 ? ' ' : '\n'
      else if (name === 'p') {
        if (line) text += tableDepth > 0 ? `${line} ` : mark === '- ' ? `- ${line}\n` : `\n${mark}${line}\n\n`
        line = mark = ''
      }
    },
  })
  return text
}

async function parse(part: JSZip.JSZipObject, handler: Partial<Handler>): Promise<void> {
  const parser = new Parser(handler, { xmlMode: true })
  const decoder = new TextDecoder()
  let size = 0
  for await (const chunk of new Readable().wrap(part.nodeStream())) {
    size += chunk.length
    if (size > LARGEST_PART_MB * MEGABYTE) {
      throw new Failure('limit', `这份 docx 的文字部分解压后超过了 ${LARGEST_PART_MB} MB`, { hint: '把它拆成几份' })
    }
    parser.write(decoder.decode(chunk, { stream: true }))
  }
  parser.end()
}
