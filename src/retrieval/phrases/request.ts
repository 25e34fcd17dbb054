import { ACTIONS } from './lexicon/actions.ts'
import { RELATED } from './lexicon/related.ts'
import { guessWord } from './misspelling.ts'
import { isQuestion, isStanding, moodOf } from './mood.ts'
import { PAYLOAD } from './patterns.ts'
import type { PhraseIndex } from './phrase-index.ts'
import { addTerm, isConcept, normalise, type Terms, termsOf } from './terms.ts'

const MAX_CHARS = 300
const ACTION_TERMS = Object.keys(ACTIONS).map((key) => `#${key.split(' ')[0]}`)

/** What a term counts for when it is only inferred, or stands in the payload. */
const SURENESS = { payload: 0.5, misspelt: 0.6, related: 0.25, web: 0.4 }

/** The score from which a match is more than chance. The less a message sounds like a request, the higher. */
const BAR = { asking: 1.3, unclear: 2, remark: 4 }

/** The more of a request's words no document has, the less it means that one of them matches. */
const FLOOR = { least: 0.8, whenAllStrange: 1.8 }

export interface Request {
  terms: Terms
  isQuestion: boolean
  /** It is a question, or asks to see something. */
  wantsAnswer: boolean
  /** It asks for something to be deleted or called off. */
  undoes: boolean
  /** It asks for something to be done from now on. */
  isStanding: boolean
  /** The least score of a match that is worth offering unasked. */
  bar: number
  /** The least score of a match that is more than a stray character or word in common. */
  floor: number
}

export function readRequest(query: string, index: PhraseIndex): Request {
  const text = normalise(query.slice(0, MAX_CHARS)).trim()
  const opening = PAYLOAD.exec(text)
  const head = opening ? text.slice(0, opening.index + opening[0].length) : text
  const terms = termsOf(head)
  const asks = isQuestion(head)
  const wantsAnswer = asks || terms.has('#get')
  const undoes = terms.has('#delete') || terms.has('#cancel')
  const namesAction = ACTION_TERMS.some((term) => terms.has(term))
  if (opening) for (const [term, sureness] of termsOf(text)) addTerm(terms, term, sureness * SURENESS.payload)

  const imply = (concepts: string[] | undefined, sureness: number) => {
    for (const concept of concepts ?? []) addTerm(terms, `#${concept}`, sureness)
  }
  const words = [...terms.keys()].filter((term) => /^[=?+]/.test(term))
  const strange = words.filter((term) => term[0] !== '=' && !index.has(term))
  for (const term of strange) if (term[0] === '?') imply(guessWord(term.slice(1)), SURENESS.misspelt)
  for (const [term, sureness] of [...terms]) {
    if (isConcept(term)) imply(RELATED[term.slice(1)]?.split(' '), sureness * SURENESS.related)
  }
  // A question about things that no tool mentions is one for the web.
  if (strange.length > 0 && (wantsAnswer || terms.has('#search'))) {
    imply(['internet', 'search'], SURENESS.web * (strange.length / words.length) ** 2)
  }
  const floor =
    FLOOR.least + (FLOOR.whenAllStrange - FLOOR.least) * Math.min(1, (1.5 * strange.length) / (words.length || 1))
  const bar = BAR[moodOf(head, namesAction)]
  return { terms, isQuestion: asks, wantsAnswer, undoes, isStanding: isStanding(text), bar, floor }
}
