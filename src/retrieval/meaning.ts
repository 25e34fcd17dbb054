import { configuration } from '../core/config.ts'
import { logger } from '../core/log.ts'
import type { Scope } from '../core/scope.ts'
import { modelSettings } from '../llm/settings.ts'
import type { Corpus, Nearness, VectorSearch } from './vectors/corpus.ts'

// The way in to search by meaning. Nothing behind it loads, and no table is made, until `models.embedding` is set.

export const searchesByMeaning = (scope: Scope): boolean =>
  scope.use(configuration).read(modelSettings).models.embedding.length > 0

const embedded = async (scope: Scope) => scope.use((await import('./vectors/embedded.ts')).embedded)

/** For a host: embeds a corpus in the background from now, or from when the setting appears. */
export function keepEmbedded(scope: Scope, open: () => Corpus | Promise<Corpus>): void {
  let isOpen = true
  const start = async () => {
    if (!searchesByMeaning(scope)) return
    stopListening()
    try {
      const corpora = await embedded(scope)
      const corpus = isOpen && (await open())
      if (corpus && isOpen) void corpora.catchUp(corpus)
    } catch (error) {
      if (isOpen) scope.use(logger).warn('没能开启按意思搜索', error)
    }
  }
  const stopListening = scope.use(configuration).changed.on(start)
  scope.onClose(() => {
    isOpen = false
    stopListening()
  })
  void start()
}

/** How near in meaning a corpus's best texts are. Undefined when words must do: no model is set, or it is down or slow. */
export async function nearnessIn(scope: Scope, corpus: Corpus, search: VectorSearch): Promise<Nearness | undefined> {
  if (!searchesByMeaning(scope)) return undefined
  try {
    return await (await embedded(scope)).search(corpus, search)
  } catch (error) {
    scope.use(logger).warn('按意思搜索失败了，这次只按字面搜索', error)
    return undefined
  }
}
