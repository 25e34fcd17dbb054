import { indexedPairsOf, keywordsOf, pairsOf, piecesOf } from './tokens.ts'

// An FTS5 format for short texts, such as messages and memories, in which any substring can be found. SQLite's own
// tokenizers miss a Chinese word of one or two characters. Here all text is stored as pairs of adjacent characters, so
// a substring is a phrase of pairs and a single character is a prefix. Changing what is stored needs a migration.

/** The options of an FTS5 table whose columns hold `indexed` text and `tag`s. */
export const FULL_TEXT_OPTIONS = `tokenize = "ascii tokenchars '_'", prefix = '1'`

/** Each character of a query costs one more scan of the index, during which nothing else runs. */
export const MAX_QUERY_CHARS = 64

const ASCII_PUNCTUATION = /[!-/:-@[-`{-~]/g
const TO_FULL_WIDTH = 0xfee0
const MOST_ALTERNATIVES = 64

/** FTS5 splits at ASCII punctuation, so it is stored in its full-width form and `C++` stays findable. */
const widenPunctuation = (text: string) =>
  text.replace(ASCII_PUNCTUATION, (mark) => String.fromCharCode(mark.charCodeAt(0) + TO_FULL_WIDTH))

/** What to insert into the FTS5 table for a text. */
export function indexed(text: string): string {
  return keywordsOf(text)
    .map((keyword) => indexedPairsOf(widenPunctuation(keyword)).join(' '))
    .join(' ')
}

/**
 * A token that no text can produce, to insert beside it and to require in a query: `tag('u', 20003)`. Leave the
 * account out of it, since rows can pass from one account to another.
 */
export const tag = (kind: string, id: number): string => `_${kind}${id}`

function phrase(substring: string): string {
  const quoted = `"${pairsOf(widenPunctuation(substring)).join(' ')}"`
  return [...substring].length === 1 ? `${quoted}*` : quoted
}

/** A MATCH expression for rows that contain every keyword of the query and carry every tag. Empty if there is neither. */
export function matchAll(query: string, tags: readonly string[] = []): string {
  return [...new Set(keywordsOf(query).map(phrase)), ...tags].join(' AND ')
}

/** The same for any one of several wordings. A blank one counts only if all are. */
export function matchEither(wordings: readonly string[], tags: readonly string[]): string {
  const each = wordings.map((wording) => matchAll(wording)).filter(Boolean)
  return [...(each.length > 0 ? [`(${each.join(' OR ')})`] : []), ...tags].join(' AND ')
}

/** A MATCH expression for rows that share any word or pair with a sentence. Empty if it has none. */
export function matchAny(sentence: string): string {
  return piecesOf(sentence).slice(0, MOST_ALTERNATIVES).map(phrase).join(' OR ')
}
