import QuickLRU from 'quick-lru'
import { Failure } from '../../core/failure.ts'
import { isShortId, openIdOf, shortIdOf } from '../../core/open-id.ts'
import type { Scope } from '../../core/scope.ts'
import { HOUR } from '../../core/time.ts'
import type { Chat, GroupRole } from '../chat.ts'
import type { Member } from '../roster.ts'
import { asText, type Fields } from '../values.ts'
import { officialTables } from './tables.ts'

/** The `group_id` of those who have the bot as a friend. */
export const FRIENDS = 0

export const openIdIn = (person: Fields): string =>
  asText(person.member_openid) || asText(person.user_openid) || asText(person.id)

/** What an event showed of someone. What it leaves out stays as it was. */
export interface Sighting {
  nickname?: string
  role?: GroupRole | 'absent'
  isRobot?: boolean
  joinedAt?: number
  spokeAt?: number
}

interface Row {
  user_id: number
  open_id: string
  nickname: string
  role: GroupRole | 'absent'
  is_robot: number
  joined_at: number | null
  spoke_at: number | null
}

const SEATS = 'SELECT s.*, open_id FROM official_seats s JOIN official_ids ON id = user_id WHERE account = ?'

/** The people and groups that events have shown. QQ lists neither for an ordinary bot. */
export class Directory {
  readonly #scope: Scope
  readonly #selfId: number
  readonly #ids = new QuickLRU<string, number>({ maxSize: 5000 })
  /** What was last written for each seat, so that a busy chat costs no write for each message. */
  readonly #written = new QuickLRU<string, string>({ maxSize: 5000, maxAge: HOUR })

  constructor(scope: Scope, selfId: number) {
    this.#scope = scope
    this.#selfId = selfId
  }

  /** Throws if another OpenID has that short id already, in the configuration or the database. */
  idOf(openId: string): number {
    const known = this.#ids.get(openId)
    if (known) return known
    const id = shortIdOf(openId)
    const stored = this.#stored(id)
    if ([openIdOf(id), stored].some((other) => other && other.toUpperCase() !== openId.toUpperCase()))
      throw new Failure('denied', `OpenID ${openId} 的短号 ${id} 已经属于别人，它的事件一律不处理`)
    if (!stored) this.#db.run('INSERT OR IGNORE INTO official_ids VALUES (?, ?)', id, openId)
    this.#ids.set(openId, id)
    return id
  }

  findOpenId(id: number): string | undefined {
    return this.#stored(id) ?? openIdOf(id)
  }

  openIdOf(id: number): string {
    const openId = id === this.#selfId ? undefined : this.findOpenId(id)
    if (openId) return openId
    const why = isShortId(id) ? `官方机器人还没有见过 ${id}` : `官方机器人不认 QQ 号和群号（${id}）`
    throw new Failure('onebot', `目标不存在：${why}`, { hint: '用消息里显示的 15 位编号，或者 OpenID' })
  }

  /** Where a chat's endpoints are. */
  pathOf({ type, id }: Chat): string {
    return `/v2/${type === 'group' ? 'groups' : 'users'}/${encodeURIComponent(this.openIdOf(id))}`
  }

  see(groupId: number, userId: number, { nickname, role, isRobot, joinedAt, spokeAt }: Sighting): void {
    const [seat, state] = [`${groupId} ${userId}`, `${role} ${isRobot} ${joinedAt} ${nickname}`]
    if (this.#written.get(seat) === state) return
    this.#db.run(
      `INSERT INTO official_seats VALUES (?1, ?2, ?3, coalesce(?4, ''), coalesce(?5, 'member'), coalesce(?6, 0), ?7, ?8)
       ON CONFLICT DO UPDATE SET nickname = coalesce(?4, nickname), role = coalesce(?5, role),
         is_robot = coalesce(?6, is_robot), joined_at = coalesce(?7, joined_at), spoke_at = coalesce(?8, spoke_at)`,
      ...[this.#selfId, groupId, userId, nickname || null, role ?? null],
      ...[isRobot === undefined ? null : Number(isRobot), joinedAt ?? null, spokeAt ?? null],
    )
    this.#written.set(seat, state)
  }

  /** Someone whom no event has shown in any chat is taken for a plain member, so that QQ decides. */
  member(groupId: number, userId: number): Member | undefined {
    const rows = this.#db.all<Row & { group_id: number }>(`${SEATS} AND user_id = ?`, this.#selfId, userId)
    const row = rows.find(({ group_id }) => group_id === groupId)
    if (row) return toMembers(row)[0]
    return rows.length === 0 && this.findOpenId(userId) ? plainMember(userId) : undefined
  }

  members(groupId: number): Member[] {
    const rows = this.#db.all<Row>(`${SEATS} AND group_id = ?`, this.#selfId, groupId)
    // One that is then picked for the configuration is written there by its OpenID.
    for (const { open_id } of rows) shortIdOf(open_id)
    return rows.flatMap(toMembers)
  }

  /** The name under which someone was last seen anywhere. Private messages often carry none. */
  nameOf(userId: number): string {
    const sql = `${SEATS} AND user_id = ? AND nickname != '' ORDER BY spoke_at DESC`
    return this.#db.get<Row>(sql, this.#selfId, userId)?.nickname ?? ''
  }

  groups(): number[] {
    const sql = `SELECT DISTINCT open_id FROM official_seats JOIN official_ids ON id = group_id WHERE account = ?`
    return this.#db.all<Row>(sql, this.#selfId).map(({ open_id }) => shortIdOf(open_id))
  }

  forgetGroup(groupId: number): void {
    this.#db.run('DELETE FROM official_seats WHERE account = ? AND group_id = ?', this.#selfId, groupId)
    this.forgetWrites()
  }

  /** For when a transaction was rolled back. */
  forgetWrites(): void {
    this.#ids.clear()
    this.#written.clear()
  }

  #stored(id: number): string | undefined {
    return this.#db.get<Row>('SELECT open_id FROM official_ids WHERE id = ?', id)?.open_id
  }

  get #db() {
    return this.#scope.use(officialTables)
  }
}

export const plainMember = (userId: number): Member => ({
  userId,
  nickname: '',
  card: '',
  role: 'member',
  title: '',
  level: 0,
  sex: '',
  age: 0,
  joinTime: undefined,
  lastSentTime: undefined,
  mutedUntil: undefined,
  isRobot: false,
})

function toMembers({ user_id, nickname, role, is_robot, joined_at, spoke_at }: Row): Member[] {
  if (role === 'absent') return []
  const [joinTime, lastSentTime] = [joined_at, spoke_at].map((time) => (time ? new Date(time) : undefined))
  return [{ ...plainMember(user_id), nickname, role, isRobot: is_robot === 1, joinTime, lastSentTime }]
}
