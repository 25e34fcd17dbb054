import { setTimeout as delay } from 'node:timers/promises'
import { logger } from '../../core/log.ts'
import { type Scope, sharedService } from '../../core/scope.ts'
import type { Database } from '../../store/database.ts'
import type { Corpus, Nearness, VectorSearch } from './corpus.ts'
import { Embedder } from './embedder.ts'
import { Endpoint, PATIENCE } from './endpoint.ts'
import { nearest } from './nearest.ts'

/** The corpora that this process keeps embedded. Accounts that share a database share its vectors. */
class Embedded {
  readonly #scope: Scope
  readonly #endpoint: Endpoint
  readonly #embedders = new Map<Database, Map<string, Embedder>>()

  constructor(scope: Scope) {
    this.#scope = scope
    this.#endpoint = new Endpoint(scope)
    scope.onClose(() => {
      const stopped = [...this.#embedders.values()].flatMap((each) => [...each.values()].map((one) => one.stop()))
      this.#endpoint.close()
      return Promise.all(stopped)
    })
  }

  catchUp(corpus: Corpus): Promise<void> {
    return this.#embedderOf(corpus).catchUp()
  }

  async search(corpus: Corpus, search: VectorSearch): Promise<Nearness | undefined> {
    const { model } = this.#endpoint
    // Without a host nothing has been embedding, so the first search gives that a moment.
    const isFirst = !this.#embedders.get(corpus.db)?.has(corpus.table)
    const moment = isFirst && Promise.race([this.catchUp(corpus), delay(PATIENCE, undefined, { ref: false })])
    const vectors = await this.#endpoint.embedQuery(search.wordings)
    if (!model || !vectors) return undefined
    await moment
    if (model !== this.#endpoint.model) return undefined
    const { generation } = this.#embedderOf(corpus).store.progressOf(model, vectors[0]?.length)
    return nearest(corpus, generation, vectors, search)
  }

  #embedderOf(corpus: Corpus): Embedder {
    for (const db of this.#embedders.keys()) if (!db.isOpen) this.#embedders.delete(db)
    const byTable = this.#embedders.get(corpus.db) ?? new Map<string, Embedder>()
    const report = (error: unknown) => this.#scope.use(logger).warn('暂时没能生成向量，稍后会再试', error)
    const embedder = byTable.get(corpus.table) ?? new Embedder(corpus, this.#endpoint, report)
    this.#embedders.set(corpus.db, byTable.set(corpus.table, embedder))
    return embedder
  }
}

export const embedded = sharedService('embedded corpora', (scope) => new Embedded(scope))
