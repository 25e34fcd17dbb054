import { MINUTE, SECOND } from '../../core/time.ts'
import type { ToolProcess } from './tool-process.ts'

const MOST_PROCESSES = 8
/** The wait before adding a process. Most calls end sooner, and one process keeps the file's variables together. */
const GROWTH_PAUSE_MS = 60
const FIRST_IDLE_MS = 30 * MINUTE
const EXTRA_IDLE_MS = 10 * SECOND

interface PooledProcess {
  process: ToolProcess
  /** Set only while the process is idle. */
  idleTimer?: NodeJS.Timeout
}

interface Waiter {
  resolve(pooled: PooledProcess): void
  reject(error: unknown): void
}

/** The processes of one version of one file. Each runs one call at a time, so that ending it fails no other. */
export class Pool {
  readonly #start: () => Promise<ToolProcess>
  /** Oldest first. */
  readonly #processes = new Set<PooledProcess>()
  readonly #waiters = new Set<Waiter>()
  #starting = 0
  #growth: NodeJS.Timeout | undefined
  #isRetired = false

  constructor(start: () => Promise<ToolProcess>) {
    this.#start = start
  }

  /** Takes on a process that has the file loaded. */
  adopt(process: ToolProcess): void {
    const pooled = { process }
    this.#processes.add(pooled)
    void process.ended.then(() => this.#drop(pooled))
    this.#release(pooled)
  }

  /** Lends a process to `work`. `onWait` is given a way to leave the queue, should there be one. */
  async use<T>(work: (process: ToolProcess) => Promise<T>, onWait: (leave: Waiter['reject']) => void): Promise<T> {
    const pooled = this.#takeIdle() ?? (await this.#wait(onWait))
    try {
      return await work(pooled.process)
    } finally {
      this.#release(pooled)
    }
  }

  /** Calls under way finish, and no process stays after them. */
  retire(): void {
    this.#isRetired = true
    for (const pooled of this.#processes) if (pooled.idleTimer) this.#drop(pooled)
  }

  #takeIdle(): PooledProcess | undefined {
    for (const pooled of this.#processes) {
      if (!pooled.idleTimer || !pooled.process.isAlive) continue
      clearTimeout(pooled.idleTimer)
      pooled.idleTimer = undefined
      return pooled
    }
    return undefined
  }

  #wait(onWait: (leave: Waiter['reject']) => void): Promise<PooledProcess> {
    return new Promise((resolve, reject) => {
      const waiter = { resolve, reject }
      this.#waiters.add(waiter)
      onWait((reason) => this.#waiters.delete(waiter) && reject(reason))
      this.#considerGrowing()
    })
  }

  #release(pooled: PooledProcess): void {
    const [waiter] = this.#waiters
    if (!pooled.process.isAlive || (this.#isRetired && !waiter)) this.#drop(pooled)
    else if (waiter) {
      this.#waiters.delete(waiter)
      // The queue is moving, so another process would not help yet.
      this.#growth?.refresh()
      waiter.resolve(pooled)
    } else {
      const [first] = this.#processes
      pooled.idleTimer = setTimeout(() => this.#drop(pooled), pooled === first ? FIRST_IDLE_MS : EXTRA_IDLE_MS).unref()
    }
  }

  #drop(pooled: PooledProcess): void {
    clearTimeout(pooled.idleTimer)
    if (this.#processes.delete(pooled)) void pooled.process.end()
    this.#considerGrowing()
  }

  get #hasUseForMore(): boolean {
    return this.#waiters.size > this.#starting && this.#processes.size + this.#starting < MOST_PROCESSES
  }

  #considerGrowing(): void {
    if (this.#growth || !this.#hasUseForMore) return
    const grow = () => {
      this.#growth = undefined
      if (this.#hasUseForMore) void this.#grow()
    }
    // While the first process starts, nothing is known about how long the calls take.
    if (this.#processes.size > 0) this.#growth = setTimeout(grow, GROWTH_PAUSE_MS)
    else if (this.#starting === 0) grow()
  }

  async #grow(): Promise<void> {
    this.#starting++
    this.#considerGrowing()
    try {
      this.adopt(await this.#start())
    } catch (error) {
      const [waiter] = this.#waiters
      if (waiter && this.#waiters.delete(waiter)) waiter.reject(error)
    }
    this.#starting--
    this.#considerGrowing()
  }
}
