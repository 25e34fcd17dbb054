import { Emitter } from '../core/emitter.ts'
import { Failure } from '../core/failure.ts'
import type { Logger } from '../core/log.ts'
import { accountService } from '../core/scope.ts'
import { type MessageEvent, type QQEvent, toEvent } from './events.ts'
import type { Dialect } from './onebot/dialects/dialect.ts'
import { Link } from './onebot/link.ts'
import { Refusal } from './onebot/refusal.ts'
import type { Connection } from './onebot/settings.ts'
import { Outbox } from './outbox/outbox.ts'
import type { Pace } from './outbox/send-queue.ts'
import { ReportedStates } from './reported-states.ts'
import { Roster } from './roster.ts'
import { asFields, asNumber, asText, type Fields, malformedReply } from './values.ts'

export interface ClientOptions {
  connection: Connection
  pace: () => Pace
  /** How many messages a group may be sent in an hour. Any number by default. */
  hourlyLimit?: (groupId: number) => number
  log: Logger
  /** The addresses are only the usual defaults: nobody said that there is a QQ account. */
  isAssumed?: boolean
}

/** One QQ account's connection and what has been learned through it. Calls go through `QQ`. */
export class QQAccount {
  readonly events = new Emitter<QQEvent>()
  /** Messages that baibao itself sent. Implementations report them only when set to. */
  readonly sent = new Emitter<MessageEvent>()
  /** The ids of messages that baibao itself recalled, for which no notice need follow. */
  readonly recalled = new Emitter<number>()
  readonly connection: Connection
  readonly isAssumed: boolean
  readonly link: Link
  readonly outbox: Outbox
  readonly roster = new Roster(() => this.link.hearsEvents)
  readonly heard = new ReportedStates()
  /** Set once learned, for callers that must not wait. */
  knownDialect: Dialect | undefined
  knownSelfId: number | undefined
  #learningDialect: Promise<Dialect> | undefined

  constructor({
    connection,
    pace,
    hourlyLimit = () => Number.POSITIVE_INFINITY,
    log,
    isAssumed = false,
  }: ClientOptions) {
    this.connection = connection
    this.isAssumed = isAssumed
    this.link = new Link(connection, log)
    this.outbox = new Outbox({
      pace,
      hourlyLimit,
      selfId: () => this.knownSelfId ?? 0,
      isMutedIn: (groupId) => this.#isMutedIn(groupId),
      record: (message) => this.sent.emit(message),
    })
    this.link.disconnected.on(() => {
      this.knownDialect = undefined
      this.roster.forget()
      this.heard.forget()
    })
    this.link.events.on((fields) => {
      try {
        this.#receive(fields)
      } catch (error) {
        log.error('处理事件时出错', error)
      }
    })
  }

  /** Asked of the implementation when a call first depends on it. */
  dialect(): Promise<Dialect> {
    if (this.knownDialect) return Promise.resolve(this.knownDialect)
    this.#learningDialect ??= this.#learnDialect().finally(() => {
      this.#learningDialect = undefined
    })
    return this.#learningDialect
  }

  async selfId(): Promise<number> {
    this.knownSelfId ??=
      asNumber(asFields(await this.link.call('get_login_info', {}, { isWrite: false })).user_id) || undefined
    if (!this.knownSelfId) throw malformedReply('get_login_info')
    return this.knownSelfId
  }

  close(): Promise<void> {
    this.outbox.close()
    return this.link.close()
  }

  /** As far as notices and the last member list tell. */
  #isMutedIn(groupId: number): boolean {
    const selfId = this.knownSelfId ?? 0
    const self = this.roster.peek(groupId, selfId)
    const mutedUntil = this.heard.get('mute', [groupId, selfId]) ?? self?.mutedUntil?.getTime() ?? 0
    return mutedUntil > Date.now() || (this.heard.get('whole mute', [groupId]) === true && self?.role === 'member')
  }

  async #learnDialect(): Promise<Dialect> {
    const [version, { dialectOf }] = await Promise.all([
      this.link.call('get_version_info', {}, { isWrite: false }).catch((error: unknown) => {
        if (error instanceof Refusal && error.kind === 'onebot') return {}
        throw error
      }),
      import('./onebot/dialects/index.ts'),
    ])
    this.knownDialect = dialectOf(asText(asFields(version).app_name))
    return this.knownDialect
  }

  #receive(fields: Fields): void {
    this.knownSelfId = asNumber(fields.self_id) || this.knownSelfId
    const event = toEvent(fields)
    if (!event) return
    this.roster.observe(event)
    this.heard.observe(event)
    this.events.emit(event)
  }
}

/** Each account's scope is given its client by `cli/`. */
export const qqAccount = accountService<QQAccount>('QQ account', () => {
  throw new Failure('config', '没有配置 QQ 连接', { hint: '在 config.yaml 的 onebot 里添加一条' })
})
