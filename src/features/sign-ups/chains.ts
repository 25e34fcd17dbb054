import { simplified } from '../../core/simplified.ts'
import { fold } from '../../retrieval/tokens.ts'

export interface Chain {
  /** What stands above the numbered lines, less the word 接龙. */
  heading: string
  /** That word was there. */
  isCalledOne: boolean
  lines: string[]
}

const MARKED = /^\s*(\d{1,3})(?:\s*[.、,:)。]|\s)\s*(?!\d+(?:\D|$)(?<!\d{5}\D?))([^\s.、].*)$/
const UNMARKED = /^\s*(\d{1,3})(?![人个位大点号楼])(\p{L}.*)$/u
/** Where the next number starts, when a list is written on one line. */
const NEXT_MARKED = /(?<=\S)[ ,;]+(?=\d{1,3}[.、)](?!\d))/
const NEXT_UNMARKED = /(?<=\S) +(?=\d{1,3}(?![人个位大点号楼])\p{L})/u

/** A message with numbered lines, as when a 接龙 is copied and one line added. */
export function readChain(text: string): Chain | undefined {
  const plain = text.replace(/[①-⑳]/g, ' $&.').normalize('NFKC')
  if (!/\d/.test(plain)) return undefined
  return chainIn(plain, MARKED, NEXT_MARKED) ?? chainIn(plain, UNMARKED, NEXT_UNMARKED)
}

function chainIn(text: string, line: RegExp, next: RegExp): Chain | undefined {
  const rows = text.split(/[\r\n]+/).flatMap((row) => row.split(next))
  const parsed = rows.map((row) => line.exec(row))
  const numbered = parsed.filter((match) => match !== null)
  // With no mark after them, only numbers that count up make a list.
  if (numbered.length === 0 || (line === UNMARKED && numbered.some(([, number], at) => Number(number) !== at + 1)))
    return undefined
  const above = simplified(fold(rows.slice(0, parsed.findIndex(Boolean)).join(' ')))
  const heading = above.replace(/#?接龙:?/g, '').trim()
  return { heading, isCalledOne: above.includes('接龙'), lines: numbered.map(([, , words = '']) => words.trim()) }
}
