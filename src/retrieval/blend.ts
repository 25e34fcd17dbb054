import { bestFirst, rarity, type Scored } from './ranking.ts'
import { fold, piecesOf, runsOf, startsUnspaced } from './tokens.ts'
import type { Nearness } from './vectors/corpus.ts'

// Words and meaning are added as scores. Fusing their ranks would lift every stray match of a common word.

const MOST_PIECES = 12
/** A piece with this many holders tells nothing, and they are not all read. */
export const MOST_HOLDERS = 60
/** A code or a Latin name is a whole word, where a pair of characters is often half of two. */
const WHOLE_WORD_WEIGHT = 3
const WORDS_WEIGHT = 0.5
const LEAST_SCORE = 0.1
/** A result is kept if it scores this share of the best one. */
const CUTOFF = 0.3
/** In Chinese characters, of which a Latin word makes two: the length that weighs in full, and how soon it is neared. */
const SUBSTANCE = { full: 20, knee: 12 }

/** By key: how much of a query a text holds, from 0 to 1. */
export type Shares = Map<number, number>

/** Each text's share of the wording that it holds most of. Rare pieces count for more. */
export function sharesOf(wordings: readonly string[], holdersOf: (piece: string) => number[]): Shares {
  const shares: Shares = new Map()
  for (const wording of wordings) {
    const held: Shares = new Map()
    let total = 0
    const pieces = piecesOf(wording).sort((a, b) => Number(startsUnspaced(a)) - Number(startsUnspaced(b)))
    for (const piece of pieces.slice(0, Math.ceil(MOST_PIECES / wordings.length))) {
      const holders = holdersOf(piece)
      if (holders.length >= MOST_HOLDERS) continue
      const weight = rarity(MOST_HOLDERS, holders.length || 1) * (startsUnspaced(piece) ? 1 : WHOLE_WORD_WEIGHT)
      total += weight
      for (const id of holders) held.set(id, (held.get(id) ?? 0) + weight)
    }
    for (const [id, weight] of held) shares.set(id, Math.max(shares.get(id) ?? 0, weight / total))
  }
  return shares
}

/** How much a chat message says, from 0 to 1. Models put 算了 or 好饿啊 near to everything, and chats are full of them. */
export function substanceOf(text: string): number {
  const length = runsOf(fold(text)).reduce((sum, run) => sum + (run.isUnspaced ? run.text.length : 2), 0)
  const saturated = (value: number) => value / (value + SUBSTANCE.knee)
  return Math.min(1, saturated(length) / saturated(SUBSTANCE.full))
}

/** The keys worth showing, best first, and among equals the newest. */
export function blend(shares: Shares, nearness: Nearness): Scored<number>[] {
  const scored = [...new Set([...shares.keys(), ...nearness.keys()])]
    .sort((a, b) => b - a)
    .map((item) => ({ item, score: (nearness.get(item) ?? 0) + WORDS_WEIGHT * (shares.get(item) ?? 0) }))
  const least = Math.max(LEAST_SCORE, CUTOFF * (bestFirst(scored)[0]?.score ?? 0))
  return scored.filter(({ score }) => score >= least)
}
