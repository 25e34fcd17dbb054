import QuickLRU from 'quick-lru'
import { DAY, SECOND } from '../core/time.ts'
import type { NoticeEvent, QQEvent } from './events.ts'
import { asNumber, asRows, asText } from './values.ts'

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
const LONGEST_MUTE = 30 * DAY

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
    const { name, subType, chat, userId, fields } = event
    const seat = [chat.id, userId]
    if (name === 'group_ban') this.#noteMute(event)
    else if (name === 'group_admin') this.set('admin', seat, subType === 'set')
    else if (name === 'group_card') this.set('card', seat, asText(fields.card_new))
    else if (name === 'title') this.set('title', seat, asText(fields.title))
    else if (name.startsWith('group_name')) this.set('name', [chat.id], asText(fields.name_new ?? fields.name))
    else if (name === 'essence') this.set('essence', [asNumber(fields.message_id)], subType === 'add')
    else if (name === 'group_msg_emoji_like' || name === 'reaction') this.#tally(event)
  }

  #noteMute({ subType, chat, userId, fields }: NoticeEvent): void {
    const length = asNumber(fields.duration) * SECOND
    if (userId !== 0) this.set('mute', [chat.id, userId], subType === 'lift_ban' ? 0 : Date.now() + length)
    // SnowLuma also gives 0 for a member whose number it cannot find. Only a member's mute has a length.
    else if (length <= 0 || length > LONGEST_MUTE) this.set('whole mute', [chat.id], subType === 'ban')
  }

  #tally({ subType, userId, operatorId, fields }: NoticeEvent): void {
    const message = [asNumber(fields.message_id)]
    const emojiId = asText(fields.code ?? asRows(fields.likes)[0]?.emoji_id)
    const reactions = this.get('reactions', message) ?? new Map<string, Set<number>>()
    const people = reactions.get(emojiId) ?? new Set()
    if (subType === 'remove' || fields.is_add === false) people.delete(operatorId || userId)
    else people.add(operatorId || userId)
    this.set('reactions', message, reactions.set(emojiId, people))
  }
}
