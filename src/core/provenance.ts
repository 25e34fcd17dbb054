import { AsyncLocalStorage } from 'node:async_hooks'

/** Something that can be erased, or that goes when another is: `memory:5`, `task:12`. Its id is never used again. */
export type Source = `${string}:${string}`

export const messageSource = (selfId: number, messageId: number): Source => `message:${selfId}:${messageId}`

const ambient = new AsyncLocalStorage<Provenance | undefined>()

/** What one piece of work, such as a turn or a call, has read and sent. The work around it learns of that too. */
export class Provenance {
  readonly read = new Set<Source>()
  readonly sent = new Set<Source>()
  /** It has read what its caller may see, and others in the chat may not. */
  isPersonal = false
  /** Set by a turn: the few stored sources that stand for all that its model was shown. */
  standsFor: readonly Source[] | undefined
  readonly #outer: Provenance | undefined
  #isOver = false

  constructor(outer?: Provenance) {
    this.#outer = outer
  }

  /** The work under way. A timer or a socket carries its maker's along, so work that is over does not count. */
  static get current(): Provenance | undefined {
    const provenance = ambient.getStore()
    return provenance && !provenance.#isOver ? provenance : undefined
  }

  /** What anything that it writes now may repeat. */
  get basis(): readonly Source[] {
    return this.standsFor ?? this.#outer?.basis ?? [...this.read]
  }

  /** This work and each that it is part of. */
  get chain(): Provenance[] {
    return [this, ...(this.#outer?.chain ?? [])]
  }

  /** Runs the work, once. The stores report to it whatever they hand out meanwhile. */
  async trace<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await ambient.run(this, work)
    } finally {
      this.#isOver = true
    }
  }
}

/** For a store to call wherever it hands data out. */
export function noteRead(sources: readonly Source[]): void {
  for (const { read } of Provenance.current?.chain ?? []) for (const source of sources) read.add(source)
}

/** For data that the caller may see and the chat's next speaker may not. Later turns of others are not shown it. */
export function notePersonal(when = true): void {
  if (when) for (const provenance of Provenance.current?.chain ?? []) provenance.isPersonal = true
}

/** For reads that only decide something, and show nothing to anyone. */
export function untraced<T>(read: () => T): T {
  return Provenance.current ? ambient.run(undefined, read) : read()
}
