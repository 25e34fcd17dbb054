import { extractor } from '../../extract/extractor.ts'
import type { PagePicture, Source } from '../../extract/jobs.ts'
import { models } from '../../llm/models.ts'
import { MediaSource } from '../../media/source.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { askAboutImage } from '../media/read-image.ts'

/** A scanner's watermark or a page number is about this long. */
const SHORTEST_TEXT = 30
const PAGES_AT_ONCE = 4
/** Each costs a request to the vision model. */
const MOST_SCANS = 100
const COPY_PAGE = '逐行抄下这一页的全部文字，表格写成 Markdown 表格，不要加任何说明。'

/** A PDF's pages. The vision model copies out the scanned ones a few at a time, as the reader gets to them. */
export class Pages {
  readonly #texts: string[]
  #unseen: number[]

  constructor(texts: string[], { use }: ToolContext) {
    const canSee = use(models).has('vision')
    const short = texts.flatMap((text, index) => (text.length < SHORTEST_TEXT ? index : []))
    this.#unseen = canSee ? short.slice(0, MOST_SCANS) : []
    const why = canSee ? `一份文件只看 ${MOST_SCANS} 页扫描件` : '没有配置看图模型'
    this.#texts = texts.map((text, index) =>
      text || this.#unseen.includes(index) ? text : `[第 ${index + 1} 页是空白或扫描件；${why}]`,
    )
  }

  get isWhole(): boolean {
    return this.#unseen.length === 0
  }

  /** Up to the first page that is still to be seen, so that an offset means the same later. */
  get text(): string {
    const known = this.#texts.slice(0, this.#unseen[0]).filter(Boolean).join('\n\n')
    return this.isWhole || !known ? known : `${known}\n\n`
  }

  async seeMore(source: Source, context: ToolContext): Promise<void> {
    const batch = this.#unseen.slice(0, PAGES_AT_ONCE)
    const pictures = await context.use(extractor).pictures(source, batch, { signal: context.signal, handsOver: true })
    const copies = await Promise.all(pictures.map((picture) => picture && copyOut(picture, context)))
    for (const [at, index] of batch.entries()) {
      if (copies[at] && this.#unseen.includes(index))
        this.#texts[index] = `[第 ${index + 1} 页，由看图模型识别]\n${copies[at]}`
    }
    this.#unseen = this.#unseen.filter((index) => !batch.includes(index))
  }
}

async function copyOut({ data, width, height }: PagePicture, context: ToolContext): Promise<string> {
  const { default: sharp } = await import('sharp')
  const bytes = await sharp(data, { raw: { width, height, channels: 1 } })
    .jpeg({ quality: 85 })
    .toBuffer()
  return askAboutImage(context, new MediaSource({ type: 'bytes', bytes }), COPY_PAGE)
}
