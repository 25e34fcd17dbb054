import type { Attempt } from '../../llm/fallback.ts'
import type { TokenCount } from '../../llm/messages.ts'
import { Models, type RequestOptions } from '../../llm/models.ts'
import type { ModelList } from '../../llm/settings.ts'

/** Counts what a job costs, with the requests that its tools make. Embeddings are priced apart, and left out. */
export class MeteredModels extends Models {
  requests = 0
  answers = 0
  readonly tokens: TokenCount = { input: 0, cached: 0, output: 0 }
  readonly #pending = new Set<Promise<unknown>>()

  override async call<T>(
    list: ModelList,
    options: RequestOptions,
    attempt: Attempt<T>,
    tokensOf?: (result: T) => TokenCount,
  ): Promise<T> {
    const request = super.call(list, options, attempt, tokensOf)
    if (list !== 'embedding') this.requests++
    this.#pending.add(request)
    const result = await request.finally(() => this.#pending.delete(request))
    if (list === 'embedding') return result
    this.answers++
    for (const key of ['input', 'cached', 'output'] as const) this.tokens[key] += tokensOf?.(result)[key] ?? 0
    return result
  }

  /** Resolves once background work, such as a summary, has had its answers. */
  async settled(): Promise<void> {
    while (this.#pending.size > 0) await Promise.allSettled(this.#pending)
  }
}
