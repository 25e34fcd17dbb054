import { Failure } from '../core/failure.ts'
import { type Logger, logger } from '../core/log.ts'
import { accountService, type Scope } from '../core/scope.ts'
import type { Backend, BackendAccount, Connection } from './backend.ts'
import { EventBus } from './bus.ts'
import type { Implementation } from './capabilities.ts'
import type { MessageEvent, QQEvent } from './events.ts'
import type { Login } from './operations/account.ts'
import { Outbox } from './outbox/outbox.ts'
import type { Pace } from './outbox/send-queue.ts'
import { ReportedStates } from './reported-states.ts'
import { Roster } from './roster.ts'
import { malformedReply } from './values.ts'

export interface AccountSetup {
  connection: Connection
  pace: () => Pace
  /** How many messages a group may be sent in an hour. Any number by default. */
  hourlyLimit?: (groupId: number) => number
}

/** One QQ account's connection and what has been learned through it. Calls go through `QQ`. */
export class QQAccount implements BackendAccount {
  readonly scope: Scope
  readonly log: Logger
  readonly connection: Connection
  readonly events: EventBus
  readonly outbox: Outbox
  readonly roster = new Roster(() => this.hearsEvents)
  readonly reported = new ReportedStates()
  /** Set once learned, for callers that must not wait. */
  knownImplementation: Implementation | undefined
  knownSelfId: number | undefined
  #problem: string | undefined = '还没有连上'
  #backend: Backend | undefined
  #opening: Promise<Backend> | undefined
  #identifying: Promise<Implementation> | undefined

  constructor(scope: Scope, { connection, pace, hourlyLimit = () => Number.POSITIVE_INFINITY }: AccountSetup) {
    this.scope = scope
    this.log = scope.use(logger)
    this.connection = connection
    this.knownImplementation = connection.implementation
    this.events = new EventBus(this.log)
    this.outbox = new Outbox({
      pace,
      hourlyLimit,
      selfId: () => this.knownSelfId ?? 0,
      isOnline: () => this.online,
      isLoggedOut: () => this.#isLoggedOut().catch(() => false),
      isMutedIn: (groupId) => this.#isMutedIn(groupId),
      record: (message) => this.events.emit('sent', message),
    })
  }

  /** Whether the account can act: the other side is reachable and QQ is logged in. */
  get online(): boolean {
    return this.#problem === undefined
  }

  /** Why the account is offline. */
  get problem(): string | undefined {
    return this.#problem
  }

  get hearsEvents(): boolean {
    return this.#backend?.hearsEvents ?? false
  }

  /** Its code is loaded when it is first needed. */
  backend(): Promise<Backend> {
    this.#opening ??= this.connection.open(this).then((backend) => {
      this.#backend = backend
      return backend
    })
    return this.#opening
  }

  /** Asked of the other side when a call first depends on it. */
  async implementation(): Promise<Implementation> {
    if (this.knownImplementation) return this.knownImplementation
    this.#identifying ??= this.#identify().finally(() => {
      this.#identifying = undefined
    })
    return this.#identifying
  }

  async selfId(): Promise<number> {
    if (this.knownSelfId) return this.knownSelfId
    const login = (await (await this.backend()).operations('getLogin')?.()) as Login | undefined
    this.knownSelfId ??= login?.user_id || undefined
    if (!this.knownSelfId) throw malformedReply('getLogin')
    return this.knownSelfId
  }

  /** Hears events until `close`. */
  async listen(): Promise<void> {
    await (await this.backend()).listen()
  }

  /** For when a turn has said all that it will in answer to the message. Never throws. */
  async finishAnswering({ chat, id }: Pick<MessageEvent, 'chat' | 'id'>): Promise<void> {
    await this.#backend?.finishAnswering?.(chat, id)
  }

  async close(): Promise<void> {
    this.outbox.close()
    await (await this.#opening?.catch(() => undefined))?.close()
  }

  receive(event: QQEvent): void {
    this.roster.observe(event)
    this.reported.observe(event)
    this.events.emit(event.type, event)
  }

  report(problem: string | undefined): void {
    if (problem === this.#problem) return
    this.#problem = problem
    this.events.emit('status', { online: this.online, problem })
  }

  forget(): void {
    this.knownImplementation = this.connection.implementation
    this.roster.forget()
    this.reported.forget()
    this.events.emit('disconnected', undefined)
  }

  async #identify(): Promise<Implementation> {
    this.knownImplementation = await (await this.backend()).identify()
    return this.knownImplementation
  }

  async #isLoggedOut(): Promise<boolean> {
    const status = (await (await this.backend()).operations('getStatus')?.()) as { online?: boolean } | undefined
    return status?.online === false
  }

  /** As far as notices and the last member list tell. */
  #isMutedIn(groupId: number): boolean {
    const selfId = this.knownSelfId ?? 0
    const self = this.roster.peek(groupId, selfId)
    const mutedUntil = this.reported.get('mute', [groupId, selfId]) ?? self?.mutedUntil?.getTime() ?? 0
    return mutedUntil > Date.now() || (this.reported.get('whole mute', [groupId]) === true && self?.role === 'member')
  }
}

/** The host gives each account's scope its own. */
export const qqAccount = accountService<QQAccount>('QQ account', () => {
  throw new Failure('config', '没有配置 QQ 连接', { hint: '在 config.yaml 的 qq_official、milky 或 onebot 里添加一条' })
})
