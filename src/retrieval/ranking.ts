import { fold, pairsOf, piecesOf, runsOf } from './tokens.ts'

const MOST_REPEATS = 5
/** The start of a word that stands for all its inflections. */
const STEM_LETTERS = 6

export interface Scored<Item> {
  item: Item
  score: number
}

/** How much a match on a piece tells, when `holders` of `total` texts have it. */
export const rarity = (total: number, holders: number): number => Math.log1p(total / holders)

/** Equal scores keep their order. */
export const bestFirst = <Item>(scored: Scored<Item>[]): Scored<Item>[] => scored.sort((a, b) => b.score - a.score)

/** Best first, and only those that score at least a share of the best. */
export function closeToBest<Item>(scored: Scored<Item>[], share: number): Scored<Item>[] {
  const [best] = bestFirst(scored)
  return scored.filter(({ score }) => score >= share * (best?.score ?? 0))
}

/** The keys in any of the lists: first those in the most, and among equals the newest. */
export function heldByMost(lists: readonly number[][]): number[] {
  const counts = new Map<number, number>()
  for (const key of lists.flat()) counts.set(key, (counts.get(key) ?? 0) + 1)
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0]).map(([key]) => key)
}

/** The summed weights of the query's pieces that a text holds. Repeating a piece adds at most half again. */
export function overlap(weights: Map<string, number>, countOf: (piece: string) => number): number {
  let score = 0
  for (const [piece, weight] of weights) {
    const count = countOf(piece)
    if (count > 0) score += weight * (1.5 - 0.5 / count)
  }
  return score
}

export function repeats(text: string, piece: string): number {
  let count = 0
  for (let at = text.indexOf(piece); at >= 0 && count < MOST_REPEATS; at = text.indexOf(piece, at + 1)) count++
  return count
}

/** Ranks short texts that are all at hand, by which pieces they share with the query. */
export function rankByWords<Item>(items: Item[], textOf: (item: Item) => string, query: string): Scored<Item>[] {
  const candidates = items.map((item) => ({ item, text: fold(textOf(item)), score: 0 }))
  for (const piece of piecesOf(query)) {
    const holders = candidates.filter(({ text }) => text.includes(piece))
    for (const holder of holders) holder.score += rarity(candidates.length, holders.length)
  }
  return bestFirst(candidates)
}

/** The share of a query's words that a text holds, from 0 to 1. Both are folded. */
export function coverage(query: string, text: string): number {
  let [held, total] = [0, 0]
  for (const run of runsOf(query)) {
    const characters = [...run.text]
    if (run.isUnspaced) {
      // A Chinese word is about two characters, each of which counts if it is found beside a neighbour.
      const found = pairsOf(run.text).map((pair) => text.includes(pair))
      held += characters.filter((_, index) => found[index - 1] || found[index]).length / 2
      total += characters.length / 2
    } else {
      held += Number(new RegExp(`(?<![a-z])${characters.slice(0, STEM_LETTERS).join('')}`, 'u').test(text))
      total++
    }
  }
  return total === 0 ? 1 : held / total
}
