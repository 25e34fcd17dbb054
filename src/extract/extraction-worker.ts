import { once } from 'node:events'
import type { Worker } from 'node:worker_threads'
import { codeOf, Failure, toFailure } from '../core/failure.ts'
import { MEGABYTE } from '../core/size.ts'
import { SECOND } from '../core/time.ts'
import { startWorker } from '../core/worker.ts'
import type { Job, Reply } from './jobs.ts'

export interface Limits {
  /** How long a worker waits for its next job before it ends. */
  idleMs: number
  heapMb: number
  /** What a document unpacks to lives outside the heap, where only the size of the whole process shows it. */
  growthMb: number
}

interface RunOptions {
  timeoutMs: number
  signal: AbortSignal
  handsOver?: boolean
}

const MEMORY_CHECK_MS = 10
/** While the process is smaller than this, a job may grow it by more than `growthMb`. */
const PROCESS_CEILING = 350 * MEGABYTE
/** WebAssembly never gives memory back, so a worker ends once its jobs have left the process this much larger. */
const KEPT_GROWTH = 80 * MEGABYTE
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
  #growth = 0

  constructor(limits: Limits) {
    this.#limits = limits
  }

  async run(job: Job, { timeoutMs, signal, handsOver }: RunOptions): Promise<Reply> {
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
    const start = process.memoryUsage()
    // A large file has already cost the process some of that while it was fetched.
    const least = this.#limits.growthMb * MEGABYTE - job.source.bytes.length / 2
    const allowed = Math.max(least, PROCESS_CEILING - start.rss)
    const memoryCheck = setInterval(() => {
      if (growthSince(start) > allowed) runaway.abort(outOfMemory())
    }, MEMORY_CHECK_MS)
    try {
      const { bytes } = job.source
      // A small buffer is a slice of Node's pool, which must stay.
      const isMovable = handsOver && bytes.buffer.byteLength > Buffer.poolSize
      this.#worker.postMessage(job, isMovable ? [bytes.buffer as ArrayBuffer] : [])
      const [reply] = await once(this.#worker, 'message', { signal: stopped })
      this.#worker?.unref()
      this.#idleTimer = setTimeout(() => this.stop(), this.#limits.idleMs).unref()
      this.#growth += growthSince(start)
      if (this.#growth > KEPT_GROWTH) await this.stop()
      return reply
    } catch (error) {
      await this.stop()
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
    this.#growth = 0
    await worker?.terminate()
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
