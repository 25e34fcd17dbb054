import { hash } from 'node:crypto'
import { type Chat, groupChat, privateChat } from '../../chat.ts'
import type { Message } from '../../events.ts'
import { plainText } from '../../segments.ts'

/** What tells a message from another that comes under the same id. */
export interface Sighting {
  /** The implementation's id for it. */
  wireId: number
  chat: Chat
  /** Unix seconds, or 0 if QQ's own time for it is unknown. */
  time: number
  senderId: number
  /** Of its words, since links and names change from one reading to the next. Empty if it has no segments. */
  digest: string
}

/** A sighting that has been given its id. */
export interface Known extends Sighting {
  id: number
}

export function sightingOf({ id, sender, segments }: Message, chat: Chat, time: number): Sighting {
  const digest = segments.length > 0 ? hash('sha256', plainText(segments).replace(/\s/g, '')).slice(0, 6) : ''
  return { wireId: id, chat, time, senderId: sender.userId, digest }
}

export const isAlike = (a: Sighting, b: Sighting) =>
  a.chat.type === b.chat.type &&
  a.chat.id === b.chat.id &&
  a.senderId === b.senderId &&
  a.digest === b.digest &&
  (a.time === b.time || !a.time || !b.time)

/** A key ends with this, and then with a number that sets it apart from its twins. It sorts by chat and time. */
export const spell = ({ chat, time, senderId, digest, wireId }: Sighting) =>
  [chat.type, chat.id, time, senderId, digest, wireId].join(':')

export function readKey({ id, key }: { id: number; key: string }): Known {
  const [type, chatId, time, senderId, digest = '', wireId] = key.split(':').slice(-7)
  const chat = (type === 'group' ? groupChat : privateChat)(Number(chatId))
  return { id, chat, time: Number(time), senderId: Number(senderId), digest, wireId: Number(wireId) }
}
