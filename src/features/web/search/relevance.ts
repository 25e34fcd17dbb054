import { foldWidthAndCase } from '../../../core/text.ts'
import type { Hit } from '../provider.ts'

/** Low enough for a chatty question, and above what matching one word of four gives. */
const LEAST_COVERAGE = 0.3

const OPERATOR = /(^|\s)(-\S+|(site|filetype|lang|before|after):\S+)/g
const FILLER =
  /请问|帮我|一下|为什么|什么|怎么样|怎么|怎样|如何|多少|哪些|哪里|有没有|是不是|[的了吗呢是]|\b(the|an?|of|to|in|on|for|and|or|is|are|do|does|i|how|what|why|who|when)\b/g
const UNSPACED_RUN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー]+/gu
const WORD = /[\p{L}\p{N}]+/gu

/** Whether results share enough of the query's words. An engine that suspects a robot answers with others' results. */
export function areRelated(query: string, hits: Hit[]): boolean {
  const wanted = foldWidthAndCase(query).replace(OPERATOR, ' ').replace(FILLER, ' ')
  const found = foldWidthAndCase(hits.map(({ title, snippet, url }) => `${title} ${snippet} ${url}`).join(' '))

  // A Chinese word is about two characters, each of which counts if it is found beside its neighbour.
  const characters = (wanted.match(UNSPACED_RUN) ?? []).flatMap((run) => {
    const letters = [...run]
    const hasPairAt = (index: number) =>
      letters[index] && letters[index + 1] && found.includes(`${letters[index]}${letters[index + 1]}`)
    return letters.map((_, index) =>
      letters.length === 1 ? found.includes(run) : hasPairAt(index - 1) || hasPairAt(index),
    )
  })
  // A word's start stands for its inflections.
  const words = (wanted.replace(UNSPACED_RUN, ' ').match(WORD) ?? []).map((word) =>
    new RegExp(`(?<![a-z])${[...word].slice(0, 6).join('')}`, 'u').test(found),
  )
  const covered = characters.filter(Boolean).length / 2 + words.filter(Boolean).length
  return covered >= LEAST_COVERAGE * (characters.length / 2 + words.length)
}
