const RULE = /^\|(\s*:?-+:?\s*\|)+\s*$/
const LONGEST_HEADER = 1000

/** Finds, for places in a Markdown text that come in order, the header of the table that each is inside. */
export class TableHeaders {
  readonly #text: string
  #lineStart = 0
  #previous = ''
  #header = ''

  constructor(text: string) {
    this.#text = text
  }

  /** The header row and its rule, to go before what starts there. Empty outside a table's body. */
  at(offset: number): string {
    const text = this.#text
    for (let end = text.indexOf('\n', this.#lineStart); end >= 0 && end < offset; end = text.indexOf('\n', end + 1)) {
      const line = text.slice(this.#lineStart, end)
      if (!line.startsWith('|')) this.#header = ''
      else if (!this.#header && this.#previous.startsWith('|') && RULE.test(line))
        this.#header = `${this.#previous.slice(0, LONGEST_HEADER)}\n${line.slice(0, LONGEST_HEADER)}\n`
      this.#previous = line
      this.#lineStart = end + 1
    }
    if (text[this.#lineStart] !== '|') return ''
    // A part may also begin between the header and its rule.
    const isAtRule = !this.#header && this.#previous.startsWith('|') && /^\|\s*:?-/.test(text.slice(offset, offset + 5))
    return isAtRule ? `${this.#previous.slice(0, LONGEST_HEADER)}\n` : this.#header
  }
}
