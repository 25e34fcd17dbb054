import { createHash } from 'node:crypto'
import QuickLRU from 'quick-lru'

// QQ's official API knows people and groups by OpenID. Inside baibao each goes by a short id: a number of 15 digits,
// where a QQ number has at most 11. Stored rows hold these ids, so the way they are made can never change.

const LOWEST = 10n ** 14n
const SPAN = 9n * LOWEST

/** The OpenIDs that this process has met, in its configuration, in arguments and in events. */
const met = new QuickLRU<number, string>({ maxSize: 20_000 })

export const isOpenId = (text: string): boolean => /^[\da-f]{32}$/i.test(text)

export const isShortId = (id: number): boolean => id >= LOWEST && id < LOWEST + SPAN

/** It depends on nothing but the OpenID, so it outlasts the database. */
export function shortIdOf(openId: string): number {
  const spelling = isOpenId(openId) ? openId.toUpperCase() : openId
  const id = Number(LOWEST + (createHash('sha256').update(spelling).digest().readBigUInt64BE() % SPAN))
  if (!met.has(id)) met.set(id, spelling)
  return id
}

/** The first OpenID that this process met with that short id. */
export const openIdOf = (id: number): string | undefined => met.get(id)

/** Text with each OpenID in it as its short id. */
export const withShortIds = (text: string): string =>
  text.replace(/\b[\da-f]{32}\b/gi, (openId) => String(shortIdOf(openId)))
