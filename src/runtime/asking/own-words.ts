import { DAY, SECOND } from '../../core/time.ts'
import type { Segment } from '../../qq/segments.ts'
import { asText } from '../../qq/values.ts'
import { durationsIn, inPlainUnits } from '../../time-phrases/spans.ts'
import * as grammar from './grammar.ts'
import { fold, type Named, type Naming, namingsIn } from './names.ts'

/** Stand in, character for character, for a name and for text that is handed over. */
const [PERSON, HIDDEN] = ['\ue000', '\ue001']
const PEOPLE = `${PERSON}+(?:(?:[ @、和跟与及]|还有|以及)+${PERSON}+)*`
const OBJECT_BEFORE = new RegExp(`(?<=[把将给对让][^${PERSON}]*)${PEOPLE}(?=[^${PERSON}]*$)`, 'd')
const LAST_BEFORE = new RegExp(`(?<=^[^${PERSON}]*)${PEOPLE}(?=[^${PERSON}]*$)`, 'd')
const FIRST_AFTER = new RegExp(`(?<=^[^${PERSON}]*)${PEOPLE}`, 'd')
/** A description of the person, as in 把一直刷屏的小明禁言. */
const DESCRIPTION = `[^${PERSON}把将给]{1,10}的(?=${PERSON})`
const DESCRIPTION_BEFORE = new RegExp(`(?<=[把将给对])(?:${DESCRIPTION}|(?:这个|发这)[^${PERSON}]{1,8}的)`)
const DESCRIPTION_AFTER = new RegExp(`^${DESCRIPTION}`)
const QUOTED_NAME = new RegExp(`["“「](${PERSON}+)["”」]`, 'g')
const FOREVER = 30 * (DAY / SECOND)
/** An order is short, and a longer text is mostly pasted. */
const LONGEST_READ = 1000
const MOST_ADDED_CHARACTERS = 4

/** What the names and the quotation in a message refer to. */
export interface Setting {
  members?: readonly Named[]
  callerId?: number
  selfId?: number
  quoted?: { id: number; senderId: number; text: string }
}

/** One order that the caller gave. */
export interface Order {
  /** The lengths of time that go with it, in seconds. */
  durations: number[]
  /** Whether it hands over just this text, such as a new name. */
  gives(text: string): boolean
}

interface Span {
  start: number
  end: number
}

const lettersOf = (text: string) => fold(text).replace(/[\p{P}\s]/gu, '')
const blank = (mark: string) => (match: string) => mark.repeat(match.length)
const isWithin = (inner: Span, outer: Span) => inner.start >= outer.start && inner.start < outer.end
const residueOf = (text: string) => text.replace(grammar.FILLER, '')

function masked(text: string, spans: Span[]): string {
  return spans.reduce((all, { start, end }) => all.slice(0, start) + PERSON.repeat(end - start) + all.slice(end), text)
}

/** The caller's own message, read for what it orders. Whatever it cannot be sure of counts as not ordered. */
export class OwnWords {
  readonly quoted: Setting['quoted']
  readonly #text: string
  readonly #namings: Naming[]
  readonly #selfId: number | undefined

  constructor(messages: readonly (readonly Segment[])[], { members = [], callerId, selfId, quoted }: Setting = {}) {
    const spell = ({ type, data }: Segment) => {
      if (type !== 'at') return type === 'text' ? asText(data.text) : ' '
      return data.qq === 'all' ? '@全体成员 ' : Number(data.qq) === selfId ? ' ' : `@${asText(data.qq)} `
    }
    this.#text = fold(messages.map((segments) => segments.map(spell).join('').trim()).join('\n'))
    this.#namings = namingsIn(this.#text.slice(0, LONGEST_READ), members, callerId, selfId)
    this.#selfId = selfId
    this.quoted = quoted
  }

  /** Whether the pattern occurs at all, as an order or not. */
  has(pattern: RegExp): boolean {
    return pattern.test(this.#text)
  }

  /** Whether nothing in it denies, asks or reports: for a request that has no `Verb` to be read by. */
  get isPlain(): boolean {
    const [first = ''] = this.#text
      .replace(grammar.HANDED_OVER, '')
      .replace(grammar.POLITE_QUESTION, '')
      .split(grammar.CONTENT_FOLLOWS)
    return !grammar.DOUBT.test(first)
  }

  names(userId: number): boolean {
    return this.quoted?.senderId === userId || this.#namings.some((naming) => naming.userId === userId)
  }

  /** Whether the text is made of the caller's words alone, in any order. A link must be there whole. */
  covers(text: string): boolean {
    return this.#additionsIn(text).length === 0
  }

  /** Whether the text says what the caller said, give or take a word. */
  isParaphrasedBy(text: string): boolean {
    const added = this.#additionsIn(text)
    const isSlight = added.length <= MOST_ADDED_CHARACTERS && added.length * 2 <= lettersOf(text).length
    return isSlight && added.every((piece) => /^\p{sc=Han}$/u.test(piece))
  }

  /** The caller's orders to do this now: to that person, if one is given. */
  orders(verb: grammar.Verb, userId?: number): Order[] {
    if (this.#text.length > LONGEST_READ) return []
    // Only the target's name is hidden here. Anyone else could call themselves 不要 and so hide a denial.
    const text = masked(
      this.#text,
      this.#namings.filter((naming) => naming.userId === (userId ?? this.#selfId)),
    )
      .replace(QUOTED_NAME, ' $1 ')
      .replace(grammar.HANDED_OVER, blank(HIDDEN))
      .replace(grammar.POLITE_QUESTION, blank(' '))
    const namings = this.#namings.filter(({ start }) => text[start] !== HIDDEN)
    const clauses = clausesOf(text)
    return clauses.flatMap((clause) => {
      const word = orderIn(text, masked(text, namings), clause, verb, userId !== undefined)
      if (!word) return []
      const others = namings.filter((naming) => naming.userId !== this.#selfId || userId === this.#selfId)
      if (userId !== undefined && !this.#objectsOf(text, others, clauses, clause, word).includes(userId)) return []
      const isAboutAnother = (later: Span) =>
        later.start >= clause.end && others.some((naming) => naming.userId !== userId && isWithin(naming, later))
      const end = clauses.find(isAboutAnother)?.start ?? text.length
      const span = text.slice(clause.start, end)
      const piece = new RegExp(`${HIDDEN}+(?: *${HIDDEN}+)*`).exec(span)
      const given = piece ? this.#text.slice(clause.start + piece.index).slice(0, piece[0].length) : ''
      return { durations: secondsIn(span), gives: (other) => isSameText(given, other) }
    })
  }

  /** Whom a verb acts on: those named beside it, else in the clause next to it, else the author of the quotation. */
  #objectsOf(text: string, namings: Naming[], clauses: Span[], clause: Span, word: Span): (number | undefined)[] {
    const shape = masked(text, namings)
    const within = (span: Span) => namings.filter((naming) => isWithin(naming, span)).map(({ userId }) => userId)
    const find = (pattern: RegExp, start: number, end: number) => {
      const [from, to] = pattern.exec(shape.slice(start, end))?.indices?.[0] ?? []
      return from === undefined || to === undefined ? undefined : { start: start + from, end: start + to }
    }
    if (within(clause).length > 0) {
      const head = shape.slice(clause.start, word.start)
      // In 小红把小明禁言了, 小红 did it.
      if (new RegExp(`^ *${PEOPLE} *[把将给对让要]+[^${PERSON}]*${PERSON}`).test(head)) return []
      const after = find(FIRST_AFTER, word.end, clause.end)
      const hasSubject = head.includes(PERSON) && !/[帮替]/.test(head)
      const list =
        find(OBJECT_BEFORE, clause.start, word.start) ??
        (after ? !hasSubject && after : find(LAST_BEFORE, clause.start, word.start))
      return list ? within(list) : []
    }
    const named = new Set(namings.map(({ userId }) => userId))
    if (named.size === 0) return [this.quoted?.senderId]
    // A description, as in 把发广告的人禁言, does not say which of those named fits it.
    if (text.slice(clause.start, word.start).match(/[^他她]的/)) return []
    const isPlural = /[他她][们俩]|都|各/.test(text.slice(clause.start, clause.end))
    const nearest = clauses.findLast((other) => other.end <= clause.start && within(other).length > 0)
    const people = nearest ? within(nearest) : []
    if (nearest && grammar.BYSTANDER.test(text.slice(nearest.start, nearest.end))) return []
    const isContested = this.quoted && this.quoted.senderId !== this.#selfId && !people.includes(this.quoted.senderId)
    return !isContested && (isPlural || named.size === 1) ? people : []
  }

  #additionsIn(text: string): string[] {
    const pieces = fold(text).match(/https?:\/\/\S+|[a-z\d]+|[^\sa-z\d\p{P}\p{S}]+/gu) ?? []
    return pieces
      .flatMap((piece) => (/^[a-z\d]/.test(piece) ? piece.replace(/\/$/, '') : [...piece.replace(grammar.PADDING, '')]))
      .filter((piece) => !this.#text.includes(piece.replace(/^https?:\/\//, '')))
  }
}

function clausesOf(text: string): Span[] {
  const ends = [...text.matchAll(grammar.CLAUSE_END), { index: text.length, 0: '' }]
  return ends.map(({ index }, position) => {
    const previous = ends[position - 1]
    return { start: previous ? previous.index + previous[0].length : 0, end: index }
  })
}

/** Where the clause has the verb, if it has it as an order. `shape` is the text with every name hidden. */
function orderIn(text: string, shape: string, clause: Span, verb: grammar.Verb, hasObject: boolean): Span | undefined {
  const said = text.slice(clause.start, clause.end)
  const match = verb.says.exec(said)
  if (!match || verb.unless?.test(said) || verb.with?.test(said) === false) return undefined
  const word = { start: clause.start + match.index, end: clause.start + match.index + match[0].length }
  const own = new RegExp([verb.says, verb.with ?? verb.says].map(({ source }) => source).join('|'), 'g')
  const rest = (part: string) => residueOf(withoutDurations(part.replace(own, '')))

  const head = said.slice(0, match.index).replace(own, '').replace(grammar.OFFENCE, '')
  const tail = shape.slice(word.end, clause.end)
  const isReport = /.[言禁]$/.test(match[0]) && /^了(?!吧)/.test(tail) && !/[把将给该]|可以/.test(head)
  if (isReport || grammar.NOT_AN_ORDER.test(head)) return undefined
  if (grammar.NOT_NOW_OR_NOT_MINE.test(text.slice(0, word.start))) return undefined
  if (grammar.TAKEN_BACK.test(text.slice(word.end).replace(/^[^,。;!?\n ]*嘛/, ''))) return undefined
  const lead = shape.slice(clause.start, word.start)
  if (rest(hasObject ? lead.replace(DESCRIPTION_BEFORE, '').replace(grammar.OFFENCE, '') : lead) !== '')
    return undefined
  const described = tail.replace(DESCRIPTION_AFTER, '')
  return rest(described.replace(grammar.REASON, '')) === '' ? word : undefined
}

function withoutDurations(text: string): string {
  return durationsIn(inPlainUnits(text))
    .reduce((rest, { phrase }) => rest.replace(phrase, ''), inPlainUnits(text))
    .replace(/永久|永远/, '')
}

function secondsIn(text: string): number[] {
  if (/永久|永远/.test(text)) return [FOREVER]
  const spans = durationsIn(inPlainUnits(text)).map(({ milliseconds }) => milliseconds / SECOND)
  const bare = Number(/\d+/.exec(text)?.[0])
  // A bare number may be seconds or minutes.
  return spans.length > 0 ? spans.slice(0, 1) : bare ? [bare, bare * 60] : []
}

/** Whether `text` is all that was handed over, less the words that introduce or close it. A part could mean the opposite. */
function isSameText(given: string, text: string): boolean {
  const [whole, wanted] = [lettersOf(given), lettersOf(text)]
  const at = wanted ? whole.lastIndexOf(wanted) : -1
  return at >= 0 && grammar.FRAME.test(`${whole.slice(0, at)}|${whole.slice(at + wanted.length)}`)
}
