import { distance } from 'fastest-levenshtein'
import { lexicon } from './lexicon.ts'

/** Shorter words are too often one letter from another real word, or the start of one. */
const SHORTEST_GUESSED = 6

const sorted = (word: string) => [...word].sort().join('')

function resembles(unknown: string, word: string): boolean {
  if (word[0] !== unknown[0] || word.includes(' ')) return false
  if (word.length >= SHORTEST_GUESSED && unknown.startsWith(word)) return true
  if (Math.abs(word.length - unknown.length) > 1) return false
  const edits = distance(word, unknown)
  return edits === 1 || (edits === 2 && sorted(word) === sorted(unknown))
}

/** The concepts of the word that this one is, but for an ending, one wrong letter or two swapped ones. */
export function guessWord(unknown: string): string[] | undefined {
  if (unknown.length < SHORTEST_GUESSED) return undefined
  for (const [word, concepts] of lexicon()) if (resembles(unknown, word)) return concepts
  return undefined
}
