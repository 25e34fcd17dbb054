import { fold, indexedPairsOf, pairsOf, runsOf } from './tokens.ts'

// An FTS5 format for long texts, such as documents. In megabytes of English every pair of letters is everywhere, so
// words are stored as stems, and only unspaced scripts as pairs. Changing what is stored needs a migration.

export const WORD_INDEX_OPTIONS = `tokenize = "ascii tokenchars '_+#'", prefix = '1'`

const DIGITS_OR_LETTERS = /\d+|\p{L}+[+#]*/gu
/** Endings are only cut off, so a stem is still a substring of its word. */
const ENDING = /(?<=[a-z]{3})(ing|ed|es|e|(?<!s)s)$/

function tokensOf(text: string, cutUnspaced: (run: string) => string[]): string[] {
  const tokens: string[] = []
  for (const run of runsOf(fold(text))) {
    if (run.isUnspaced) for (const pair of cutUnspaced(run.text)) tokens.push(pair)
    else for (const word of (run.text + run.signs).match(DIGITS_OR_LETTERS) ?? []) tokens.push(word.replace(ENDING, ''))
  }
  return tokens
}

/** What to insert into the FTS5 table for a text. */
export const indexedWords = (text: string): string => tokensOf(text, indexedPairsOf).join(' ')

/** What to look for. Each is a substring of the folded text that it matches. */
export const queryTokens = (query: string): string[] => [...new Set(tokensOf(query, pairsOf))]

/** A MATCH expression for one of them. A lone Chinese character is the start of a pair. */
export const matchToken = (token: string): string => (/^\P{ASCII}$/u.test(token) ? `"${token}"*` : `"${token}"`)
