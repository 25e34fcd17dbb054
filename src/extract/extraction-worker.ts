import { once } from 'node:events'
import type { Worker } from 'node:worker_threads'
import { codeOf, Failure, toFailure } from '../core/failure.ts'
import { MEGABYTE } from '../core/size.ts'
import { SECOND } from '../core/time.ts'
import { startWorker } from '../core/worker.ts'
import { isPdf, type Job, type Reply } from './jobs.ts'

export interface Limits {
  /** How long a worker waits for its next job before it ends. */
  idleMs: number
  heapMb: number
  /** What a PDF or Word file unpacks to lives outside the heap, where only the size of the whole process shows it. */
  growthMb: number
}

const MEMORY_CHECK_MS = 10
/** On top of `growthMb`, as a multiple of the file's size: embedded fonts are unpacked, and then copied. */
const GROWTH_PER_BYTE = 4
/** Newer Nodes would take more by default, and it would count as growth. */
const YOUNG_HEAP_MB = 24

const outOfMemory = () => new Failure('limit', '解析这份内容占用的内存超过了上限', { hint: '换一个小些的页面或文件' })

/** How much the process has grown, less what this thread has taken for its own work. */
function growthSince(start: NodeJS.MemoryUsage): number {
  const now = process.memoryUsage()
  return now.rss - start.rss - Math.max(0, now.heapTotal + now.external - start.heapTotal - start.external)
}

/** One worker thread, started on demand, that runs one job at a time and is replaced if the job runs away. */
export class ExtractionWorker {
  readonly #limits: Limits
  #worker: Worker | undefined
  #idleTimer: NodeJS.Timeout | undefined

  constructor(limits: Limits) {
    this.#limits = limits
  }

  async run(job: Job, timeoutMs: number, signal: AbortSignal): Promise<Reply> {
    signal.throwIfAborted()
    clearTimeout(this.#idleTimer)
    this.#worker ??= this.#start()
    const runaway = new AbortController()
    const stopped = AbortSignal.any([signal, runaway.signal])
    const deadline = setTimeout(() => {
      runaway.abort(
        new Failure('timeout', `解析内容超过了 ${timeoutMs / SECOND} 秒`, { hint: '换一个小些的页面或文件' }),
      )
    }, timeoutMs)
    const memoryCheck = this.#watchGrowth(job, () => runaway.abort(outOfMemory()))
    try {
      this.#worker.postMessage(job)
      const [reply] = await once(this.#worker, 'message', { signal: stopped })
      this.#worker?.unref()
      this.#idleTimer = setTimeout(() => this.stop(), this.#limits.idleMs).unref()
      return reply
    } catch (error) {
      void this.stop()
      stopped.throwIfAborted()
      throw codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY' ? outOfMemory() : toFailure(error)
    } finally {
      clearTimeout(deadline)
      clearInterval(memoryCheck)
    }
  }

  async stop(): Promise<void> {
    clearTimeout(this.#idleTimer)
    const worker = this.#worker
    this.#worker = undefined
    await worker?.terminate()
  }

  /** A page or a text needs no watching: the heap's own limit holds it. */
  #watchGrowth({ task, source }: Job, onExcess: () => void): NodeJS.Timeout | undefined {
    if (task === 'extract' && !isPdf(source)) return undefined
    const start = process.memoryUsage()
    const allowed = this.#limits.growthMb * MEGABYTE + GROWTH_PER_BYTE * source.bytes.length
    return setInterval(() => growthSince(start) > allowed && onExcess(), MEMORY_CHECK_MS)
  }

  #start(): Worker {
    const worker = startWorker('extract', {
      resourceLimits: { maxOldGenerationSizeMb: this.#limits.heapMb, maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
    })
    return worker.on('error', () => {
      if (this.#worker === worker) this.#worker = undefined
    })
  }
}
