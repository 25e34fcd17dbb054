import { Emitter } from '../../../core/emitter.ts'
import { Changes } from '../changes.ts'
import { inSeconds, type World } from '../world.ts'
import { CountedIds } from './counted-ids.ts'
import { type Dialect, type PerDialect, valueFor } from './dialect-names.ts'
import { Refusal, type RefusalKind } from './refusal.ts'

export interface AccountOptions {
  dialect?: Dialect
  /** Of events and stored messages. The default is the dialect's own: `string` on go-cqhttp, else `array`. */
  messageFormat?: 'array' | 'string'
  /** Whether the bot's own messages come back as events. */
  reportSelfMessages?: boolean
}

/** One logged-in account as an action sees it: the world, the dialect to answer in and the way out for events. */
export class Qq {
  readonly dialect: Dialect
  readonly selfId: number
  readonly messageFormat: 'array' | 'string'
  readonly reportsSelfMessages: boolean
  readonly world: World
  readonly cause: Changes
  /** Only Napuketto shows them. */
  counted = new CountedIds()
  /** Ids that name nothing until history lists their messages again. */
  readonly forgotten = new Set<number>()
  readonly onEvent = new Emitter<object>()

  constructor(world: World, { dialect = 'snowluma', messageFormat, reportSelfMessages = false }: AccountOptions) {
    this.dialect = dialect
    this.selfId = world.self.userId
    this.messageFormat = messageFormat ?? (dialect === 'go-cqhttp' ? 'string' : 'array')
    this.reportsSelfMessages = reportSelfMessages
    this.world = world
    this.cause = new Changes(world)
  }

  is(...dialects: Dialect[]): boolean {
    return dialects.includes(this.dialect)
  }

  pick<T>(values: PerDialect<T>): T {
    return valueFor(this.dialect, values)
  }

  refuse(wording: string | PerDialect<string>, kind: RefusalKind = 'failed'): never {
    throw new Refusal(kind, typeof wording === 'string' ? wording : this.pick(wording))
  }

  get status(): object {
    return { online: this.world.online, good: this.world.online }
  }

  event(postType: string, fields: object): object {
    return { time: inSeconds(Date.now()), self_id: this.selfId, post_type: postType, ...fields }
  }

  notice(type: string, fields: object): void {
    this.onEvent.emit(this.event('notice', { notice_type: type, ...fields }))
  }
}
