import { createHash, randomUUID } from 'node:crypto'
import { HOUR, MINUTE } from '../../../core/time.ts'
import { type Chat, chatKey } from '../../chat.ts'
import type { Fields } from '../../values.ts'
import { BoundedMap, MEBIBYTE } from '../bounded.ts'
import type { Changes } from '../changes.ts'
import type { World } from '../world.ts'

/** What group owners, people and Tencent's console set. Each holds for every chat, and may change at any time. */
export interface Switches {
  /** What the bot hears in a group. */
  hears: 'mentions' | 'all'
  /** Whether it may speak unprompted. */
  proactive: boolean
  markdown: boolean
  buttons: boolean
  links: boolean
  /** Whether `info` and `bot_state` are open to it. */
  groupInfo: boolean
  /** Those that it has been granted. */
  intents: number
  /** Whether a mention comes under both event names, when the bot hears all. */
  duplicates: boolean
  longestText: number
  tokenSeconds: number
}

export const USUAL_SWITCHES: Switches = {
  hears: 'mentions',
  proactive: false,
  markdown: true,
  buttons: true,
  links: true,
  groupInfo: true,
  intents: (1 << 24) | (1 << 25) | (1 << 26),
  duplicates: false,
  longestText: 5000,
  tokenSeconds: 7200,
}

/** An answer of QQ's that is an error. */
export class Denial extends Error {
  readonly code: number
  readonly status: number

  constructor(code: number, message: string, status = 400) {
    super(message)
    this.code = code
    this.status = status
  }
}

export function deny(code: number, message: string, status?: number): never {
  throw new Denial(code, message, status)
}

/** The OpenID of a person or a group of the world. Its last digits are their number. */
export const simulatedOpenId = (id: number): string =>
  (createHash('md5').update(String(id)).digest('hex').slice(0, 20) + id.toString(16).padStart(12, '0')).toUpperCase()

/** 0 for text that is no OpenID of the world's. */
export function numberOf(openId: unknown): number {
  const id = Number.parseInt(String(openId).slice(20), 16) || 0
  return simulatedOpenId(id) === openId ? id : 0
}

/** It holds characters that need escaping in a path, as QQ's may. */
export const wireIdOf = (messageId: number): string => `ROBOT1.0_a/b+c!${messageId}`
export const indexOf = (messageId: number): string => `REFIDX_${messageId}==`
export const messageIdIn = (idOrIndex: unknown): number => Number(/(-?\d+)=*$/.exec(String(idOrIndex))?.[1])

export const inBeijing = (time: number): string => `${new Date(time + 8 * HOUR).toISOString().slice(0, 19)}+08:00`

/** What the bot may still reply to a message or an event. */
interface Allowance {
  chat: string
  endsAt: number
  most: number
  sequences: number[]
}

const kept = <Key, Value>(count: number) => new BoundedMap<Key, Value>({ count, bytes: 8 * MEBIBYTE })

/** What Tencent's open platform knows of one bot, beside the world. */
export class Platform {
  readonly appId = '100000001'
  readonly secret: string
  readonly world: World
  readonly cause: Changes
  readonly switches: Switches
  readonly allowances = kept<string, Allowance>(5000)
  /** When each chat was last sent proactive messages. */
  readonly proactiveAt = new Map<string, number[]>()
  /** The callback buttons under the bot's messages. */
  readonly buttons = kept<number, Fields[]>(200)
  readonly files = kept<string, { chat: Chat['type']; type: string; content: string; name: string }>(500)
  readonly uploads = new Map<string, Buffer[]>()
  origin = ''
  #tokens: { value: string; endsAt: number }[] = []

  constructor(world: World, cause: Changes, secret: string, switches: Switches) {
    this.world = world
    this.cause = cause
    this.secret = secret
    this.switches = switches
  }

  /** The same token until its last minute, and then a new one beside it. */
  issueToken(): { access_token: string; expires_in: string } {
    this.#tokens = this.#tokens.filter(({ endsAt }) => endsAt > Date.now()).slice(-10)
    let token = this.#tokens.find(({ endsAt }) => endsAt > Date.now() + MINUTE)
    if (!token) {
      token = { value: randomUUID(), endsAt: Date.now() + this.switches.tokenSeconds * 1000 }
      this.#tokens.push(token)
    }
    return { access_token: token.value, expires_in: String(Math.round((token.endsAt - Date.now()) / 1000)) }
  }

  accepts(authorization: unknown): boolean {
    return this.#tokens.some(({ value, endsAt }) => authorization === `QQBot ${value}` && endsAt > Date.now())
  }

  revokeTokens(): void {
    this.#tokens = []
  }

  allow(id: string, chat: Chat): void {
    const [most, within] = chat.type === 'group' ? [5, 5 * MINUTE] : [4, HOUR]
    this.allowances.set(id, { chat: chatKey(chat), endsAt: Date.now() + within, most, sequences: [] })
  }
}
