import { Failure } from '../../core/failure.ts'
import { SECOND } from '../../core/time.ts'
import { Refusal } from '../refusal.ts'

export interface Pace {
  chat_interval_ms: number
  account_interval_ms: number
  max_queued: number
}

interface Job {
  chat: string
  isCancelled(): boolean
  send(): Promise<unknown>
  resolve(value: unknown): void
  reject(error: unknown): void
}

/** When something may next be sent, and the extra wait that refusals have earned it. */
interface Gate {
  opensAt: number
  penalty: number
  refusedAt?: number
}

const FIRST_PENALTY = SECOND
const LONGEST_PENALTY = 30 * SECOND

/** The one queue for an account's messages: in order within a chat, paced per chat and per account. */
export class SendQueue {
  readonly #pace: () => Pace
  readonly #account: Gate = { opensAt: 0, penalty: 0 }
  readonly #chats = new Map<string, Gate>()
  readonly #sending = new Set<string>()
  #waiting: Job[] = []
  #timer: NodeJS.Timeout | undefined

  constructor(pace: () => Pace) {
    this.#pace = pace
  }

  get size(): number {
    return this.#waiting.length + this.#sending.size
  }

  /** Why there is no room for one more message to the chat. One that is owed does not yield to other chats' messages. */
  refusal(chat: string, isOwed = false): Failure | undefined {
    const { max_queued } = this.#pace()
    // One chat may fill only half of the queue, so that it cannot silence the others.
    const isFull =
      (!isOwed && this.#waiting.length >= max_queued) ||
      this.#waiting.filter((job) => job.chat === chat).length >= max_queued / 2
    return isFull ? new Failure('limit', '排队等待发送的消息太多，这条没有发出', { hint: '稍后再发' }) : undefined
  }

  /** Runs `send` once, in its turn, unless it has been cancelled by then. */
  add<T>(chat: string, send: () => Promise<T>, isCancelled = () => false, isOwed = false): Promise<T> {
    const refusal = this.refusal(chat, isOwed)
    if (refusal) return Promise.reject(refusal)
    return new Promise<T>((resolve, reject) => {
      this.#waiting.push({ chat, send, isCancelled, resolve, reject })
      this.#advance()
    })
  }

  close(): void {
    clearTimeout(this.#timer)
    for (const job of this.#waiting.splice(0)) job.reject(new Failure('connect', 'baibao 正在退出，这条消息没有发出'))
  }

  #advance(): void {
    clearTimeout(this.#timer)
    const now = performance.now()
    let nextOpening = Number.POSITIVE_INFINITY
    this.#waiting = this.#waiting.filter((job) => {
      if (job.isCancelled()) {
        job.reject(new Failure('timeout', '消息排队时调用已结束，这条没有发出'))
        return false
      }
      if (this.#sending.has(job.chat)) return true
      const opensAt = Math.max(this.#account.opensAt, this.#chats.get(job.chat)?.opensAt ?? 0)
      if (opensAt <= now) void this.#run(job, now)
      else nextOpening = Math.min(nextOpening, opensAt)
      return opensAt > now
    })
    if (Number.isFinite(nextOpening)) this.#timer = setTimeout(() => this.#advance(), nextOpening - now)
    for (const [chat, gate] of this.#chats) if (gate.opensAt + LONGEST_PENALTY < now) this.#chats.delete(chat)
  }

  async #run(job: Job, now: number): Promise<void> {
    const { chat_interval_ms, account_interval_ms } = this.#pace()
    const chat = this.#chats.get(job.chat) ?? { opensAt: 0, penalty: 0 }
    this.#sending.add(job.chat)
    this.#account.opensAt = now + account_interval_ms
    chat.opensAt = now + chat_interval_ms
    try {
      job.resolve(await Promise.resolve().then(job.send))
      chat.penalty = 0
      this.#account.penalty = 0
    } catch (error) {
      job.reject(error)
      if (error instanceof Refusal && error.class !== 'switch off')
        backOff(error.class === 'rate' ? this.#account : chat, now)
    }
    this.#chats.set(job.chat, chat)
    this.#sending.delete(job.chat)
    this.#advance()
  }
}

function backOff(gate: Gate, sentAt: number): void {
  // Sends that were on their way together met one limit, and earn one penalty.
  if (sentAt < (gate.refusedAt ?? 0)) return
  gate.refusedAt = performance.now()
  gate.penalty = Math.min(gate.penalty * 2 || FIRST_PENALTY, LONGEST_PENALTY)
  gate.opensAt = Math.max(gate.opensAt, performance.now()) + gate.penalty
}
