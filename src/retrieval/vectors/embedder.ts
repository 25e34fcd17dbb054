import { setImmediate as breathe } from 'node:timers/promises'
import { MINUTE, SECOND } from '../../core/time.ts'
import { EMBEDDING_BATCH } from '../../llm/embeddings.ts'
import type { Corpus } from './corpus.ts'
import type { Endpoint } from './endpoint.ts'
import { VectorStore } from './store.ts'

/** What arrives within this time shares a request. */
const PAUSE = SECOND
const LONGEST_PAUSE = 2 * MINUTE

/** Gives one corpus its vectors, a request at a time, for as long as its database is open. */
export class Embedder {
  readonly #corpus: Corpus
  readonly #endpoint: Endpoint
  readonly #report: (error: unknown) => void
  #store: VectorStore | undefined
  #running: Promise<void> | undefined
  #timer: NodeJS.Timeout | undefined
  #failures = 0
  #isStopped = false

  constructor(corpus: Corpus, endpoint: Endpoint, report: (error: unknown) => void) {
    this.#corpus = corpus
    this.#endpoint = endpoint
    this.#report = report
  }

  get store(): VectorStore {
    this.#store ??= new VectorStore(this.#corpus)
    return this.#store
  }

  /** Resolves when nothing is left, or at the first failure. Either way it looks again after a pause. */
  catchUp(): Promise<void> {
    clearTimeout(this.#timer)
    this.#running ??= this.#work().finally(() => {
      this.#running = undefined
      const pause = Math.min(LONGEST_PAUSE, PAUSE * 2 ** this.#failures)
      if (this.#isActive) this.#timer = setTimeout(() => this.catchUp(), pause).unref()
    })
    return this.#running
  }

  async stop(): Promise<void> {
    this.#isStopped = true
    clearTimeout(this.#timer)
    await this.#running
  }

  get #isActive(): boolean {
    return !this.#isStopped && this.#corpus.db.isOpen
  }

  async #work(): Promise<void> {
    try {
      while (this.#isActive && (await this.#step())) await breathe()
    } catch (error) {
      if (this.#isActive && this.#failures++ === 0) this.#report(error)
    }
  }

  /** True if there may be more. */
  async #step(): Promise<boolean> {
    const { model } = this.#endpoint
    const batch = model && this.store.next(this.store.progressOf(model), EMBEDDING_BATCH)
    if (!batch) return false
    const vectors = batch.texts.length > 0 ? await this.#endpoint.embedStored(batch.texts.map(({ text }) => text)) : []
    if (this.#isActive && model === this.#endpoint.model) this.store.save(batch, vectors)
    this.#failures = 0
    return true
  }
}
