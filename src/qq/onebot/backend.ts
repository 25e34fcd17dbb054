import { setTimeout as sleep } from 'node:timers/promises'
import PQueue from 'p-queue'
import { hasHome } from '../../core/home.ts'
import { SECOND } from '../../core/time.ts'
import { type Backend, type BackendAccount, type Cancellation, lookUpIn } from '../backend.ts'
import { asFields, asNumber, asText, type Fields } from '../values.ts'
import { OPERATIONS } from './api/index.ts'
import { OneBot } from './calls.ts'
import { implementationOf, type OneBotImplementation } from './capabilities.ts'
import { type Quirks, USUAL_QUIRKS } from './dialects/quirks.ts'
import { toEvent } from './events.ts'
import { Link } from './link.ts'
import type { EventMender } from './mending.ts'
import { ActionRefusal } from './refusal.ts'
import type { OneBotEntry } from './settings.ts'

/** How long events wait to learn whose they are. */
const IDENTIFYING_WAIT = 2 * SECOND
const UNIDENTIFIED: Quirks = { ...USUAL_QUIRKS, messageIds: 'unproven' }

/** One connection to a OneBot 11 implementation. */
export class OneBotBackend implements Backend {
  readonly operations = lookUpIn(OPERATIONS, (cancellation) => this.actions(cancellation))
  readonly link: Link
  readonly #account: BackendAccount
  /** Events that wait for an answer from the implementation, and those that came after them. */
  readonly #waiting = new PQueue({ concurrency: 1 })
  /** Each holds for one unbroken connection. */
  readonly #menders = new Map<Quirks['messageIds'], Promise<EventMender>>()
  #identifying: Promise<unknown> | undefined
  #connectedAt = Date.now()

  constructor(entry: OneBotEntry, account: BackendAccount) {
    this.#account = account
    this.link = new Link(entry, account.log)
    const { health, disconnected, events } = this.link
    health.changed.on(() => account.report(health.problem))
    disconnected.on(() => {
      account.forget()
      this.#menders.clear()
      this.#identifying = undefined
      this.#connectedAt = Date.now()
    })
    events.on((fields) => this.#hear(fields))
  }

  get hearsEvents(): boolean {
    return this.link.hearsEvents
  }

  actions(cancellation?: Cancellation): OneBot {
    return new OneBot(this.link, this.#account, this.#guard, cancellation)
  }

  async identify(): Promise<OneBotImplementation> {
    const [version, { dialectOf }] = await Promise.all([
      this.link.call('get_version_info', {}, { isWrite: false }).catch((error: unknown) => {
        if (error instanceof ActionRefusal && error.kind === 'onebot') return {}
        throw error
      }),
      import('./dialects/index.ts'),
    ])
    const { app_name, app_version } = asFields(version)
    return implementationOf(dialectOf(asText(app_name), asText(app_version)))
  }

  listen(): Promise<void> {
    return this.link.listen()
  }

  async close(): Promise<void> {
    this.#waiting.clear()
    await this.link.close()
    if (this.#waiting.pending === 0) return
    // The event under way may dial again for its next question.
    await this.#waiting.onIdle()
    await this.link.close()
  }

  get #knownQuirks(): Quirks | undefined {
    return (this.#account.knownImplementation as OneBotImplementation | undefined)?.dialect.quirks
  }

  #hear(fields: Fields): void {
    const account = this.#account
    account.knownSelfId = asNumber(fields.self_id) || account.knownSelfId
    if (fields.post_type === 'meta_event') return
    const isPlain = this.#knownQuirks?.messageIds === 'lasting' && this.#waiting.pending === 0
    if (isPlain) this.#pass(fields)
    else this.#waiting.add(() => this.#mend(fields)).catch((error) => account.log.error('处理 QQ 事件时出错', error))
  }

  async #mend(fields: Fields): Promise<void> {
    const identified = this.#account.implementation().catch(() => {})
    this.#identifying ??= Promise.race([identified, sleep(IDENTIFYING_WAIT, undefined, { ref: false })])
    await this.#identifying
    const mender = await this.#menderFor(this.#knownQuirks ?? UNIDENTIFIED)
    for (const each of (await mender?.mend(fields)) ?? [fields]) this.#pass(each)
  }

  #pass(fields: Fields): void {
    const event = toEvent(fields)
    if (event) this.#account.receive(event)
  }

  /** Without a home nothing is stored, and ids are the implementation's own. */
  readonly #guard = async () => {
    if (!this.#account.scope.use(hasHome)) return undefined
    await this.#account.implementation()
    return (await this.#menderFor(this.#knownQuirks ?? UNIDENTIFIED))?.guard
  }

  #menderFor({ messageIds: kind, hasSparseEvents, retcodes }: Quirks): Promise<EventMender> | undefined {
    if (kind === 'lasting' || !this.#account.scope.use(hasHome)) return undefined
    const read = (action: string, params: object) => this.link.call(action, params, { isWrite: false, retcodes })
    const create = async () => {
      const [{ EventMender }, { IdGuard }] = await Promise.all([
        import('./mending.ts'),
        import('./ids/guard.ts'),
        this.#account.selfId(),
      ])
      return new EventMender(new IdGuard(this.#account, kind, read, this.#connectedAt), hasSparseEvents)
    }
    const mender = this.#menders.get(kind) ?? create()
    this.#menders.set(kind, mender)
    mender.catch(() => this.#menders.delete(kind))
    return mender
  }
}
