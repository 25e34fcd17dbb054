import { setImmediate as breathe } from 'node:timers/promises'
import type { StoredMessage } from '../../history/tables.ts'
import { type Digest, fingerprintOf } from './store.ts'

/** With the instructions and the answer, a part fits a window of 8,192 tokens. */
export const PART_TOKENS = 4500
const SPEAKER_TOKENS = 16

export interface Part {
  messages: StoredMessage[]
  stored?: Digest
  isOpen?: boolean
}

export const fingerprintOfMessages = (messages: readonly StoredMessage[]): string =>
  fingerprintOf(messages.map(({ record }) => record))

/** Puts every message in one part: a stored one wherever its messages are still exactly these, else a new one. */
export async function divide(
  messages: readonly StoredMessage[],
  stored: readonly Digest[],
  tokensOf: (message: StoredMessage) => number,
): Promise<Part[]> {
  const byFirst = new Map<number, Digest[]>()
  for (const digest of stored) byFirst.set(digest.first, [...(byFirst.get(digest.first) ?? []), digest])
  const storedAt = (start: number, { record }: StoredMessage) =>
    byFirst
      .get(record)
      ?.find(
        ({ count, fingerprint, is_open }) =>
          (!is_open || start + count === messages.length) &&
          fingerprint === fingerprintOfMessages(messages.slice(start, start + count)),
      )

  const parts: Part[] = []
  let growing: { part: Part; tokens: number; speakers: Set<number> } | undefined
  for (let index = 0, message = messages[0]; message; message = messages[index]) {
    const found = storedAt(index, message)
    if (found) {
      parts.push({ messages: messages.slice(index, index + found.count), stored: found })
      growing = undefined
      index += found.count
      continue
    }
    const { userId } = message.sender
    const tokens = tokensOf(message)
    const addedTo = (speakers: Set<number>) => tokens + (speakers.has(userId) ? 0 : SPEAKER_TOKENS)
    if (!growing || growing.tokens + addedTo(growing.speakers) > PART_TOKENS) {
      growing = { part: { messages: [] }, tokens: 0, speakers: new Set() }
      parts.push(growing.part)
      await breathe()
    }
    growing.tokens += addedTo(growing.speakers)
    growing.speakers.add(userId)
    growing.part.messages.push(message)
    index++
  }
  if (growing) growing.part.isOpen = growing.tokens < PART_TOKENS / 8
  return parts
}
