import type { Scope } from '../../core/scope.ts'
import { blend } from '../../retrieval/blend.ts'
import { nearnessIn } from '../../retrieval/meaning.ts'
import { closeToBest, overlap, rarity, repeats, type Scored } from '../../retrieval/ranking.ts'
import { fold, keywordsOf } from '../../retrieval/tokens.ts'
import { matchToken, queryTokens } from '../../retrieval/word-index.ts'
import type { Database } from '../../store/database.ts'
import { passageCorpus } from './corpus.ts'
import type { Passage } from './passages.ts'

// SQLite's own ranking reads every passage that holds a common word. Here a query's pieces share a budget of
// rows: the rare pieces choose the candidates, and their text decides the order.

const MOST_PIECES = 24
const ROW_BUDGET = 2400
const MOST_HOLDERS = 600
const CANDIDATES = 30
/** A passage is kept if it scores this share of the best one. */
const CUTOFF = 0.45

export type Candidate = Passage & { id: number; document: number; path: string }

export interface Hit extends Candidate {
  /** The share of the query's pieces that it holds. */
  coverage: number
  /** From 0 to 1, where it was compared by meaning. */
  nearness?: number
}

/** The best passages by their words, among those that carry one of the tags. */
export function searchPassages(db: Database, tags: string[], query: string): Scored<Hit>[] {
  const pieces = spread(queryTokens(query))
  const holding = (all: string[], limit: number): number[] => {
    const sql = `SELECT json_group_array(rowid) AS ids
      FROM (SELECT rowid FROM passage_tokens WHERE passage_tokens MATCH ? LIMIT ?)`
    const match = [...all.map(matchToken), `(${tags.join(' OR ')})`].join(' AND ')
    return JSON.parse(db.get<{ ids: string }>(sql, match, limit)?.ids ?? '[]')
  }
  const weights = new Map<string, number>()
  const votes = new Map<number, number>()
  const limit = Math.min(MOST_HOLDERS, Math.ceil(ROW_BUDGET / pieces.length))
  const holders = pieces
    .map((piece) => ({ piece, ids: holding([piece], limit) }))
    .filter(({ ids }) => ids.length > 0)
    .sort((a, b) => a.ids.length - b.ids.length)
  const [rarest = [], commonest = []] = [holders[0]?.ids, holders.at(-1)?.ids]
  for (const { piece, ids } of holders) {
    const weight = rarity(2 * commonest.length, ids.length)
    weights.set(piece, weight)
    for (const id of ids) votes.set(id, (votes.get(id) ?? 0) + weight)
  }
  const favourites = [...votes].sort((a, b) => b[1] - a[1]).slice(0, CANDIDATES)
  // Where a list was cut short, a late passage that holds everything got too few votes.
  const complete = rarest.length <= CANDIDATES ? rarest : holding([...weights.keys()], CANDIDATES)
  const candidates = candidatesOf(db, [...complete, ...favourites.map(([id]) => id)])

  const keywords = keywordsOf(query)
  const total = [...weights.values()].reduce((sum, weight) => sum + weight, 0)
  const scored = candidates.map((candidate) => {
    const [title, text] = [fold(`${candidate.path} ${candidate.heading}`), fold(candidate.text)]
    const countOf = (piece: string) => repeats(text, piece) + 2 * Number(title.includes(piece))
    const wholeKeywords = keywords.filter((keyword) => text.includes(keyword)).length / keywords.length
    const item = { ...candidate, coverage: [...weights.keys()].filter(countOf).length / pieces.length }
    return { item, score: overlap(weights, countOf) + (total * wholeKeywords) / 2 }
  })
  return closeToBest(scored, CUTOFF)
}

/** What words found, ranked again together with the documents' passages that are near in meaning. */
export async function withMeaning(
  scope: Scope,
  db: Database,
  documents: number[],
  query: string,
  found: Scored<Hit>[],
): Promise<Hit[]> {
  const hits = new Map(found.map(({ item }) => [item.id, item]))
  const search = { wordings: [query], shelves: documents.map(String), also: hits.keys() }
  const nearness = await nearnessIn(scope, passageCorpus(db), search)
  if (!nearness) return [...hits.values()]
  const best = found[0]?.score || 1
  const shares = new Map(found.map(({ item, score }) => [item.id, (item.coverage * score) / best]))
  const whole = [...hits.values()].filter(({ coverage }) => coverage === 1).map(({ id }) => id)
  const ids = [
    ...new Set([
      ...whole,
      ...blend(shares, nearness)
        .slice(0, CANDIDATES)
        .map(({ item }) => item),
    ]),
  ]
  return candidatesOf(db, ids)
    .map((passage) => ({
      ...passage,
      coverage: hits.get(passage.id)?.coverage ?? 0,
      nearness: nearness.get(passage.id),
    }))
    .sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id))
}

function candidatesOf(db: Database, ids: number[]): Candidate[] {
  return db.all(
    `SELECT passages.*, path FROM passages JOIN documents ON documents.id = document
     WHERE passages.id IN (SELECT value FROM json_each(?))`,
    JSON.stringify(ids),
  )
}

/** Of a long question, pieces from its whole length: the point often comes last. */
function spread(pieces: string[]): string[] {
  const step = Math.ceil(pieces.length / MOST_PIECES)
  return pieces.filter((_, index) => index % step === 0)
}
