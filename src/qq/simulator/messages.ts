import { randomInt } from 'node:crypto'
import { type Chat, chatKey, type GroupRole, isSameChat } from '../chat.ts'
import type { RawSegment } from '../segments.ts'
import { BoundedMap, MEBIBYTE } from './bounded.ts'

export interface Message {
  id: number
  /** QQ's own numbering, which rises within one chat. */
  seq: number
  chat: Chat
  /** The group through which a stranger opened this private chat. */
  viaGroupId?: number
  userId: number
  /** Shown in place of the author's own name, in a merged forward. */
  nickname?: string
  /** The author's card and role in the group at that time. */
  seat?: { card: string; role: GroupRole }
  time: number
  segments: RawSegment[]
  /** Sent before the implementation started, so known to QQ alone. */
  backlog?: boolean
  recalled?: boolean
  /** Who reacted, by emoji id. */
  reactions?: Map<string, Set<number>>
}

export type Draft = Pick<Message, 'chat' | 'userId' | 'segments'> & Partial<Message>

export interface Numbering {
  signedMessageIds?: boolean
  firstSeq?: number
}

const SCATTER = 0x9e3779b1

/** The last 5,000 messages, which is also what NapCat remembers, and the contents of merged forwards. */
export class Messages {
  readonly forwards = new BoundedMap<string, Message[]>({ count: 500, bytes: 8 * MEBIBYTE })
  readonly #byId = new BoundedMap<number, Message>({ count: 5000, bytes: 16 * MEBIBYTE })
  readonly #lastSeq = new Map<string, number>()
  readonly #signedIds: boolean
  readonly #firstSeq: number
  // Ids differ from run to run, as those of an earlier run may be in a database. Their signs do not.
  #counter = 2 * randomInt(1, 2 ** 29)

  constructor({ signedMessageIds = true, firstSeq = 1001 }: Numbering) {
    this.#signedIds = signedMessageIds
    this.#firstSeq = firstSeq
  }

  get(id: number): Message | undefined {
    return this.#byId.get(id)
  }

  /** By QQ's own number for it. */
  find(chat: Chat, seq: number): Message | undefined {
    return this.#byId.values().findLast((message) => message.seq === seq && isSameChat(message.chat, chat))
  }

  add(draft: Draft): Message {
    const seq = (this.#lastSeq.get(chatKey(draft.chat)) ?? this.#firstSeq - 1) + 1
    this.#lastSeq.set(chatKey(draft.chat), seq)
    const message = this.compose({ ...draft, seq })
    return this.#byId.set(message.id, message)
  }

  /** A message that belongs to no chat's history: an item of a merged forward. */
  compose(draft: Draft): Message {
    return { seq: 0, ...draft, id: draft.id ?? this.#nextId(), time: draft.time ?? Date.now() }
  }

  /** Returns the forward's id: 19 digits, which a JS number would round. */
  addForward(items: Message[]): string {
    const id = `7${String(Math.abs(this.#nextId())).padStart(18, '0')}`
    this.forwards.set(id, items)
    return id
  }

  /** Oldest first. */
  inChat(chat: Chat): Message[] {
    return this.#byId.values().filter((message) => isSameChat(message.chat, chat))
  }

  #nextId(): number {
    const unordered = Math.imul(++this.#counter, SCATTER) & 0x7fffffff
    return this.#signedIds && this.#counter % 2 === 0 ? -unordered : unordered
  }
}
