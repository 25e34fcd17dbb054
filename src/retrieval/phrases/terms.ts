import { startsUnspaced } from '../tokens.ts'
import { findWords } from './lexicon.ts'
import { PATTERNS } from './patterns.ts'
import { unitsOf } from './words.ts'

/**
 * A text's terms, each with how sure it is, up to 1. A term's first character is its kind: `#` a concept, `=` a word
 * of the lexicon, `?` any other word, `.` a Chinese character, `+` two neighbours, `~` two
 * neighbours that the lexicon has accounted for already.
 */
export type Terms = Map<string, number>

const WORTH: Record<string, number> = { '#': 1, '=': 0.1, '?': 1.2, '.': 0.4, '+': 0.65, '~': 0.4 }
/** A lone character may be part of a word that the lexicon lacks. */
const LONE_CHARACTER = 0.7
/** A word of several concepts may mean only one of them. */
const AMBIGUITY = 0.3

type Standing = 'known' | 'filler' | 'unknown'

export const isConcept = (term: string): boolean => term[0] === '#'

/** What a match on a term is worth, before its rarity is counted. */
export const worthOf = (term: string): number => WORTH[term.charAt(0)] ?? 0

export function addTerm(terms: Terms, term: string, weight = 1): void {
  terms.set(term, Math.max(weight, terms.get(term) ?? 0))
}

/** Lower case and half width, with camelCase taken apart. */
export function normalise(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/(?<=[a-z]{2})(?=[A-Z][a-z]{2})(?<!Git|One|Nap|You|Tik)/g, ' ')
    .toLowerCase()
}

export function termsOf(normalised: string): Terms {
  const terms: Terms = new Map()
  let text = normalised
  for (const [shape, ...concepts] of PATTERNS) {
    text = text.replace(shape, () => {
      for (const concept of concepts) addTerm(terms, `#${concept}`)
      return ','
    })
  }
  for (const clause of text.split(/[,.;:!?。、]/)) addClause(terms, unitsOf(clause))
  return terms
}

function addClause(terms: Terms, units: string[]): void {
  const standings = units.map((): Standing => 'unknown')
  for (const { start, end, spelling, concepts } of findWords(units)) {
    standings.fill(concepts.length > 0 ? 'known' : 'filler', start, end)
    const sureness = (spelling.length === 1 ? LONE_CHARACTER : 1) / concepts.length ** AMBIGUITY
    for (const concept of concepts) addTerm(terms, `#${concept}`, sureness)
    if (concepts.length > 0) addTerm(terms, `=${spelling}`)
  }
  for (const [index, unit] of units.entries()) {
    const [here, next] = [standings[index], standings[index + 1]]
    if (startsUnspaced(unit) && here !== 'filler') addTerm(terms, `.${unit}`)
    else if (here === 'unknown' && !/^\d+$/.test(unit)) addTerm(terms, `?${unit}`)
    if (!next) continue
    const isLoose = here === 'filler' || next === 'filler' || (here === 'known' && next === 'known')
    addTerm(terms, `${isLoose ? '~' : '+'}${unit} ${units[index + 1]}`)
  }
}
