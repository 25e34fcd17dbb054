import { SECOND } from '../core/time.ts'
import type { GroupRole } from './chat.ts'
import type { QQEvent } from './events.ts'

export interface Member {
  userId: number
  nickname: string
  card: string
  role: GroupRole
  title: string
  level: number
  sex: string
  age: number
  joinTime: Date | undefined
  lastSentTime: Date | undefined
  /** Not every implementation reports it. */
  mutedUntil: Date | undefined
  isRobot: boolean
}

/** The name that the group sees. */
export const displayName = ({ card, nickname }: Pick<Member, 'card' | 'nickname'>): string => card || nickname

const LIFETIME_WITH_EVENTS = 120 * SECOND
const LIFETIME_WITHOUT_EVENTS = 20 * SECOND

interface Cached {
  fetchedAt: number
  loading: Promise<Map<number, Member>>
  members?: Map<number, Member>
}

/** Member lists, kept briefly and corrected by events, because fetching them often endangers the account. */
export class Roster {
  readonly #groups = new Map<number, Cached>()
  readonly #hearsEvents: () => boolean

  constructor(hearsEvents: () => boolean) {
    this.#hearsEvents = hearsEvents
  }

  members(groupId: number, fetch: () => Promise<Member[]>): Promise<Map<number, Member>> {
    const lifetime = this.#hearsEvents() ? LIFETIME_WITH_EVENTS : LIFETIME_WITHOUT_EVENTS
    for (const [id, { fetchedAt }] of this.#groups)
      if (Math.abs(Date.now() - fetchedAt) > lifetime) this.#groups.delete(id)
    const known = this.#groups.get(groupId)
    if (known) return known.loading

    const loading = fetch().then((members) => {
      cached.members = new Map(members.map((member) => [member.userId, member]))
      return cached.members
    })
    const cached: Cached = { fetchedAt: Date.now(), loading }
    this.#groups.set(groupId, cached)
    loading.catch(() => this.forget(groupId))
    return loading
  }

  /** A member as last seen, without asking the implementation. */
  peek(groupId: number, userId: number): Member | undefined {
    return this.#groups.get(groupId)?.members?.get(userId)
  }

  /** A group's members as last seen, if they have been fetched. */
  known(groupId: number): Member[] {
    return [...(this.#groups.get(groupId)?.members?.values() ?? [])]
  }

  update(groupId: number, userId: number, changes: Partial<Member>): void {
    Object.assign(this.peek(groupId, userId) ?? {}, changes)
  }

  remove(groupId: number, userId: number): void {
    this.#groups.get(groupId)?.members?.delete(userId)
  }

  forget(groupId?: number): void {
    if (groupId === undefined) this.#groups.clear()
    else this.#groups.delete(groupId)
  }

  observe(event: QQEvent): void {
    if (event.type === 'request' || event.chat.type !== 'group') return
    const groupId = event.chat.id
    if (event.type === 'message') {
      // Not the rank: a message has it from a cache, or says `member` for want of one.
      const { userId, nickname, card } = event.sender
      if (nickname) this.update(groupId, userId, { nickname, card, lastSentTime: event.time })
      return
    }
    const { userId } = event
    if (event.kind === 'join' || (event.kind === 'leave' && userId === event.selfId)) this.forget(groupId)
    else if (event.kind === 'leave') this.remove(groupId, userId)
    else if (event.kind === 'admin') this.update(groupId, userId, { role: event.isAdmin ? 'admin' : 'member' })
    else if (event.kind === 'card') this.update(groupId, userId, { card: event.card })
    else if (event.kind === 'title') this.update(groupId, userId, { title: event.title })
    else if (event.kind === 'mute') this.update(groupId, userId, { mutedUntil: muteEnd(event.seconds) })
  }
}

export const muteEnd = (seconds: number): Date | undefined =>
  seconds > 0 ? new Date(Date.now() + seconds * SECOND) : undefined
