import { Failure } from '../../core/failure.ts'
import { shortened } from '../../core/text.ts'

export interface Topic {
  label: string
  children: Topic[]
}

const MOST_TOPICS = 120
const MOST_LEVELS = 6
const LONGEST_LABEL = 80
const HEADING_RANKS = 7
const OUTLINE_LINE = /^(\s*)(?:(#{1,6})\s*|[-*+]\s+|•\s*|\d{1,3}(?:[.)]\s+|、\s*))(\S.*)$/

/** The tree that Markdown headings and nested lists describe, or undefined if the text is not such an outline. */
export function parseOutline(markdown: string): Topic | undefined {
  const top: Topic = { label: '思维导图', children: [] }
  const path = [{ rank: -1, topic: top }]
  let topics = 0
  for (const line of markdown.split(/\r\n?|\n/)) {
    const [, indent = '', hashes, text] = OUTLINE_LINE.exec(line) ?? []
    if (!text) continue
    const rank = hashes?.length ?? HEADING_RANKS + indent.replace(/[\t\u3000]/g, '    ').length
    while ((path.at(-1)?.rank ?? -1) >= rank) path.pop()
    if (++topics > MOST_TOPICS || path.length > MOST_LEVELS) {
      throw new Failure('limit', `思维导图最多 ${MOST_TOPICS} 个节点、${MOST_LEVELS} 层`, {
        hint: '精简大纲，或分成几张',
      })
    }
    const topic = {
      label: shortened(text.replace(/\*\*(.+?)\*\*|`(.+?)`/g, '$1$2').trim(), LONGEST_LABEL),
      children: [],
    }
    path.at(-1)?.topic.children.push(topic)
    path.push({ rank, topic })
  }
  if (topics < 3) return undefined
  return top.children.length === 1 ? top.children[0] : top
}
