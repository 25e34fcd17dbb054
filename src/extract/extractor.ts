import PQueue from 'p-queue'
import { Failure } from '../core/failure.ts'
import { sharedService } from '../core/scope.ts'
import { MEGABYTE } from '../core/size.ts'
import { SECOND } from '../core/time.ts'
import { unlessAborted } from '../net/abort.ts'
import { ExtractionWorker, type Limits } from './extraction-worker.ts'
import type { Extracted, Job, Results, Source } from './jobs.ts'

export type { Extracted, Source }

export interface ExtractOptions {
  signal?: AbortSignal
  /** Counted from when the job's turn comes, so that one slow file does not fail those queued behind it. */
  timeoutMs?: number
}

/** The second keeps pages moving beside a long PDF. Its thread starts only while the first is busy. */
const WORKERS = 2
const DEFAULT_TIMEOUT_MS = 20 * SECOND
const LARGEST_SOURCE_MB = 50
const DEFAULT_LIMITS: Limits = { idleMs: 30 * SECOND, heapMb: 256, growthMb: 160 }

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

  /** The main text of a page as Markdown, or the text of a PDF, text or JSON file. */
  extract(source: Source, options: ExtractOptions = {}): Promise<Extracted> {
    const { bytes, contentType, url } = source
    return this.#run({ task: 'extract', source: { bytes, contentType, url } }, options)
  }

  /** The text layer of each page, in order. A page that has none gives an empty string. */
  pdfPages(bytes: Uint8Array, options: ExtractOptions = {}): Promise<string[]> {
    return this.#run({ task: 'pdfPages', source: { bytes } }, options)
  }

  docxText(bytes: Uint8Array, options: ExtractOptions = {}): Promise<string> {
    return this.#run({ task: 'docxText', source: { bytes } }, options)
  }

  async close(): Promise<void> {
    this.#closing.abort(new Failure('service', 'baibao 正在退出，解析已中止'))
    await Promise.all(this.#workers.map((worker) => worker.stop()))
  }

  async #run<Task extends keyof Results>(job: Job<Task>, options: ExtractOptions): Promise<Results[Task]> {
    if (job.source.bytes.length > LARGEST_SOURCE_MB * MEGABYTE) {
      throw new Failure('limit', `内容超过了 ${LARGEST_SOURCE_MB} MB，没有解析`)
    }
    const signal = AbortSignal.any([this.#closing.signal, ...(options.signal ? [options.signal] : [])])
    signal.throwIfAborted()
    const running = this.#queue.add(() => {
      const worker = this.#free.pop() as ExtractionWorker
      return worker.run(job, options.timeoutMs ?? DEFAULT_TIMEOUT_MS, signal).finally(() => this.#free.push(worker))
    })
    // Given the signal, the queue would start the next job before this one's worker is free.
    const reply = await unlessAborted(running, signal)
    if ('result' in reply) return reply.result as Results[Task]
    throw new Failure(reply.failure.kind, reply.failure.message, { hint: reply.failure.hint })
  }
}

export const extractor = sharedService('extractor', (scope) => {
  const service = new Extractor()
  scope.onClose(() => service.close())
  return service
})
