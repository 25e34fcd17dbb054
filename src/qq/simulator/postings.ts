import { BoundedMap, MEBIBYTE } from './bounded.ts'

export interface Posting {
  id: string
  userId: number
  time: number
  text: string
  /** Names in `world.media`. */
  images: string[]
}

const BOUNDS = { count: 200, bytes: MEBIBYTE }

/** What the account puts up outside its chats. */
export class Postings {
  readonly notices = new BoundedMap<string, Posting & { groupId: number }>(BOUNDS)
  /** Who marked each essence message, by its id. */
  readonly essence = new BoundedMap<number, { messageId: number; operatorId: number; time: number }>(BOUNDS)
  readonly moods = new BoundedMap<string, Posting & { likes: number }>(BOUNDS)
  readonly favourites = new BoundedMap<string, Posting & { brief: string }>(BOUNDS)
  /** When the account last checked in, by group. */
  readonly signIns = new Map<number, number>()
  /** Names in `world.media`, by the group's or the account's number. */
  readonly avatars = new Map<number, string>()
  signature = ''
  #lastId = 0

  draft(userId: number, text: string, images: string[] = []): Posting {
    return { id: (++this.#lastId).toString(16).padStart(24, 'a'), userId, time: Date.now(), text, images }
  }
}

/** An announcement's text as QQ's web pages give it. */
export const asOnWebPage = (text: string) =>
  text.replaceAll('&', '&amp;').replaceAll('\n', '&#10;').replaceAll(' ', '&nbsp;')
