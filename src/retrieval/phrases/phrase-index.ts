import { rarity, type Scored } from '../ranking.ts'
import { isConcept, normalise, type Terms, termsOf, worthOf } from './terms.ts'

const MAX_PHRASE_CHARS = 400
const MAX_KEYWORDS = 100
const NAME_STRENGTH = 0.7
/** A document with fewer phrases has nothing to repeat its words in, so each phrase counts for more. */
const TYPICAL_PHRASES = 12
/** The frequency at which a term gives half of its worth. */
const SATURATION = 0.9
const BEST_PHRASE = 0.5
const BEST_CONCEPTS = 0.6

/** Anything that can be searched for. Each of its texts is a phrase. */
export interface Document {
  names: string[]
  descriptions: string[]
  keywords: string[]
}

interface Weights {
  /** Per phrase, the worth of all its terms, and of its concepts alone. */
  ofPhrase: ArrayLike<number>
  ofConcepts: ArrayLike<number>
  /** Per document, the worth of its concepts, each as often as it comes up. */
  ofTheme: ArrayLike<number>
}

/** What a document has in common with a request. */
interface Tally {
  /** The worth of the shared terms, as BM25 counts it. */
  shared: number
  /** The part of the document's theme that the request touches. */
  theme: number
  /** How wholly the request says one phrase: in all its terms, and in its concepts alone. */
  bestPhrase: number
  bestConcepts: number
}

const at = (values: ArrayLike<number>, index: number) => values[index] ?? 0

function increase(values: Float32Array, index: number, amount: number): number {
  values[index] = at(values, index) + amount
  return at(values, index)
}

/** An inverted index that knows which terms share a phrase. A document's phrases are numbered in a row. */
export class PhraseIndex {
  #size = 0
  #documentOf: number[] = []
  #strengthOf: number[] = []
  #phrasesWith = new Map<string, number[]>()
  #weights: Weights | undefined

  static parse(json: string): PhraseIndex {
    const index = new PhraseIndex()
    const { size, documentOf, strengthOf, phrasesWith, weights } = JSON.parse(json)
    index.#size = size
    index.#documentOf = documentOf
    index.#strengthOf = strengthOf
    index.#phrasesWith = new Map(phrasesWith)
    index.#weights = weights
    return index
  }

  /** With its weights, since working them out would hold up the first search for tens of milliseconds. */
  serialise(): string {
    const [size, documentOf, strengthOf] = [this.#size, this.#documentOf, this.#strengthOf]
    const index = { size, documentOf, strengthOf, phrasesWith: [...this.#phrasesWith], weights: this.#weigh() }
    return JSON.stringify(index, (_key, value) => (value instanceof Float32Array ? [...value] : value))
  }

  has(term: string): boolean {
    return this.#phrasesWith.has(term)
  }

  add({ names, descriptions, keywords }: Document): void {
    const boost = Math.max(1, TYPICAL_PHRASES / (names.length + descriptions.length + keywords.length))
    for (const name of names) this.#addPhrase(name, NAME_STRENGTH * boost)
    for (const description of new Set(descriptions)) this.#addPhrase(description, boost)
    for (const keyword of keywords.slice(0, MAX_KEYWORDS)) this.#addPhrase(keyword, boost)
    this.#size++
    this.#weights = undefined
  }

  /** Every document that shares a term with the request, in no order. Documents are numbered as they were added. */
  score(terms: Terms): Scored<number>[] {
    this.#weights ??= this.#weigh()
    const { ofPhrase, ofConcepts, ofTheme } = this.#weights
    const worths = Array.from(terms, ([term, sureness]) => [term, sureness * this.#worthOfMatch(term)] as const)
    const tallies = new Map<number, Tally>()
    for (const [term, worth] of worths) {
      const phrases = this.#phrasesWith.get(term) ?? []
      this.#eachDocument(phrases, (document, frequency) => {
        const tally = tallies.get(document) ?? { shared: 0, theme: 0, bestPhrase: 0, bestConcepts: 0 }
        tally.shared += (worth * frequency) / (frequency + SATURATION)
        if (isConcept(term)) tally.theme += worth * frequency
        tallies.set(document, tally)
      })
    }
    const [inPhrase, inConcepts] = [new Float32Array(ofPhrase.length), new Float32Array(ofPhrase.length)]
    for (const [term, worth] of worths) {
      for (const phrase of this.#phrasesWith.get(term) ?? []) {
        const tally = tallies.get(at(this.#documentOf, phrase)) as Tally
        tally.bestPhrase = Math.max(tally.bestPhrase, whole(increase(inPhrase, phrase, worth), at(ofPhrase, phrase)))
        if (!isConcept(term)) continue
        const concepts = whole(increase(inConcepts, phrase, worth), at(ofConcepts, phrase))
        tally.bestConcepts = Math.max(tally.bestConcepts, concepts)
      }
    }
    return Array.from(tallies, ([document, { shared, theme, bestPhrase, bestConcepts }]) => {
      const evidence = shared + BEST_PHRASE * bestPhrase + BEST_CONCEPTS * bestConcepts
      return { item: document, score: evidence * (1 + theme / (ofTheme[document] || 1)) }
    })
  }

  #addPhrase(text: string, strength: number): void {
    const phrase = this.#documentOf.push(this.#size) - 1
    this.#strengthOf.push(strength)
    for (const term of termsOf(normalise(text.slice(0, MAX_PHRASE_CHARS))).keys()) {
      const phrases = this.#phrasesWith.get(term)
      if (phrases) phrases.push(phrase)
      else this.#phrasesWith.set(term, [phrase])
    }
  }

  #eachDocument(phrases: number[], visit: (document: number, frequency: number) => void): void {
    let frequency = 0
    for (let index = 0; index < phrases.length; index++) {
      const phrase = at(phrases, index)
      const document = at(this.#documentOf, phrase)
      frequency += at(this.#strengthOf, phrase)
      if (this.#documentOf[phrases[index + 1] ?? -1] === document) continue
      visit(document, frequency)
      frequency = 0
    }
  }

  /** Rarity included. At most 1 in an index of any size, so that scores can be held to a fixed bar. */
  #worthOfMatch(term: string): number {
    let documents = 0
    this.#eachDocument(this.#phrasesWith.get(term) ?? [], () => documents++)
    return worthOf(term) * (rarity(this.#size, documents) / rarity(this.#size, 1))
  }

  #weigh(): Weights {
    const ofPhrase = new Float32Array(this.#documentOf.length)
    const ofConcepts = new Float32Array(this.#documentOf.length)
    const ofTheme = new Float32Array(this.#size)
    for (const [term, phrases] of this.#phrasesWith) {
      const worth = this.#worthOfMatch(term)
      for (const phrase of phrases) increase(ofPhrase, phrase, worth)
      if (!isConcept(term)) continue
      for (const phrase of phrases) increase(ofConcepts, phrase, worth)
      this.#eachDocument(phrases, (document, frequency) => increase(ofTheme, document, worth * frequency))
    }
    return { ofPhrase, ofConcepts, ofTheme }
  }
}

/** The worth of a partly matched phrase, which stays low until nearly all of it matches. */
const whole = (matched: number, total: number) => matched * (matched / total) ** 2
