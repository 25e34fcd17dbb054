import { BoundedMap, MEBIBYTE } from '../bounded.ts'

const REMEMBERED = { count: 20_000, bytes: 4 * MEBIBYTE }

/** Ids that count from 1 in the order in which an implementation meets messages, and are forgotten when it stops. */
export class CountedIds {
  readonly #byWorldId = new BoundedMap<number, number>(REMEMBERED)
  readonly #worldIds = new BoundedMap<number, number>(REMEMBERED)
  #last = 0

  issue(worldId: number): number {
    const known = this.find(worldId)
    if (known) return known
    this.#worldIds.set(++this.#last, worldId)
    return this.#byWorldId.set(worldId, this.#last)
  }

  find(worldId: number): number | undefined {
    return this.#byWorldId.get(worldId)
  }

  /** The world's id for one of these. */
  meant(id: number): number | undefined {
    return this.#worldIds.get(id)
  }
}
