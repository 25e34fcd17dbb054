import { MINUTE } from '../../core/time.ts'
import type { StoredMessage } from '../../history/tables.ts'
import { quotedId } from '../../history/transcript.ts'
import type { Message, Sender } from '../../qq/events.ts'
import { displayName } from '../../qq/roster.ts'
import { fold } from '../../retrieval/tokens.ts'
import { type Chain, type Reply, readParty } from './replies.ts'
import type { SignUp } from './store.ts'

export interface Entry {
  /** Absent for someone whom another put on a copied list. */
  userId?: number
  name: string
  people: number
  choices: number[]
  remark?: string
  /** The message that it last came from. */
  messageId: number
}

const keyOf = (text: string) => fold(text).replace(/\s/g, '')
export const namesOf = ({ card, nickname }: Sender) => [card, nickname].map(keyOf).filter(Boolean)
const isNamedIn = (line: string, names: string[]) =>
  names.some((name) => keyOf(line).startsWith(name) && !/^[a-z\d](?![人个位大])/.test(fold(line).slice(name.length)))

/** One sign-up's list, as it stands after the messages so far. */
export class List {
  readonly signUp: SignUp
  /** In order of joining. The key is a QQ number, or the line of someone who has none. */
  readonly entries = new Map<number | string, Entry>()
  /** Those whose latest reply may have been meant for it, and was not counted. */
  readonly unsure = new Map<number, { name: string; messageId: number }>()
  /** The messages that are about it, with the choices of those that are votes. */
  readonly related = new Map<number, number[]>()
  lastSpoken: { index: number; time: number }
  /** Each line of a copied list that has been seen, and whose entry it is. */
  readonly #lines = new Map<string, number | string>()
  /** Of all who replied or recalled something. A copy that still lists them brings nobody back. */
  readonly knownNames = new Set<string>()

  constructor(signUp: SignUp) {
    this.signUp = signUp
    this.related.set(signUp.announcement, [])
    this.lastSpoken = { index: Number.NEGATIVE_INFINITY, time: signUp.openedAt }
  }

  covers({ record, time }: StoredMessage): boolean {
    const { afterRecord, lastRecord, openedAt, closesAt } = this.signUp
    // What was missed before it opened can be stored after.
    const hasBegun = record > afterRecord && +time > openedAt - MINUTE
    return hasBegun && (lastRecord === null ? +time < closesAt : record <= lastRecord)
  }

  /** Whether the reply makes sense from this person at all. */
  accepts(reply: Reply, message: Message): boolean {
    if (reply.kind === 'second') return Boolean(this.related.get(quotedId(message) ?? 0)?.length)
    return reply.kind === 'join' || reply.kind === 'vote' || this.entries.has(message.sender.userId)
  }

  apply(reply: Reply, message: Message): void {
    const { sender, id: messageId } = message
    const { userId } = sender
    const names = namesOf(sender)
    const earlier = this.entries.get(userId)
    const seconded = reply.kind === 'second' ? this.related.get(quotedId(message) ?? 0) : undefined
    const choices = reply.kind === 'vote' ? reply.choices : (seconded ?? [])
    if (choices.length > 1 && !this.signUp.isMultiple) {
      this.doubt(message)
      return
    }
    this.unsure.delete(userId)
    this.related.set(messageId, choices)
    for (const name of names) this.knownNames.add(name)
    for (const [key, { name }] of this.entries)
      if (typeof key === 'string' && isNamedIn(name, names)) this.entries.delete(key)
    if (reply.kind === 'withdraw') this.entries.delete(userId)
    else {
      const people = ('people' in reply ? reply.people : undefined) ?? earlier?.people ?? 1
      const remark = ('remark' in reply ? reply.remark : undefined) ?? earlier?.remark
      this.entries.set(userId, { userId, name: displayName(sender), people, choices, remark, messageId })
    }
  }

  doubt({ sender, id }: Message): void {
    this.unsure.set(sender.userId, { name: displayName(sender), messageId: id })
  }

  /** Whether numbered lines are this list, and not a recipe or another 接龙. */
  isCopiedIn({ heading, lines }: Chain, sender: Sender): boolean {
    const { title, options } = this.signUp
    if (options.length > 0) return false
    const isOwnLine = (line: string) => line === '我' || isNamedIn(line, namesOf(sender))
    const hasOwnLine = lines.some(({ text }) => isOwnLine(text))
    if (keyOf(heading).includes(keyOf(title)))
      return hasOwnLine || this.#lines.size > 0 || lines.length <= this.entries.size + 1
    if (lines.some(({ text }) => this.#lines.has(keyOf(text)))) return true
    const listsEntrant = lines.some(({ text }) => isNamedIn(text, [...this.knownNames]))
    return (heading === '' || keyOf(title).includes(keyOf(heading))) && (hasOwnLine || listsEntrant)
  }

  /** A copy's new lines are entries: the one with the sender's name, or else the last, is theirs. */
  applyCopy({ lines }: Chain, message: Message): void {
    const { sender, id: messageId } = message
    const names = namesOf(sender)
    const texts = lines.map(({ text }) => text)
    const others = [...this.knownNames].filter((name) => !names.includes(name))
    const added = texts.filter((text) => text === '我' || !(this.#lines.has(keyOf(text)) || isNamedIn(text, others)))
    const isListed = texts.some((text) => this.#lines.get(keyOf(text)) === sender.userId || isNamedIn(text, names))
    const own = added.findLast((text) => isNamedIn(text, names)) ?? (isListed ? undefined : added.at(-1))
    for (const text of added) {
      const people = readParty(fold(text).replace(/^.*?(?=[ (+×]|带|\d+[人个位大])/, ''))?.people ?? 1
      if (text !== '我') this.#lines.set(keyOf(text), text === own ? sender.userId : keyOf(text))
      if (text === own) {
        const name = names.find((each) => fold(text).startsWith(each)) ?? (text === '我' ? text : '')
        const rest = text.slice(name.length)
        const remark = (readParty(rest)?.rest ?? rest).replace(/^[ ,:]+/, '')
        this.apply({ kind: 'join', people, remark, clarity: 'named' }, message)
      } else if (text !== '我') this.entries.set(keyOf(text), { name: text, people, choices: [], messageId })
    }
    // People copy lists that are out of date, so a missing line takes nobody off but the sender.
    const wasListed = [...this.#lines.values()].includes(sender.userId)
    if (!own && !isListed && wasListed) this.apply({ kind: 'withdraw', clarity: 'named' }, message)
    this.related.set(messageId, [])
  }
}
