import { MINUTE, SECOND } from '../../core/time.ts'
import type { ToolProcess } from './tool-process.ts'

const MOST_PROCESSES = 8
/** Most calls are over sooner than a process starts, and staying in one keeps the file's variables in one place. */
const GROWTH_PAUSE_MS = 60
const FIRST_IDLE_MS = 30 * MINUTE
const EXTRA_IDLE_MS = 10 * SECOND

interface Seat {
  process: ToolProcess
  /** Running exactly while the process is idle. */
  idleTimer?: NodeJS.Timeout
}

interface Waiter {
  resolve(seat: Seat): void
  reject(error: unknown): void
}

/** The processes of one version of one file. Each runs one call at a time, so that ending it fails no other. */
export class Pool {
  readonly #start: () => Promise<ToolProcess>
  /** Oldest first. */
  readonly #seats = new Set<Seat>()
  readonly #waiters = new Set<Waiter>()
  #starting = 0
  #growth: NodeJS.Timeout | undefined
  #isRetired = false

  constructor(start: () => Promise<ToolProcess>) {
    this.#start = start
  }

  /** Takes on a process that has the file loaded. */
  adopt(process: ToolProcess): void {
    const seat = { process }
    this.#seats.add(seat)
    void process.ended.then(() => this.#drop(seat))
    this.#release(seat)
  }

  /** Lends a process to `work`. `onWait` is given a way to leave the queue, should there be one. */
  async use<T>(work: (process: ToolProcess) => Promise<T>, onWait: (leave: Waiter['reject']) => void): Promise<T> {
    const seat = this.#takeIdle() ?? (await this.#wait(onWait))
    try {
      return await work(seat.process)
    } finally {
      this.#release(seat)
    }
  }

  /** Calls under way finish, and no process stays after them. */
  retire(): void {
    this.#isRetired = true
    for (const seat of this.#seats) if (seat.idleTimer) this.#drop(seat)
  }

  #takeIdle(): Seat | undefined {
    for (const seat of this.#seats) {
      if (!seat.idleTimer || !seat.process.isAlive) continue
      clearTimeout(seat.idleTimer)
      seat.idleTimer = undefined
      return seat
    }
    return undefined
  }

  #wait(onWait: (leave: Waiter['reject']) => void): Promise<Seat> {
    return new Promise((resolve, reject) => {
      const waiter = { resolve, reject }
      this.#waiters.add(waiter)
      onWait((reason) => this.#waiters.delete(waiter) && reject(reason))
      this.#considerGrowing()
    })
  }

  #release(seat: Seat): void {
    const [waiter] = this.#waiters
    if (!seat.process.isAlive || (this.#isRetired && !waiter)) this.#drop(seat)
    else if (waiter) {
      this.#waiters.delete(waiter)
      // The queue is moving, so another process would not help yet.
      this.#growth?.refresh()
      waiter.resolve(seat)
    } else {
      const [first] = this.#seats
      seat.idleTimer = setTimeout(() => this.#drop(seat), seat === first ? FIRST_IDLE_MS : EXTRA_IDLE_MS).unref()
    }
  }

  #drop(seat: Seat): void {
    clearTimeout(seat.idleTimer)
    if (this.#seats.delete(seat)) void seat.process.end()
    this.#considerGrowing()
  }

  get #hasUseForMore(): boolean {
    return this.#waiters.size > this.#starting && this.#seats.size + this.#starting < MOST_PROCESSES
  }

  #considerGrowing(): void {
    if (this.#growth || !this.#hasUseForMore) return
    const grow = () => {
      this.#growth = undefined
      if (this.#hasUseForMore) void this.#grow()
    }
    // While the first process starts, nothing is known about how long the calls take.
    if (this.#seats.size > 0) this.#growth = setTimeout(grow, GROWTH_PAUSE_MS)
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
