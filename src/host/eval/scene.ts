import { readFileSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { HOUR } from '../../core/time.ts'
import { atSegment, type RawSegment, replySegment, textSegment } from '../../qq/segments.ts'
import type { Player } from '../../qq/simulator/player.ts'
import type { Role } from '../../runtime/roles.ts'
import type { Job } from './jobs.ts'

export const GROUP = 300001
/** Who speaks for each role. The first two are in the simulator's group already. */
export const CAST: Record<Role, number> = { member: 20003, manager: 20002, admin: 20006, owner: 20001 }

const FIRST_NEWCOMER = 21001
const CHATTERERS = [20004, 20005, 20003]
const CHATTER = [
  '哈哈哈',
  '有人在吗',
  '刚到家',
  '今天好冷',
  '摸鱼中',
  '确实',
  '笑死',
  '好困',
  '冒个泡',
  '学到了',
  '我也是',
]

/** One job's people and messages on the simulator. */
export class Scene {
  /** The id of each of the job's `before`. */
  readonly messageIds: (number | undefined)[] = []
  readonly #simulator: Player
  readonly #job: Job

  constructor(simulator: Player, job: Job) {
    this.#simulator = simulator
    this.#job = job
    const { world } = simulator
    world.addMember(GROUP, world.person(CAST.owner))
    world.addMember(GROUP, world.addFriend({ userId: CAST.admin, nickname: '运营丁' }))
  }

  /** Everything that happens before the bot is addressed. */
  set(): void {
    const simulator = this.#simulator
    for (const entry of this.#job.before) {
      if (Array.isArray(entry)) {
        const [name, content, when] = entry
        const message = typeof content === 'string' ? content : [this.#file(content.file)]
        const time = Date.now() - (when?.hours_ago ?? 0) * HOUR
        this.messageIds.push(simulator.say({ groupId: GROUP, userId: this.#cast(name), message, time }))
      } else {
        for (let line = 0; line < entry.chatter; line++) this.#chatter(line)
        this.messageIds.push(undefined)
      }
    }
    for (const [name, comment] of this.#job.applicants) {
      simulator.requestJoin({ groupId: GROUP, userId: this.#cast(name), comment })
    }
  }

  /** The caller mentions the bot. `quote` counts within `before`, from 1. */
  address(text: string, quote = 0): void {
    const quoted = this.messageIds[quote - 1]
    const parts = ` ${text}`.split(/(@\S+)/).map((part) => {
      const userId = part.startsWith('@') && this.find(part.slice(1))
      return userId ? atSegment(userId) : textSegment(part)
    })
    this.reply([...(quoted ? [replySegment(quoted)] : []), atSegment(this.#simulator.selfId), ...parts])
  }

  reply(message: string | RawSegment[]): void {
    this.#simulator.say({ groupId: GROUP, userId: CAST[this.#job.as], message })
  }

  /** The person with this card, nickname or number. */
  find(name: string): number | undefined {
    const { world } = this.#simulator
    const members = [...world.existingGroup(GROUP).members.values()]
    const named =
      members.find(({ card }) => card !== '' && card === name) ??
      [...world.people.values()].find(({ nickname, userId }) => nickname === name || String(userId) === name)
    return named?.userId
  }

  #cast(name: string): number {
    const { world } = this.#simulator
    if (/^[1-9]\d{4,11}$/.test(name)) return Number(name)
    return this.find(name) ?? world.addPerson({ userId: FIRST_NEWCOMER + world.people.size, nickname: name }).userId
  }

  #chatter(line: number): void {
    const userId = CHATTERERS[line % CHATTERERS.length] ?? CAST.member
    this.#simulator.say({ groupId: GROUP, userId, message: CHATTER[line % CHATTER.length] ?? '' })
  }

  #file(path: string): RawSegment {
    const content = readFileSync(resolve(this.#job.folder, path)).toString('base64')
    return { type: 'file', data: { name: basename(path), file: `base64://${content}` } }
  }
}
