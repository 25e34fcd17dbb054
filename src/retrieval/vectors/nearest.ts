import { setImmediate as breathe } from 'node:timers/promises'
import { getLoadablePath } from '@photostructure/sqlite-vec'
import { bestFirst, type Scored } from '../ranking.ts'
import type { Corpus, Nearness, VectorSearch } from './corpus.ts'
import { between, toBytes, toSigns } from './quantise.ts'

// Unrelated texts have a cosine of 0.1 with one model and 0.8 with another, so nearness is counted from what is usual
// for the query in a sample of the corpus.

/** Signs choose this many, and bytes put them in order. */
const CANDIDATES = 200
/** How many keys are scanned before yielding, so that one huge chat does not stall the others. */
const KEYS_AT_ONCE = 250_000
const SAMPLE = 100
/** A few texts say little about what is usual, so their mean is taken as if with this many zeros. */
const SAMPLE_PRIOR = 4

const COSINE = 'ifnull(1 - vec_distance_cosine(vec_int8(bytes), vec_int8(?)), 0)'
const DIFFERING_SIGNS = 'vec_distance_hamming(vec_bit(signs), vec_bit(?))'

/** Evenly spread, since the latest texts may all be on one subject. */
const sampleOf = (table: string) => `${table}_vectors WHERE +generation = ? AND id IN (
  WITH RECURSIVE steps (step) AS (SELECT 0 UNION ALL SELECT step + 1 FROM steps WHERE step < ${SAMPLE}),
    ends (oldest, newest) AS (SELECT (SELECT min(id) FROM ${table}_vectors), (SELECT max(id) FROM ${table}_vectors))
  SELECT (SELECT min(id) FROM ${table}_vectors WHERE id >= oldest + (newest - oldest) * step / ${SAMPLE}) FROM steps, ends)`

export async function nearest(
  corpus: Corpus,
  generation: number,
  vectors: readonly Float32Array[],
  search: VectorSearch,
): Promise<Nearness> {
  const { db, table } = corpus
  db.loadExtension(getLoadablePath)
  const found = await candidates(corpus, generation, toSigns(between(vectors)), search)
  const ids = JSON.stringify([...found, ...(search.also ?? [])])
  const nearness: Nearness = new Map()
  for (const bytes of vectors.map(toBytes)) {
    const mean = `SELECT total(percent * ${COSINE}) / (total(percent) + ${100 * SAMPLE_PRIOR}) AS usual FROM ${sampleOf(table)}`
    const { usual = 0 } = db.get<{ usual: number }>(mean, bytes, generation) ?? {}
    const rows = db.all<{ id: number; percent: number; cosine: number }>(
      `SELECT id, percent, ${COSINE} AS cosine FROM ${table}_vectors
       WHERE +generation = ? AND id IN (SELECT value FROM json_each(?))`,
      ...[bytes, generation, ids],
    )
    for (const { id, percent, cosine } of rows) {
      nearness.set(id, Math.max(nearness.get(id) ?? 0, ((percent / 100) * (cosine - usual)) / (1 - usual)))
    }
  }
  return nearness
}

async function candidates({ db, table }: Corpus, generation: number, signs: Uint8Array, search: VectorSearch) {
  const { shelves = [''], range: [first, last] = [0, Infinity], among: [among, ...values] = [] } = search
  const { usual, oldest, newest } = db.get(
    `SELECT avg(${DIFFERING_SIGNS}) AS usual, (SELECT min(id) FROM ${table}_vectors) AS oldest,
       (SELECT max(id) FROM ${table}_vectors) AS newest FROM ${sampleOf(table)}`,
    ...[signs, generation],
  ) as Record<'usual' | 'oldest' | 'newest', number | null>
  let found: Scored<number>[] = []
  for (let upTo = Math.min(last, newest ?? -1); upTo >= Math.max(first, oldest ?? 0); upTo -= KEYS_AT_ONCE) {
    if (found.length > 0) await breathe()
    const rows = db.all<Scored<number>>(
      `SELECT id AS item, percent * (? - ${DIFFERING_SIGNS}) AS score FROM ${table}_vectors INDEXED BY ${table}_signs
       WHERE generation = ? AND shelf IN (SELECT value FROM json_each(?)) AND id BETWEEN ? AND ?
         ${among ? `AND +id IN (${among})` : ''} AND score > ?
       ORDER BY score DESC, id DESC LIMIT ${CANDIDATES}`,
      ...[usual ?? signs.length * 4, signs, generation, JSON.stringify(shelves)],
      ...[Math.max(first, upTo - KEYS_AT_ONCE + 1), upTo, ...values, found[CANDIDATES - 1]?.score ?? -Infinity],
    )
    found = bestFirst([...found, ...rows]).slice(0, CANDIDATES)
  }
  return found.map(({ item }) => item)
}
