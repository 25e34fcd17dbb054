import { simplified } from '../../core/simplified.ts'
import { MINUTE } from '../../core/time.ts'
import type { StoredMessage } from '../../history/tables.ts'
import type { Message, Sender } from '../../qq/events.ts'
import { displayName } from '../../qq/roster.ts'
import { fold } from '../../retrieval/tokens.ts'
import type { Chain } from './chains.ts'
import { hintsAtCompany, readParty } from './party.ts'
import type { Reply } from './replies.ts'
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

const keyOf = (text: string) => simplified(fold(text)).replace(/\s/g, '')
export const namesOf = ({ card, nickname }: Sender) => [card, nickname].map(keyOf).filter(Boolean)
const isNamedIn = (line: string, names: string[]) =>
  names.some((name) => keyOf(line).startsWith(name) && !/^[a-z\d](?![人个位大])/.test(fold(line).slice(name.length)))

/** One sign-up's list, as it stands after the messages so far. */
export class List {
  readonly signUp: SignUp
  /** In order of joining. The key is a QQ number, or the line of someone who has none. */
  readonly entries = new Map<number | string, Entry>()
  /** Those who last said something that may have been meant for it, and that was not taken in, or not all of it. */
  readonly unsure = new Map<number, { name: string; messageId: number }>()
  /** The messages that are about it, with what each answered, if anything. */
  readonly related = new Map<number, Reply | undefined>()
  lastSpoken: { index: number; time: number }
  /** Each line of a copied list that has been seen, and whose entry it is. */
  readonly #lines = new Map<string, number | string>()
  /** Of all who replied or recalled something. A copy that still lists them brings nobody back. */
  readonly knownNames = new Set<string>()

  constructor(signUp: SignUp) {
    this.signUp = signUp
    this.related.set(signUp.announcement, undefined)
    this.lastSpoken = { index: Number.NEGATIVE_INFINITY, time: signUp.openedAt }
  }

  covers({ record, time }: StoredMessage): boolean {
    const { afterRecord, lastRecord, openedAt, closesAt } = this.signUp
    // What was missed before it opened can be stored after.
    const hasBegun = record > afterRecord && +time > openedAt - MINUTE
    return hasBegun && (lastRecord === null ? +time < closesAt : record <= lastRecord)
  }

  /** Whether the reply makes sense from this person at all. */
  accepts({ kind }: Reply, { sender }: Message): boolean {
    return kind === 'join' || kind === 'vote' || this.entries.has(sender.userId)
  }

  apply(reply: Reply, message: Message): void {
    const { sender, id: messageId } = message
    const { userId } = sender
    const names = namesOf(sender)
    const earlier = this.entries.get(userId)
    if (this.#isAmbiguous(reply, earlier)) {
      this.doubt(message)
      return
    }
    this.unsure.delete(userId)
    this.related.set(messageId, reply)
    for (const name of names) this.knownNames.add(name)
    for (const [key, { name }] of this.entries)
      if (typeof key === 'string' && isNamedIn(name, names)) this.entries.delete(key)
    if (reply.kind === 'withdraw') {
      this.entries.delete(userId)
      return
    }
    const brought = reply.kind === 'bring' ? reply.more : 0
    const people = ('people' in reply ? reply.people : undefined) ?? (earlier?.people ?? 1) + brought
    // A remark often tells who else is coming, so it goes when the number changes.
    const remark = ('remark' in reply && reply.remark) || (people === earlier?.people ? earlier.remark : undefined)
    const choices = reply.kind === 'vote' ? reply.choices : []
    this.entries.set(userId, { userId, name: displayName(sender), people, choices, remark, messageId })
    if (reply.kind === 'join' && reply.isCountUnsure) this.doubt(message)
  }

  #isAmbiguous(reply: Reply, earlier: Entry | undefined): boolean {
    if (reply.kind === 'withdraw') return Boolean(reply.mayMeanOne && earlier && earlier.people > 1)
    if (reply.kind !== 'vote') return false
    if (!this.signUp.isMultiple) return reply.choices.length > 1
    // One more option may be added to the earlier ones, or replace them.
    const [only = 0, another] = reply.choices
    return !reply.isChange && another === undefined && earlier?.choices.includes(only) === false
  }

  doubt({ sender, id }: Message): void {
    this.unsure.set(sender.userId, { name: displayName(sender), messageId: id })
  }

  /** Whether numbered lines are this list, and not a recipe or another 接龙. */
  isCopiedIn({ heading, isCalledOne, lines }: Chain, sender: Sender): boolean {
    const { title, options } = this.signUp
    if (options.length > 0) return false
    if (lines.some((text) => this.#lines.has(keyOf(text)))) return true
    const names = [...namesOf(sender), ...this.knownNames]
    const listsPeople = lines.some((text) => text === '我' || isNamedIn(text, names))
    // Under the title alone, they may as well be what to bring.
    if (keyOf(heading).includes(keyOf(title))) return listsPeople || isCalledOne
    return listsPeople && keyOf(title).includes(keyOf(heading))
  }

  /** A copy's new lines are entries: the one with the sender's name, or else the last, is theirs. */
  applyCopy({ lines: texts }: Chain, message: Message): void {
    const { sender, id: messageId } = message
    const names = namesOf(sender)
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
        // Beside a name, +1 is for some a guest and for others themselves.
        const isCountUnsure = /\+ ?1(?!\d)/.test(rest) || (people === 1 && hintsAtCompany(remark))
        this.apply({ kind: 'join', people, remark, isCountUnsure, clarity: 'named' }, message)
      } else if (text !== '我') this.entries.set(keyOf(text), { name: text, people, choices: [], messageId })
    }
    // People copy lists that are out of date, so a missing line takes nobody off but the sender.
    const wasListed = [...this.#lines.values()].includes(sender.userId)
    if (!own && !isListed && wasListed) this.apply({ kind: 'withdraw', clarity: 'named' }, message)
    if (!this.related.has(messageId)) this.related.set(messageId, undefined)
  }
}
