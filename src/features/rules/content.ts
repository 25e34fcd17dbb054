import { readCard } from '../../qq/cards.ts'
import { forwardIn } from '../../qq/resources.ts'
import { plainText, type Segment } from '../../qq/segments.ts'
import { asText } from '../../qq/values.ts'

/** What a rule's conditions are tested on. */
export interface Content {
  text: string
  /** The names and numbers of the people mentioned. */
  mentions: string
  /** A card leads somewhere, whatever its address looks like. */
  hasCardLink: boolean
}

const MARKDOWN_PICTURE = /!\[[^\]]{0,200}\]\([^)]{0,2000}\)/g

export const textContent = (text: string): Content => ({ text, mentions: '', hasCardLink: false })

export const joinContent = (parts: Content[]): Content => ({
  text: parts.flatMap(({ text }) => text || []).join('\n'),
  mentions: parts.flatMap(({ mentions }) => mentions || []).join('，'),
  hasCardLink: parts.some(({ hasCardLink }) => hasCardLink),
})

/** What can be read in a message without fetching anything. A picture's address is no part of it. */
export function contentOf(segments: readonly Segment[], nameOf?: (userId: number) => string): Content {
  // Joined first, so that a face in the middle of a word does not hide it.
  const parts = [textContent(plainText(segments))]
  for (const segment of segments) {
    const { type, data } = segment
    if (type === 'at') {
      const name = asText(data.name) || nameOf?.(Number(data.qq)) || ''
      parts.push({ ...textContent(''), mentions: `${name}，${data.qq}` })
    } else if (type === 'json' || type === 'xml') {
      const { title, summary, url, forwardId } = readCard(segment)
      if (!forwardId) parts.push(cardContent(url, title, summary))
    } else if (type === 'share' || type === 'music') parts.push(cardContent(data.url, data.title, data.content))
    else if (type === 'markdown') parts.push(textContent(asText(data.content).replace(MARKDOWN_PICTURE, '')))
    else if (type === 'file') parts.push(textContent(asText(data.name ?? data.file).replaceAll('.', ' ')))
    else for (const item of forwardIn(segment)?.items ?? []) parts.push(contentOf(item.segments))
  }
  return joinContent(parts)
}

function cardContent(url: unknown, ...words: unknown[]): Content {
  return { ...joinContent([...words, url].map((each) => textContent(asText(each)))), hasCardLink: Boolean(url) }
}

/** QQ puts the group's question before the applicant's answer, and the question often holds the very word. */
export function answerIn(comment: string): string {
  // An invited guest has answered nothing, and the inviter's number must not pass for an answer.
  if (/^由群成员 \d+ 邀请$/.test(comment)) return ''
  if (!/^问题[:：]/.test(comment)) return comment
  const question = /\n答案[:：]/.test(comment) ? /(?:^|\n)问题[:：].*?\n答案[:：]/gs : /^问题[:：].*?(?:答案[:：]|$)/s
  return comment.replace(question, '\n').trim()
}
