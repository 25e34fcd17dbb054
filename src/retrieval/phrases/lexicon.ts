import { ACTIONS } from './lexicon/actions.ts'
import { FILLER } from './lexicon/filler.ts'
import { QQ } from './lexicon/qq.ts'
import { THINGS } from './lexicon/things.ts'
import { WORLD } from './lexicon/world.ts'
import { spell, unitsOf } from './words.ts'

const LONGEST_WORD = 6

/** A known word among a text's units. Filler has no concepts. */
export interface Word {
  start: number
  end: number
  spelling: string
  concepts: string[]
}

let conceptsByWord: Map<string, string[]> | undefined

/** In the tables a key names one or more concepts, and its value lists the words for them; `-` joins a phrase. */
export function lexicon(): Map<string, string[]> {
  if (conceptsByWord) return conceptsByWord
  conceptsByWord = new Map()
  for (const table of [{ '': FILLER }, ACTIONS, QQ, THINGS, WORLD]) {
    for (const [key, words] of Object.entries(table)) {
      const concepts = key ? key.split(' ') : []
      for (const word of words.split(/\s+/)) {
        const spelling = /[a-z]/.test(word) ? unitsOf(word).reduce(spell) : word
        const known = conceptsByWord.get(spelling)
        conceptsByWord.set(spelling, known ? [...new Set([...known, ...concepts])] : concepts)
      }
    }
  }
  return conceptsByWord
}

/** The known words in a text, leaving out any that lies inside a longer one: 发言 is not 发. */
export function findWords(units: string[]): Word[] {
  const known = lexicon()
  const words: Word[] = []
  let covered = 0
  for (let start = 0; start < units.length; start++) {
    let longest: Word | undefined
    let spelling = ''
    for (const [offset, unit] of units.slice(start, start + LONGEST_WORD).entries()) {
      spelling = spell(spelling, unit)
      const concepts = known.get(spelling)
      if (concepts) longest = { start, end: start + offset + 1, spelling, concepts }
    }
    if (!longest || longest.end <= covered) continue
    words.push(longest)
    covered = longest.end
  }
  return words
}
