import { type Scope, sharedService } from '../../core/scope.ts'
import { nearnessIn } from '../../retrieval/meaning.ts'
import type { Corpus } from '../../retrieval/vectors/corpus.ts'
import { defineTables } from '../../store/database.ts'
import type { ToolEntry } from '../catalog.ts'
import { registry } from '../registry.ts'
import type { Match } from './ranking.ts'

/** What the same meaning adds to a score from words, which tell less about a tool without keywords. */
const MEANING_WEIGHT = { withKeywords: 2, without: 4 }
/** From this nearness on, a tool is more than a chance match. */
const RELATED = 0.35
const LEAST_NEARNESS = 0.1

const tables = defineTables('tool texts', [
  'CREATE TABLE tool_texts (id INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE) STRICT',
])

const textOf = ({ name, forms }: ToolEntry) =>
  `${name.replace(/^mcp__/, '').replace(/_+/g, ' ')}: ${forms[0]?.description ?? ''}`

/** The registered tools' descriptions, stored so that no restart pays to embed them again. */
class ToolTexts {
  readonly corpus: Corpus
  readonly #scope: Scope
  #ids: Map<ToolEntry, number> | undefined

  constructor(scope: Scope) {
    this.#scope = scope
    this.corpus = { db: scope.use(tables), table: 'tool_texts', key: 'id', columns: ['text'], text: 'text' }
    const changed = () => {
      // Once for all the tools that a service brings.
      if (this.#ids) storing = setImmediate(async () => this.store()).unref()
      this.#ids = undefined
    }
    let storing: NodeJS.Immediate | undefined
    scope.onClose(scope.use(registry).changed.on(changed))
    scope.onClose(() => clearImmediate(storing))
    this.store()
  }

  /** Gives each tool's key. */
  store(): Map<ToolEntry, number> {
    if (this.#ids) return this.#ids
    const { db } = this.corpus
    const idOf = (text: string) =>
      db.get<{ id: number }>('SELECT id FROM tool_texts WHERE text = ?', text)?.id ??
      db.run('INSERT INTO tool_texts (text) VALUES (?)', text).id
    const { entries } = this.#scope.use(registry)
    this.#ids = db.transaction(() => new Map(entries.map((entry) => [entry, idOf(textOf(entry))])))
    return this.#ids
  }
}

export const toolTexts = sharedService('tool texts', (scope) => new ToolTexts(scope))

/** Ranks what words found again, together with the tools that are near in meaning. */
export async function withMeaning(scope: Scope, query: string, matches: Match[]): Promise<Match[]> {
  const texts = scope.use(toolTexts)
  const ids = texts.store()
  const nearness = await nearnessIn(scope, texts.corpus, { wordings: [query], shelves: [], also: ids.values() })
  if (!nearness) return matches
  const byWords = new Map(matches.map((match) => [match.entry, match]))
  return [...ids]
    .flatMap(([entry, id]) => {
      const near = nearness.get(id) ?? 0
      const match = byWords.get(entry)
      if (!match && near < LEAST_NEARNESS) return []
      const { score = 0, isConfident = false, isRelated = false } = match ?? {}
      const weight = MEANING_WEIGHT[entry.keywords.length > 0 ? 'withKeywords' : 'without']
      return { entry, score: score + weight * near, isConfident, isRelated: isRelated || near >= RELATED }
    })
    .sort((a, b) => b.score - a.score)
}
