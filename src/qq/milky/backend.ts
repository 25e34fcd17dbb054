import QuickLRU from 'quick-lru'
import { messageOf } from '../../core/failure.ts'
import { Backlog } from '../../store/backlog.ts'
import { StorageFailure } from '../../store/database.ts'
import { type Backend, type BackendAccount, lookUpIn } from '../backend.ts'
import type { QQEvent } from '../events.ts'
import { Refusal } from '../refusal.ts'
import { asFields, asNumber, asText, type Fields } from '../values.ts'
import { OPERATIONS } from './api/index.ts'
import { Heard, Milky } from './calls.ts'
import { implementationOf, type MilkyImplementation } from './capabilities.ts'
import { dialectOf } from './dialects.ts'
import { toEvent } from './events.ts'
import { Link } from './link.ts'
import type { MilkyEntry } from './settings.ts'

/** One connection to a Milky implementation. */
export class MilkyBackend implements Backend {
  readonly operations = lookUpIn(
    OPERATIONS,
    (cancellation) => new Milky(this.#link, this.#account, this.#heard, cancellation),
  )
  readonly #link: Link
  readonly #account: BackendAccount
  readonly #heard: Heard
  readonly #latestMessages = new QuickLRU<number, true>({ maxSize: 1000 })
  #backlog: Backlog | undefined

  constructor(entry: MilkyEntry, account: BackendAccount) {
    this.#account = account
    this.#heard = new Heard(account)
    this.#link = new Link(entry, account, (envelope) => this.#hear(envelope))
  }

  get hearsEvents(): boolean {
    return this.#link.hearsEvents
  }

  async identify(): Promise<MilkyImplementation> {
    const info = await this.#link.call('get_impl_info', {}, { isWrite: false }).catch((error: unknown): Fields => {
      // While it is logged out, a guess would be remembered in place of its real name.
      if (error instanceof Refusal && error.class !== 'offline') return {}
      throw error
    })
    return implementationOf(dialectOf(asText(info.impl_name), asText(info.milky_version)))
  }

  listen(): Promise<void> {
    return this.#link.listen()
  }

  close(): Promise<void> {
    return this.#link.close()
  }

  #hear(envelope: Fields): void {
    const account = this.#account
    account.knownSelfId = asNumber(envelope.self_id) || account.knownSelfId
    if (!account.knownSelfId) return
    const ids = this.#heard.idsOf(account.knownSelfId)
    let event: QQEvent | undefined
    const read = () => {
      event = toEvent(envelope, ids)
    }
    try {
      read()
    } catch (error) {
      if (error instanceof StorageFailure) {
        // Its message needs a new id, which has to be stored. So on a full disk this one event waits.
        this.#backlog ??= new Backlog(account.scope, 'QQ 的事件', (work) => work())
        this.#backlog.add(read, () => this.#pass(event, envelope))
      } else account.log.warn(`丢弃了一个 ${asText(envelope.event_type)} 事件：${messageOf(error)}`)
    }
    this.#pass(event, envelope)
  }

  #pass(event: QQEvent | undefined, envelope: Fields): void {
    if (!event || (event.type === 'message' && this.#latestMessages.has(event.id))) return
    this.#learn(event, asFields(envelope.data))
    this.#account.receive(event)
  }

  #learn(event: QQEvent, data: Fields): void {
    const { friends, privateFiles, recalled } = this.#heard
    if (event.type === 'message') {
      this.#latestMessages.set(event.id, true)
      if (event.isTemporary) friends.delete(event.chat.id)
      else if (event.chat.type === 'private') friends.set(event.chat.id, true)
      // No event tells of a new title.
      const { title } = asFields(data.group_member)
      if (typeof title === 'string') this.#account.roster.update(event.chat.id, event.sender.userId, { title })
    } else if (event.kind === 'recall') recalled.set(event.messageId, true)
    else if (event.kind === 'upload' && event.chat.type === 'private') {
      privateFiles.set(event.fileId, { userId: event.chat.id, hash: asText(data.file_hash) })
    }
  }
}
