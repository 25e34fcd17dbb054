import { foldWidthAndCase } from '../core/text.ts'

// How every search cuts text. Chinese has no spaces, and a dictionary would miss names and slang, so it is cut into
// pairs of adjacent characters.

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`
const RUN = new RegExp(
  String.raw`([${UNSPACED}]+)|((?:[a-z\d]|(?![${UNSPACED}a-z\d])[\p{L}\p{N}])+)((?<=\p{L})[+#]{1,2})?`,
  'gu',
)
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u')
const SPACES = /[\s\p{Cc}]+/u
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu

/** A word, or a stretch of a script that is written without spaces. */
export interface Run {
  text: string
  isUnspaced: boolean
  /** The signs that end a word such as `c++` or `c#`. */
  signs: string
}

/** Text as search compares it: whatever its case and width, and without invisible characters. */
export const fold = (text: string): string => foldWidthAndCase(text).replace(INVISIBLE, '')

export const startsUnspaced = (text: string): boolean => STARTS_UNSPACED.test(text)

/** The runs of a folded text. Spaces and punctuation fall away. */
export function runsOf(folded: string): Run[] {
  const runs: Run[] = []
  for (let match = RUN.exec(folded); match; match = RUN.exec(folded)) {
    runs.push({ text: match[1] ?? match[2] ?? '', isUnspaced: match[1] !== undefined, signs: match[3] ?? '' })
  }
  return runs
}

/** `火锅店` gives `火锅` and `锅店`. A lone character stands for itself. */
export function pairsOf(text: string): string[] {
  const pairs: string[] = []
  let previous = ''
  for (const character of text) {
    if (previous) pairs.push(previous + character)
    previous = character
  }
  return pairs.length > 0 ? pairs : [text]
}

/** The same for storing: with the last character added, every character begins some token. */
export function indexedPairsOf(text: string): string[] {
  const pairs = pairsOf(text)
  const [, last] = pairs.at(-1) ?? ''
  if (last) pairs.push(last)
  return pairs
}

/** A sentence's distinct words and pairs. Each is a substring of the folded sentence. */
export function piecesOf(sentence: string): string[] {
  return [...new Set(runsOf(fold(sentence)).flatMap(({ text, isUnspaced }) => (isUnspaced ? pairsOf(text) : text)))]
}

/** What a person typed between spaces, folded, with its punctuation. */
export const keywordsOf = (query: string): string[] => fold(query).split(SPACES).filter(Boolean)
