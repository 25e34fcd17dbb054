import { foldWidthAndCase } from '../../core/text.ts'
import type { MessageEvent } from '../../qq/events.ts'
import { plainText } from '../../qq/segments.ts'

export const CONDITION_TYPES = ['person', 'thread', 'open_question', 'topic', 'at'] as const

export interface Condition {
  type: (typeof CONDITION_TYPES)[number]
  people?: number[]
  message_id?: number
  keywords?: string[]
  /** A topic in words. Only the model can judge it, so any message passes. */
  watch?: string
  minutes?: number
}

/** Whether a message meets the conditions. `at` is met by the clock, not by messages. */
export function matches(when: Condition[], match: 'any' | 'all', message: MessageEvent): boolean {
  const verdicts = when.filter(({ type }) => type !== 'at').map((condition) => meets(condition, message))
  return verdicts.includes(true) && (match === 'any' || !verdicts.includes(false))
}

function meets({ type, people, message_id, keywords, watch }: Condition, { sender, segments }: MessageEvent): boolean {
  if (type === 'person') return people?.includes(sender.userId) ?? false
  const replies = segments.some(({ type, data }) => type === 'reply' && Number(data.id) === message_id)
  if (type === 'thread') return replies
  const text = foldWidthAndCase(plainText(segments))
  return (
    replies ||
    (keywords?.length ? keywords.some((keyword) => text.includes(foldWidthAndCase(keyword))) : Boolean(watch))
  )
}
