/**
 * Finds any of thousands of words in one pass, by their first two characters. The libraries for this cut the text into
 * graphemes first, which for Chinese takes many times longer than the search.
 */
export class WordFinder {
  readonly #byOpening = new Map<number, string[]>()
  readonly #hasLoneCharacters: boolean

  constructor(words: Iterable<string>) {
    let hasLoneCharacters = false
    for (const word of words) {
      hasLoneCharacters ||= word.length === 1
      const opening = word.length === 1 ? word.charCodeAt(0) : pairAt(word, 0)
      const alike = this.#byOpening.get(opening)
      if (alike) alike.push(word)
      else this.#byOpening.set(opening, [word])
    }
    this.#hasLoneCharacters = hasLoneCharacters
  }

  findIn(text: string): Set<string> {
    const found = new Set<string>()
    const look = (opening: number, at: number) => {
      const words = this.#byOpening.get(opening)
      if (words) for (const word of words) if (text.startsWith(word, at)) found.add(word)
    }
    for (let at = 0; at < text.length; at++) {
      if (this.#hasLoneCharacters) look(text.charCodeAt(at), at)
      if (at + 1 < text.length) look(pairAt(text, at), at)
    }
    return found
  }
}

/** Two characters as one small integer. Different pairs may share it. */
const pairAt = (text: string, at: number) => (text.charCodeAt(at) << 14) ^ text.charCodeAt(at + 1)
