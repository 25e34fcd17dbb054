import { foldWidthAndCase } from '../../core/text.ts'
import type { MessageEvent } from '../../qq/events.ts'
import { plainText } from '../../qq/segments.ts'

/** Whom a message is meant for, going by its segments alone. */
export interface Addressing {
  /** In the order written. */
  mentioned: number[]
  /** The author of the message that it quotes. */
  quoted: number | undefined
}

export function mentionsIn({ segments }: MessageEvent): number[] {
  return segments.flatMap(({ type, data }) => (type === 'at' && Number(data.qq)) || [])
}

export const addresseesOf = ({ mentioned, quoted }: Addressing): number[] =>
  quoted ? [...mentioned, quoted] : mentioned

/** Whether a message quotes or mentions anyone, @all included. */
export const isForSomeone = ({ segments }: MessageEvent, { quoted }: Addressing): boolean =>
  quoted !== undefined || segments.some(({ type }) => type === 'at')

/** How a message speaks to the bot beyond doubt, if it does. */
export function directReason({ chat, selfId }: MessageEvent, { mentioned, quoted }: Addressing) {
  if (chat.type === 'private') return 'private'
  if (mentioned.includes(selfId)) return 'mention'
  return quoted === selfId ? 'reply' : undefined
}

/** A Latin name must stand as a word: "bot" is not in "both". */
export function callsByName(message: MessageEvent, names: string[]): boolean {
  const text = foldWidthAndCase(plainText(message.segments))
  const joins = (a = '', b = '') => /^[a-z\d]{2}$/.test(a + b)
  return names.map(foldWidthAndCase).some((name) => {
    for (let at = name ? text.indexOf(name) : -1; at >= 0; at = text.indexOf(name, at + 1)) {
      if (!joins(text[at - 1], name[0]) && !joins(name.at(-1), text[at + name.length])) return true
    }
    return false
  })
}

/** More than a sticker, a laugh or a word of assent. */
export function hasSubstance({ segments }: MessageEvent): boolean {
  return new Set(plainText(segments).match(/[\p{L}\p{N}]/gu)).size >= 4
}
