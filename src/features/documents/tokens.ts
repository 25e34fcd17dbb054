import { fold } from '../../store/full-text.ts'

// Chat history must find any substring, so it is indexed by pairs of characters throughout. In megabytes of English
// every pair is everywhere, so here only scripts that have no spaces are.

const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}ー'
const RUNS = new RegExp(`([${UNSPACED}]+)|\\d+|(?:(?![${UNSPACED}])\\p{L})+[+#]{0,2}`, 'gu')
const ENDING = /(?<=[a-z]{3})(ing|ed|es|e|(?<!s)s)$/

function tokensIn(text: string, withLastCharacter: boolean): string[] {
  const tokens: string[] = []
  for (const [run, unspaced] of fold(text).matchAll(RUNS)) {
    if (!unspaced) {
      tokens.push(run.replace(ENDING, ''))
      continue
    }
    let previous = ''
    for (const character of run) {
      if (previous) tokens.push(previous + character)
      previous = character
    }
    if (withLastCharacter || previous === run) tokens.push(previous)
  }
  return tokens
}

export const TOKENIZER = `tokenize = "ascii tokenchars '_+#'", prefix = '1'`

/** With each run's last character, every character begins some token. */
export const tokensOf = (text: string) => tokensIn(text, true).join(' ')

/** What to look for. Each piece is a substring of the folded text that it matches. */
export const piecesOf = (query: string) => [...new Set(tokensIn(query, false))]

export const asMatch = (piece: string) => (/^\P{ASCII}$/u.test(piece) ? `"${piece}"*` : `"${piece}"`)

export const shelfTag = (key: string) => `_s${Buffer.from(key).toString('hex')}`
export const documentTag = (id: number) => `_d${id}`
