import { simplified } from '../../core/simplified.ts'
import { foldWidthAndCase } from '../../core/text.ts'
import type { Member } from '../../qq/roster.ts'

export type Named = Pick<Member, 'userId' | 'card' | 'nickname'>

/** Where a text names someone. A name that several people share has no `userId`. */
export interface Naming {
  start: number
  end: number
  userId: number | undefined
}

const NUMBER = /@\d+|\d{5,}(?![\d秒分])/g
const OWN_LABEL = '(?=(?:自己)?的?群?(?:名片|昵称|名字|头衔))'
const ME = new RegExp(`(?<=把)我(?!们)|我${OWN_LABEL}`, 'g')
const YOU = new RegExp(`你${OWN_LABEL}`, 'g')

/** The one spelling in which a message and the names in it are compared. */
export const fold = (text: string): string => simplified(foldWidthAndCase(text).replace(/[\p{Co}\p{Cf}]/gu, ''))

/** Everyone whom a folded text names: by number, by a whole name or by one word of it. The longest name wins. */
export function namingsIn(text: string, members: readonly Named[], callerId?: number, selfId?: number): Naming[] {
  const found: Naming[] = []
  const add = (start: number, length: number, userId: number | undefined) => {
    const end = start + length
    if (!found.some((other) => other.start < end && start < other.end)) found.push({ start, end, userId })
  }
  for (const match of text.matchAll(NUMBER)) add(match.index, match[0].length, Number(match[0].replace('@', '')))

  const whole = bearersOf(text, members, (name) => [name])
  const partial = bearersOf(text, members, (name) => name.match(/\p{sc=Han}{2,}|[a-z]{3,}/gu) ?? [])
  for (const [name, bearers] of [...new Map([...partial, ...whole])].sort(([a], [b]) => b.length - a.length)) {
    for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + name.length)) {
      const isInsideWord = /^[a-z]{2}$/.test(text.slice(at - 1, at + 1)) || endsInsideWord(text, at + name.length)
      if (!isInsideWord) add(at, name.length, bearers.size === 1 ? [...bearers][0] : undefined)
    }
  }
  for (const { index } of text.matchAll(ME)) add(index, 1, callerId)
  for (const { index } of text.matchAll(YOU)) add(index, 1, selfId)
  return found.sort((a, b) => a.start - b.start)
}

const endsInsideWord = (text: string, end: number) => /^(?:[a-z]{2}|\d{2})$/.test(text.slice(end - 1, end + 1))

function bearersOf(text: string, members: readonly Named[], spellings: (name: string) => string[]) {
  const bearers = new Map<string, Set<number>>()
  for (const { userId, card, nickname } of members) {
    for (const name of [card, nickname].flatMap((each) => spellings(fold(each).trim()))) {
      // A name of one character is found in too many sentences that do not mean its bearer.
      if (name.length > 1 && text.includes(name)) bearers.set(name, (bearers.get(name) ?? new Set()).add(userId))
    }
  }
  return bearers
}
