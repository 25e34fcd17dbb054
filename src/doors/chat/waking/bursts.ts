import { isDirect, type WakeReason } from '../../../conversation/wake.ts'
import type { MessageEvent } from '../../../qq/events.ts'
import { plainText } from '../../../qq/segments.ts'
import type { TurnTally } from '../cause.ts'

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
  tally: TurnTally
}

/** Lets a turn ask the model before its caller has paused. True once they have; false if the burst changed first. */
export type HeadStart = Promise<boolean>

interface OpenBurst extends Burst {
  /** Absent once the burst is only waiting for its turn. */
  timer?: NodeJS.Timeout
  /** A burst gets one head start, so it costs at most one request more than waiting would. */
  headStart: 'too soon' | 'possible' | 'running' | 'spent'
  /** Told once, of the pause or of a change. */
  watchers: ((hasPaused: boolean) => void)[]
}

/** Gathers each person's messages in one chat until they pause, and further until their turn starts. */
export class Bursts {
  readonly #open = new Map<number, OpenBurst>()
  readonly #onDue: (userId: number) => void

  /** `onDue` is told when a burst could have a head start, and when it is complete and has none running. */
  constructor(onDue: (userId: number) => void) {
    this.#onDue = onDue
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
    const burst = known ?? newBurst(userId, reason)
    this.#open.set(userId, burst)
    burst.messages = [...burst.messages, message].slice(-MOST_MESSAGES)
    if (isDirect(reason)) burst.reason = reason
    if (known && !known.timer) return
    this.#tell(burst, false)
    // A bare mention or a picture is usually followed by the question.
    const hasWords = plainText(message.segments).trim() !== ''
    const wait = Math.min(hasWords ? pause : pause * WORDLESS_WAIT, burst.openedAt + pause * LONGEST_WAIT - Date.now())
    clearTimeout(burst.timer)
    burst.timer = setTimeout(() => this.#complete(burst), Math.max(0, wait))
    if (burst.headStart !== 'too soon' || !hasWords || wait <= 0) return
    burst.headStart = 'possible'
    this.#onDue(userId)
  }

  /** Gives a gathering burst's head start to a turn. If it holds, the burst is that turn's and needs no taking. */
  giveHeadStart(userId: number): HeadStart | undefined {
    const burst = this.#open.get(userId)
    if (!burst?.timer || burst.headStart !== 'possible') return undefined
    burst.headStart = 'running'
    return this.#watch(burst)
  }

  /** Resolves once the person is not in the middle of a burst. */
  async pauseOf(userId: number): Promise<void> {
    for (let burst = this.#open.get(userId); burst?.timer; burst = this.#open.get(userId)) await this.#watch(burst)
  }

  take(userId: number): Burst | undefined {
    const burst = this.#open.get(userId)
    clearTimeout(burst?.timer)
    this.#open.delete(userId)
    if (burst) this.#tell(burst, false)
    return burst
  }

  /** Takes a recalled message out of its burst, and drops a burst that is left empty. Returns the message. */
  withdraw(messageId: number): MessageEvent | undefined {
    for (const burst of this.#open.values()) {
      const message = burst.messages.find(({ id }) => id === messageId)
      if (!message) continue
      burst.messages = burst.messages.filter(({ id }) => id !== messageId)
      this.#tell(burst, false)
      if (burst.messages.length === 0) this.take(burst.userId)
      return message
    }
    return undefined
  }

  /** Completes every burst now, without waiting for its sender to pause. */
  flush(): void {
    for (const burst of this.#open.values()) if (burst.timer) this.#complete(burst)
  }

  #complete(burst: OpenBurst): void {
    const hasTurn = burst.headStart === 'running'
    clearTimeout(burst.timer)
    burst.timer = undefined
    this.#tell(burst, true)
    if (hasTurn) this.#open.delete(burst.userId)
    else this.#onDue(burst.userId)
  }

  #watch(burst: OpenBurst): Promise<boolean> {
    return new Promise((resolve) => burst.watchers.push(resolve))
  }

  #tell(burst: OpenBurst, hasPaused: boolean): void {
    if (burst.headStart === 'running') burst.headStart = 'spent'
    for (const watcher of burst.watchers.splice(0)) watcher(hasPaused)
  }
}

function newBurst(userId: number, reason: WakeReason): OpenBurst {
  const tally = { isCounted: false }
  return { userId, reason, messages: [], openedAt: Date.now(), tally, headStart: 'too soon', watchers: [] }
}
