export const MEBIBYTE = 1024 * 1024

export interface Bounds {
  count: number
  bytes: number
}

/** Near enough to what a JSON value occupies. */
export const sizeOf = (value: unknown): number => JSON.stringify(value)?.length ?? 0

/** Forgets its oldest items once it holds too many or too much. The newest always stays. */
export class BoundedList<T> {
  readonly items: T[] = []
  readonly #sizes: number[] = []
  readonly #bounds: Bounds
  #bytes = 0

  constructor(bounds: Bounds) {
    this.#bounds = bounds
  }

  push(item: T, size = sizeOf(item)): void {
    this.items.push(item)
    this.#sizes.push(size)
    this.#bytes += size
    while (this.items.length > this.#bounds.count || (this.#bytes > this.#bounds.bytes && this.items.length > 1)) {
      this.#bytes -= this.#sizes.shift() ?? 0
      this.items.shift()
    }
  }
}

/** The same, by key. */
export class BoundedMap<Key, Value> {
  readonly #entries = new Map<Key, { value: Value; size: number }>()
  readonly #bounds: Bounds
  #bytes = 0

  constructor(bounds: Bounds) {
    this.#bounds = bounds
  }

  get(key: Key): Value | undefined {
    return this.#entries.get(key)?.value
  }

  set(key: Key, value: Value, size = sizeOf(value)): Value {
    this.delete(key)
    this.#entries.set(key, { value, size })
    this.#bytes += size
    for (const oldest of this.#entries.keys()) {
      if (oldest === key || (this.#entries.size <= this.#bounds.count && this.#bytes <= this.#bounds.bytes)) break
      this.delete(oldest)
    }
    return value
  }

  delete(key: Key): boolean {
    this.#bytes -= this.#entries.get(key)?.size ?? 0
    return this.#entries.delete(key)
  }

  /** Oldest first. */
  values(): Value[] {
    return Array.from(this.#entries.values(), ({ value }) => value)
  }
}
