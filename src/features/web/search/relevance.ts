import { coverage } from '../../../retrieval/ranking.ts'
import { fold } from '../../../retrieval/tokens.ts'
import type { Hit } from '../provider.ts'

/** Low enough for a chatty question, and above what matching one word of four gives. */
const LEAST_COVERAGE = 0.3

const OPERATOR = /(^|\s)(-\S+|(site|filetype|lang|before|after):\S+)/g
const FILLER =
  /请问|帮我|一下|为什么|什么|怎么样|怎么|怎样|如何|多少|哪些|哪里|有没有|是不是|[的了吗呢是]|\b(the|an?|of|to|in|on|for|and|or|is|are|do|does|i|how|what|why|who|when)\b/g

/** Whether results share enough of the query's words. An engine that suspects a robot answers with others' results. */
export function areRelated(query: string, hits: Hit[]): boolean {
  const wanted = fold(query).replace(OPERATOR, ' ').replace(FILLER, ' ')
  const found = fold(hits.map(({ title, snippet, url }) => `${title} ${snippet} ${url}`).join(' '))
  return coverage(wanted, found) >= LEAST_COVERAGE
}
