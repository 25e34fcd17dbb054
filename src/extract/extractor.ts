import PQueue from 'p-queue'
import { Failure } from '../core/failure.ts'
import { sharedService } from '../core/scope.ts'
import { describeSize } from '../core/size.ts'
import { SECOND } from '../core/time.ts'
import { unlessAborted } from '../net/abort.ts'
import { ExtractionWorker, type Limits } from './extraction-worker.ts'
import { type Content, type Extracted, type Job, LARGEST_SOURCE, type Results, type Source } from './jobs.ts'

export type { Extracted, Source }

export interface ExtractOptions {
  signal?: AbortSignal
  /** Counted from when the job's turn comes, so that one slow file does not fail those queued behind it. */
  timeoutMs?: number
  /** The caller is done with the bytes, so they move to the worker instead of being copied. */
  handsOver?: boolean
}

/** The second keeps pages moving beside a long PDF. Its thread starts only while the first is busy. */
const WORKERS = 2
const DEFAULT_TIMEOUT_MS = 20 * SECOND
const DEFAULT_LIMITS: Limits = { idleMs: 30 * SECOND, heapMb: 256, growthMb: 180 }

/** Turns downloaded bytes into text, off the main thread. */
export class Extractor {
  readonly #workers: ExtractionWorker[]
  readonly #free: ExtractionWorker[]
  readonly #queue = new PQueue({ concurrency: WORKERS })
  readonly #closing = new AbortController()

  constructor(limits: Partial<Limits> = {}) {
    this.#workers = Array.from({ length: WORKERS }, () => new ExtractionWorker({ ...DEFAULT_LIMITS, ...limits }))
    this.#free = [...this.#workers]
  }

  /** The main text of a page, or all the text of a document, as Markdown. */
  async extract(source: Source, options: ExtractOptions = {}): Promise<Extracted> {
    const content = await this.content(source, options)
    return { title: content.title, text: wholeText(content) }
  }

  /** The same, with a PDF's pages kept apart. */
  content(source: Source, options: ExtractOptions = {}): Promise<Content> {
    return this.#run({ task: 'content', source }, options)
  }

  /** The rows of a workbook or a CSV. Anything else has none. */
  sheets(source: Source, options: ExtractOptions = {}): Promise<Results['sheets']> {
    return this.#run({ task: 'sheets', source }, options)
  }

  /** Some pages of a PDF, drawn. */
  pictures(source: Source, pages: number[], options: ExtractOptions = {}): Promise<Results['pictures']> {
    return this.#run({ task: 'pictures', source, pages }, options)
  }

  async close(): Promise<void> {
    this.#closing.abort(new Failure('service', 'baibao 正在退出，解析已中止'))
    await Promise.all(this.#workers.map((worker) => worker.stop()))
  }

  async #run<Task extends keyof Results>(job: Job<Task>, options: ExtractOptions): Promise<Results[Task]> {
    if (job.source.bytes.length > LARGEST_SOURCE) {
      throw new Failure('limit', `内容超过了 ${describeSize(LARGEST_SOURCE)}，没有解析`)
    }
    const signal = AbortSignal.any([this.#closing.signal, ...(options.signal ? [options.signal] : [])])
    signal.throwIfAborted()
    const running = this.#queue.add(() => {
      const worker = this.#free.pop() as ExtractionWorker
      return worker
        .run(job, { timeoutMs: DEFAULT_TIMEOUT_MS, ...options, signal })
        .finally(() => this.#free.push(worker))
    })
    // Given the signal, the queue would start the next job before this one's worker is free.
    const reply = await unlessAborted(running, signal)
    if ('result' in reply) return reply.result as Results[Task]
    throw new Failure(reply.failure.kind, reply.failure.message, { hint: reply.failure.hint })
  }
}

export function wholeText(content: Content): string {
  if ('text' in content) return content.text
  if (content.pages.some(Boolean)) {
    return content.pages.map((text, index) => text || `[第 ${index + 1} 页是空白或扫描件]`).join('\n\n')
  }
  throw new Failure('unsupported', '这份 PDF 没有文字层，多半是扫描件', {
    hint: '配置了看图模型（models.vision）后，read_document 能读扫描件',
  })
}

export const extractor = sharedService('extractor', (scope) => {
  const service = new Extractor()
  scope.onClose(() => service.close())
  return service
})
