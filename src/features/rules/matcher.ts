import { Failure } from '../../core/failure.ts'
import { simplified } from '../../core/simplified.ts'
import { fold } from '../../retrieval/tokens.ts'
import type { Content } from './content.ts'
import { punishes, type Terms } from './rule.ts'
import { WordFinder } from './word-finder.ts'

/** Spaces, the blank of braille, and marks that can be piled on any character. */
const SPACING = /[\s\p{Cc}\p{M}\u2800]+/gu
/** A shorter Latin word is too often part of an innocent one, as `av` is of `java`. */
const TELLING_LENGTH = 5

const EMAIL = /@[a-z\d.-]{1,60}/g
/** The number of a list's line, as in `1.VIP` or `2.cn`, and the names that code puts before such an ending. */
const NO_HOST = String.raw`(?<!(?:^|[^a-z\d.-])\d|\b(?:asp|vb|ado|java|this|self|style|rect|window|main))`
const LINK = new RegExp(
  [
    String.raw`[a-z]{2}:\/\/[^\s/]|magnet:\?|(?:ed2k|#小程序):\/\/`,
    String.raw`\bwww[.。点][a-z\d-]{1,63}[.。点][a-z]{2}`,
    String.raw`[a-z\d](?:\.|[。点]| ?\. |[([][.点][)\]])com(?![a-z\d])|\p{sc=Han}\.com(?![a-z\d])`,
    String.raw`[a-z\d]${NO_HOST}(?:\.|。| \. )cn(?![a-z\d])`,
    String.raw`[a-z\d](?<!(?:^|[^a-z\d.-])\d\d)${NO_HOST}\.(?:net|org|top|xyz|vip|cc|tv|icu|club|shop|site|fun|gg|ly|ltd|ink|pw|tk|wang|xin|asia)(?![a-z\d(])`,
    // Other endings are also those of files and of names in code, so they count only before a path.
    String.raw`[a-z\d]\.(?:io|me|co|im|app|dev|info|link|live|pro|ai|to|be|us|ru|jp|hk|tw|gl|la|cloud|online|store|work|win|tech|moe|art)\/[\w+]`,
    String.raw`\b\d{1,3}(?:\.\d{1,3}){3}(?::\d{2}|\/[a-z])`,
  ].join('|'),
  'u',
)

/** Without regard to width, case, invisible characters, or traditional against simplified. */
const simplify = (text: string) => simplified(fold(text))

const hasLink = (simple: string) =>
  LINK.test(simple.replace(EMAIL, (domain, at) => (/\w/.test(simple.charAt(at - 1)) ? '' : domain)))

/** Whether a Latin word that was found with the spaces taken out is a word of the text, as `sb` is not of `this book`. */
function standsAlone(word: string, simple: string): boolean {
  if (!/^[a-z]+$/.test(word) || (word.length >= TELLING_LENGTH && simple.includes(word))) return true
  return new RegExp(`(?<![a-z])${[...word].join(' ?')}(?![a-z])`).test(simple.replace(SPACING, ' '))
}

interface Pattern {
  test(text: string): boolean
}

/** The `words`, `pattern` and `link` of any number of rules. All their words are looked for in one pass. */
export class Matcher {
  readonly #byWord = new Map<string, Terms[]>()
  readonly #finder: WordFinder
  readonly #patterns: Map<Terms, Pattern>

  /** Throws `param` for a bad pattern, or a word with nothing visible in it. */
  static async of(all: Terms[]): Promise<Matcher> {
    const patterns = new Map<Terms, Pattern>()
    for (const terms of all) {
      if (terms.pattern)
        patterns.set(terms, (await import('../../core/linear-regex.ts')).compileRegex(terms.pattern, 'i'))
    }
    return new Matcher(all, patterns)
  }

  private constructor(all: Terms[], patterns: Map<Terms, Pattern>) {
    for (const terms of all) {
      for (const word of new Set(terms.words?.map((each) => simplify(each).replace(SPACING, '')))) {
        if (!word) throw new Failure('param', 'words：有一个词里只有看不见的字符')
        this.#byWord.set(word, [...(this.#byWord.get(word) ?? []), terms])
      }
    }
    this.#finder = new WordFinder(this.#byWord.keys())
    this.#patterns = patterns
  }

  /** Reads the content once, and gives the test of whether it meets a rule's conditions. */
  read({ text, mentions, hasCardLink }: Content): (terms: Terms) => boolean {
    const simple = simplify(text)
    const worded = this.#withWordsIn(simple)
    // Nobody is punished for the name of someone whom they mention.
    if (mentions) for (const terms of this.#withWordsIn(simplify(mentions))) if (!punishes(terms)) worded.add(terms)
    let isLinked: boolean | undefined
    return (terms) => {
      if (terms.words && !worded.has(terms)) return false
      if (terms.link) {
        isLinked ??= hasCardLink || hasLink(simple)
        if (!isLinked) return false
      }
      const pattern = this.#patterns.get(terms)
      return !pattern || pattern.test(text) || (simple !== text && pattern.test(simple))
    }
  }

  #withWordsIn(simple: string): Set<Terms> {
    const words = [...this.#finder.findIn(simple.replace(SPACING, ''))].filter((word) => standsAlone(word, simple))
    return new Set(words.flatMap((word) => this.#byWord.get(word) ?? []))
  }
}
