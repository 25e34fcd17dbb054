import { setTimeout as delay } from 'node:timers/promises'
import QuickLRU from 'quick-lru'
import { configuration } from '../../core/config.ts'
import type { Scope } from '../../core/scope.ts'
import { SECOND } from '../../core/time.ts'
import { connectionsOf } from '../../llm/connection.ts'
import { models } from '../../llm/models.ts'
import { ModelFailure } from '../../llm/refusal.ts'

/** How long a search waits for its query's vector. */
export const PATIENCE = SECOND
const REMEMBERED_QUERIES = 100
const HARMLESS_TEXT = '你好'

/** The first model of `models.embedding`. The others are not tried, since their vectors could not be compared. */
export class Endpoint {
  readonly #scope: Scope
  readonly #closing = new AbortController()
  readonly #queries = new QuickLRU<string, Float32Array[]>({ maxSize: REMEMBERED_QUERIES })
  /** False from a failure or a late answer until a prompt one. Meanwhile searches still ask, but do not wait. */
  #isPrompt = true

  constructor(scope: Scope) {
    this.#scope = scope
  }

  /** Names whatever decides what a vector means. Undefined once the setting is gone. */
  get model(): string | undefined {
    const connection = this.#connection
    return connection && `${connection.name} ${JSON.stringify(connection.modelOptions)}`
  }

  /** Undefined unless the model answers promptly. */
  async embedQuery(wordings: readonly string[]): Promise<Float32Array[] | undefined> {
    const key = JSON.stringify([this.model, wordings])
    const known = this.#queries.get(key)
    if (known) return known
    const waits = this.#isPrompt
    const answer = this.#embed(wordings).then(
      (vectors) => this.#queries.set(key, vectors).get(key),
      () => undefined,
    )
    if (!waits) return undefined
    const vectors = await Promise.race([answer, delay(PATIENCE, undefined, { ref: false })])
    if (!vectors) this.#isPrompt = false
    return vectors
  }

  /** Gives nothing for a text that the model refuses, such as by its content filter, so that it holds up no other. */
  async embedStored(texts: readonly string[]): Promise<(Float32Array | undefined)[]> {
    try {
      return await this.#embed(texts)
    } catch (error) {
      if (!(error instanceof ModelFailure) || error.reason !== 'rejected') throw error
    }
    // Throws if it is not the text that is at fault.
    await this.#embed([HARMLESS_TEXT])
    if (texts.length === 1) return [undefined]
    const half = Math.ceil(texts.length / 2)
    return [...(await this.embedStored(texts.slice(0, half))), ...(await this.embedStored(texts.slice(half)))]
  }

  close(): void {
    this.#closing.abort()
  }

  get #connection() {
    return connectionsOf(this.#scope.use(configuration), 'embedding')[0]
  }

  /** Counted in usage, but against no group's quota: embedding its past would leave it none to chat with. */
  async #embed(texts: readonly string[]): Promise<Float32Array[]> {
    const started = performance.now()
    const options = { payer: {}, only: this.#connection?.name, skipsRetries: true, signal: this.#closing.signal }
    try {
      const { vectors } = await this.#scope.use(models).embed(texts, options)
      if (performance.now() - started < PATIENCE) this.#isPrompt = true
      return vectors
    } catch (error) {
      this.#isPrompt = false
      throw error
    }
  }
}
