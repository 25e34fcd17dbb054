import QuickLRU from 'quick-lru'
import type { Occasion } from './occasion.ts'

const PEOPLE_REMEMBERED = 500

/** On QQ a mute replaces the one before, so a burst of messages could end with its lightest punishment. */
export class Mutes {
  /** `done` gives when the mute took hold, or 0 if it failed. */
  readonly #latest = new QuickLRU<string, { seconds: number; done: Promise<number> }>({ maxSize: PEOPLE_REMEMBERED })

  /** Mutes, unless the occasion came before a longer mute took hold. One person's mutes go out in turn. */
  async impose({ groupId, userId, time }: Occasion, seconds: number, write: () => Promise<unknown>): Promise<void> {
    const key = `${groupId} ${userId}`
    for (let earlier = this.#latest.get(key); earlier; earlier = this.#latest.get(key)) {
      if (time <= (await earlier.done) && seconds < earlier.seconds) return
      if (earlier === this.#latest.get(key)) break
    }
    const writing = write()
    this.#latest.set(key, { seconds, done: writing.then(Date.now, () => 0) })
    await writing
  }
}
