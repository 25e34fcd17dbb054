import { type Backend, type BackendAccount, type Cancellation, lookUpIn } from '../backend.ts'
import { asFields, asNumber, asText } from '../values.ts'
import { OPERATIONS } from './api/index.ts'
import { OneBot } from './calls.ts'
import { implementationOf, type OneBotImplementation } from './capabilities.ts'
import { toEvent } from './events.ts'
import { Link } from './link.ts'
import { ActionRefusal } from './refusal.ts'
import type { OneBotEntry } from './settings.ts'

/** One connection to a OneBot 11 implementation. */
export class OneBotBackend implements Backend {
  readonly operations = lookUpIn(OPERATIONS, (cancellation) => this.actions(cancellation))
  readonly link: Link
  readonly #account: BackendAccount

  constructor(entry: OneBotEntry, account: BackendAccount) {
    this.#account = account
    this.link = new Link(entry, account.log)
    const { health, disconnected, events } = this.link
    health.changed.on(() => account.report(health.problem))
    disconnected.on(() => account.forget())
    events.on((fields) => {
      account.knownSelfId = asNumber(fields.self_id) || account.knownSelfId
      const event = toEvent(fields)
      if (event) account.receive(event)
    })
  }

  get hearsEvents(): boolean {
    return this.link.hearsEvents
  }

  actions(cancellation?: Cancellation): OneBot {
    return new OneBot(this.link, this.#account, cancellation)
  }

  async identify(): Promise<OneBotImplementation> {
    const [version, { dialectOf }] = await Promise.all([
      this.link.call('get_version_info', {}, { isWrite: false }).catch((error: unknown) => {
        if (error instanceof ActionRefusal && error.kind === 'onebot') return {}
        throw error
      }),
      import('./dialects/index.ts'),
    ])
    return implementationOf(dialectOf(asText(asFields(version).app_name)))
  }

  listen(): Promise<void> {
    return this.link.listen()
  }

  close(): Promise<void> {
    return this.link.close()
  }
}
