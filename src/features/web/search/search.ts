import { configuration } from '../../../core/config.ts'
import { Failure } from '../../../core/failure.ts'
import { logger } from '../../../core/log.ts'
import { type Scope, sharedService } from '../../../core/scope.ts'
import { oneLine, shortened } from '../../../core/text.ts'
import { HOUR, MINUTE } from '../../../core/time.ts'
import { ServiceFailure } from '../../../net/outside-service.ts'
import { SEARCH, serviceOutcomes } from '../../../net/service-outcomes.ts'
import { openProvider } from '../open-provider.ts'
import type { Hit } from '../provider.ts'
import { type Searcher, searchOrder, sectionOf } from '../settings.ts'
import { areRelated } from './relevance.ts'

const FIRST_REST_MS = 2 * MINUTE
const SNIPPET_LENGTH = 240

export interface SearchOptions {
  count?: number
  signal?: AbortSignal
}

/** Search over the configured providers. One that fails rests: for a while, it is asked only after the others. */
export class WebSearch {
  readonly #scope: Scope
  readonly #rests = new Map<Searcher, { until: number; failures: number }>()

  constructor(scope: Scope) {
    this.#scope = scope
    scope.onClose(scope.use(configuration).changed.on(() => this.#rests.clear()))
  }

  /** The first provider's results that are not empty. Empty only if every provider answered so. */
  async search(query: string, options: SearchOptions = {}): Promise<Hit[]> {
    const isResting = (provider: Searcher) => (this.#rests.get(provider)?.until ?? 0) > Date.now()
    const [first] = searchOrder(this.#settings)
    const order = searchOrder(this.#settings).sort((a, b) => Number(isResting(a)) - Number(isResting(b)))
    const failures: Failure[] = []
    const outcomes = this.#scope.use(serviceOutcomes)
    for (const provider of order) {
      try {
        const hits = await this.searchWith(provider, query, options)
        this.#rests.delete(provider)
        // A public engine may stand in for another unremarked. One that the operator pays for must be mended.
        if (provider === first || first?.isKeyless) outcomes.note(SEARCH)
        if (hits.length > 0) return hits
      } catch (error) {
        options.signal?.throwIfAborted()
        if (!(error instanceof Failure)) throw error
        if (error.kind !== 'param') this.#rest(provider, error)
        if (error.kind !== 'param' && provider === first) outcomes.note(SEARCH, error)
        failures.push(error)
      }
    }
    if (failures.length === 0) return []
    const lead = failures.length < order.length ? '没有搜到结果，而且有搜索服务失败了' : '搜索失败'
    throw new Failure(
      failures.every(({ kind }) => kind === 'param') ? 'param' : 'service',
      `${lead}。${failures.map(({ message }) => message).join('；')}`,
      {
        hint: failures.find(({ hint }) => hint)?.hint ?? '换个说法或稍后再试；主人可以在 web_search 里改用别的搜索服务',
      },
    )
  }

  /** Asks one provider, with no failover. */
  async searchWith(provider: Searcher, query: string, { count, signal }: SearchOptions = {}): Promise<Hit[]> {
    const { name, longestQuery = Number.POSITIVE_INFINITY } = provider
    if ([...query].length > longestQuery) {
      throw new Failure('param', `${name} 的搜索词最多 ${longestQuery} 个字`, { hint: '只留关键词' })
    }
    const { provider: first, connection, timeout_seconds, max_results } = this.#settings
    const wanted = Math.min(count ?? max_results, max_results)
    const settings = { connection: name === first ? connection : undefined, timeout_seconds }
    const service = openProvider(this.#scope, provider, settings, signal)
    const given = await provider.search(service, query, wanted)
    const hits = given.filter(
      ({ url }, index) => /^https?:\/\//i.test(url) && given.findIndex((hit) => hit.url === url) === index,
    )
    if (given.length > 0 && hits.length === 0) throw service.failure('结果里没有可用的网址')
    // Paid services search by meaning, so their results may rightly share no word with the query.
    if (provider.isKeyless && hits.length > 0 && !areRelated(query, hits)) throw service.failure('结果与搜索词无关')
    return hits.slice(0, wanted).map(tidied)
  }

  get #settings() {
    return sectionOf(this.#scope.use(configuration), 'web_search')
  }

  #rest(provider: Searcher, failure: Failure): void {
    const failures = this.#rests.get(provider)?.failures ?? 0
    const asked = failure instanceof ServiceFailure ? failure.retryAfterMs : 0
    const rest = Math.min(HOUR, asked > 0 ? asked : FIRST_REST_MS * 2 ** failures)
    this.#rests.set(provider, { until: Date.now() + rest, failures: failures + 1 })
    this.#scope.use(logger).warn('搜索服务失败', failure)
  }
}

function tidied({ title, url, snippet, date }: Hit): Hit {
  return {
    title: shortened(oneLine(title), 100),
    url,
    snippet: shortened(oneLine(snippet), SNIPPET_LENGTH),
    date: /^\d{4}-\d\d-\d\d/.exec(date)?.[0] ?? shortened(date, 30),
  }
}

export const webSearch = sharedService('web search', (scope) => new WebSearch(scope))
