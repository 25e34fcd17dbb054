import { sharedService } from '../../core/scope.ts'
import { PhraseIndex } from '../../retrieval/phrases/phrase-index.ts'
import type { ToolEntry } from '../catalog.ts'
import { type Registry, registry } from '../registry.ts'
import { indexTools, type Match, rankTools } from './ranking.ts'

export const buildSearchIndex = (entries: ToolEntry[]): string => indexTools(entries).serialise()

/** Ranks every registered tool for a request, whoever may use it. */
export class ToolIndex {
  readonly #registry: Registry
  #current: { index: PhraseIndex; entries: ToolEntry[] } | undefined

  constructor(tools: Registry) {
    this.#registry = tools
    tools.changed.on(() => {
      this.#current = undefined
    })
  }

  search(query: string): Match[] {
    this.#current ??= this.#load()
    const matches = rankTools(this.#current.index, this.#current.entries, query)
    const named = this.#registry.find(query.trim())?.entry
    if (!named) return matches
    const others = matches.filter(({ entry }) => entry !== named)
    return [{ entry: named, score: Number.POSITIVE_INFINITY, isConfident: true, isRelated: true }, ...others]
  }

  /** The build has indexed the built-in tools, which the registry lists first. */
  #load() {
    const { catalog, entries } = this.#registry
    const index = indexTools(entries.slice(catalog.entries.length), PhraseIndex.parse(catalog.searchIndex()))
    return { index, entries }
  }
}

export const toolIndex = sharedService('tool index', (scope) => new ToolIndex(scope.use(registry)))
