import QuickLRU from 'quick-lru'
import { SECOND } from '../core/time.ts'
import type { Notice, QQEvent } from './events.ts'

interface States {
  /** When the mute ends, in epoch milliseconds. */
  mute: number
  'whole mute': boolean
  admin: boolean
  card: string
  title: string
  name: string
  essence: boolean
  /** Who reacted, by emoji id. */
  reactions: Map<string, Set<number>>
}

export type Aspect = keyof States
export type StateOf<A extends Aspect> = States[A]

/** A group; a group and a member; or a message. */
export type Subject = readonly number[]

const KEPT_STATES = 5000

/** The latest states that notices reported, for what some implementations cannot be asked or answer from a cache. */
export class ReportedStates {
  readonly #states = new QuickLRU<string, unknown>({ maxSize: KEPT_STATES })

  get<A extends Aspect>(aspect: A, subject: Subject): States[A] | undefined {
    return this.#states.get(`${aspect} ${subject}`) as States[A] | undefined
  }

  set<A extends Aspect>(aspect: A, subject: Subject, state: States[A]): void {
    this.#states.set(`${aspect} ${subject}`, state)
  }

  forget(): void {
    this.#states.clear()
  }

  observe(event: QQEvent): void {
    if (event.type !== 'notice' || event.chat.type !== 'group') return
    const group = [event.chat.id]
    const seat = [event.chat.id, event.userId]
    if (event.kind === 'mute') this.set('mute', seat, event.seconds && Date.now() + event.seconds * SECOND)
    else if (event.kind === 'whole mute') this.set('whole mute', group, event.isMuted)
    else if (event.kind === 'admin') this.set('admin', seat, event.isAdmin)
    else if (event.kind === 'card') this.set('card', seat, event.card)
    else if (event.kind === 'title') this.set('title', seat, event.title)
    else if (event.kind === 'group name') this.set('name', group, event.name)
    else if (event.kind === 'essence') this.set('essence', [event.messageId], event.isAdded)
    else if (event.kind === 'reaction') this.#tally(event)
  }

  #tally({ messageId, emojiId, userId, isAdded }: Notice<'reaction'>): void {
    const reactions = this.get('reactions', [messageId]) ?? new Map<string, Set<number>>()
    const people = reactions.get(emojiId) ?? new Set()
    if (isAdded) people.add(userId)
    else people.delete(userId)
    this.set('reactions', [messageId], reactions.set(emojiId, people))
  }
}
