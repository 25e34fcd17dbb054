import { isDirect, type WakeReason } from '../../../conversation/wake.ts'
import type { MessageEvent } from '../../../qq/events.ts'
import { plainText } from '../../../qq/segments.ts'

/** The longest wait, and the wait after a message without words, as multiples of the usual pause. */
const LONGEST_WAIT = 5
const WORDLESS_WAIT = 3
const MOST_MESSAGES = 20

/** What one person said in one go. */
export interface Burst {
  userId: number
  reason: WakeReason
  messages: MessageEvent[]
  openedAt: number
}

interface OpenBurst extends Burst {
  /** Absent once the burst is only waiting for its turn. */
  timer: NodeJS.Timeout | undefined
}

/** Gathers each person's messages in one chat until they pause, and further until their turn starts. */
export class Bursts {
  readonly #open = new Map<number, OpenBurst>()
  readonly #onReady: (userId: number) => void

  constructor(onReady: (userId: number) => void) {
    this.#onReady = onReady
  }

  peek(userId: number): Burst | undefined {
    return this.#open.get(userId)
  }

  /** Whether the burst is still waiting for the person to stop typing, rather than for its turn. */
  isGathering(userId: number): boolean {
    return this.#open.get(userId)?.timer !== undefined
  }

  get people(): number[] {
    return [...this.#open.keys()]
  }

  add(message: MessageEvent, reason: WakeReason, pause: number): void {
    const { userId } = message.sender
    const known = this.#open.get(userId)
    const burst = known ?? { userId, reason, messages: [], openedAt: Date.now(), timer: undefined }
    this.#open.set(userId, burst)
    burst.messages = [...burst.messages, message].slice(-MOST_MESSAGES)
    if (isDirect(reason)) burst.reason = reason
    if (known && !known.timer) return
    // A bare mention or a picture is usually followed by the question.
    const wait = plainText(message.segments).trim() ? pause : pause * WORDLESS_WAIT
    clearTimeout(burst.timer)
    burst.timer = setTimeout(
      () => this.#ready(burst),
      Math.max(0, Math.min(wait, burst.openedAt + pause * LONGEST_WAIT - Date.now())),
    )
  }

  take(userId: number): Burst | undefined {
    const burst = this.#open.get(userId)
    clearTimeout(burst?.timer)
    this.#open.delete(userId)
    return burst
  }

  /** Takes a recalled message out of its burst, and drops a burst that is left empty. Returns the message. */
  withdraw(messageId: number): MessageEvent | undefined {
    for (const burst of this.#open.values()) {
      const message = burst.messages.find(({ id }) => id === messageId)
      if (!message) continue
      burst.messages = burst.messages.filter(({ id }) => id !== messageId)
      if (burst.messages.length === 0) this.take(burst.userId)
      return message
    }
    return undefined
  }

  /** Makes every burst ready now, without waiting for its sender to pause. */
  flush(): void {
    for (const burst of this.#open.values()) if (burst.timer) this.#ready(burst)
  }

  #ready(burst: OpenBurst): void {
    clearTimeout(burst.timer)
    burst.timer = undefined
    this.#onReady(burst.userId)
  }
}
