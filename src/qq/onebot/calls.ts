import { isRecord } from '../../core/json-schema.ts'
import type { BackendAccount, Cancellation } from '../backend.ts'
import type { Chat } from '../chat.ts'
import type { SendNow } from '../outbox/outbox.ts'
import { asFields, asNumber, asRows, type Fields, malformedReply } from '../values.ts'
import { addressOf } from './actions.ts'
import { BULKY_CHARS, contentBytes, fitRequest, inlineChars } from './api/staging.ts'
import type { OneBotImplementation } from './capabilities.ts'
import type { Dialect } from './dialects/dialect.ts'
import type { Quirks } from './dialects/quirks.ts'
import type { IdGuard } from './ids/guard.ts'
import type { CallOptions, Link } from './link.ts'

const READ: CallOptions = { isWrite: false }
/** Actions that may give a message's id without taking one. */
const ABOUT_MESSAGES = /msg|ai_record/

/** The guard of an implementation whose ids may not last. */
export type GuardLookup = () => Promise<IdGuard | undefined>

/** One caller's actions on a link. The functions in `api/` build the operations on it. */
export class OneBot {
  readonly link: Link
  readonly account: BackendAccount
  readonly #guard: GuardLookup
  readonly #cancellation: Cancellation | undefined

  constructor(link: Link, account: BackendAccount, guard: GuardLookup, cancellation?: Cancellation) {
    this.#guard = guard
    this.link = link
    this.account = account
    this.#cancellation = cancellation
  }

  async dialect(): Promise<Dialect> {
    return ((await this.account.implementation()) as OneBotImplementation).dialect
  }

  async quirks(): Promise<Quirks> {
    return (await this.dialect()).quirks
  }

  selfId(): Promise<number> {
    return this.account.selfId()
  }

  /** An action that changes nothing, and so may be tried on another channel. */
  read(action: string, params: object = {}): Promise<unknown> {
    return this.#call(action, params, READ)
  }

  async readFields(action: string, params?: object): Promise<Fields> {
    const data = await this.read(action, params)
    if (!isRecord(data)) throw malformedReply(action)
    return data
  }

  async readRows(action: string, params?: object): Promise<Fields[]> {
    const data = await this.read(action, params)
    if (!Array.isArray(data)) throw malformedReply(action)
    return asRows(data)
  }

  /** An action with an effect. It is sent at most once. */
  write(action: string, params: object, { slow = false } = {}): Promise<unknown> {
    if (inlineChars(params) <= BULKY_CHARS) return this.#writeFitted(action, params, slow)
    return fitRequest(this, params).then((fitted) => this.#writeFitted(action, fitted))
  }

  /** Prepares an action that puts a message in a chat. */
  async prepare(chat: Chat, action: string, params: object): Promise<SendNow> {
    const write = await this.prepareWrite(action, { ...addressOf(chat), ...params })
    return async () => asNumber(asFields(await write()).message_id)
  }

  /** Stages what is too much for one request, and returns the write itself. */
  async prepareWrite(action: string, params: object): Promise<() => Promise<unknown>> {
    const fitted = await fitRequest(this, params)
    return () => this.#writeFitted(action, fitted)
  }

  async #writeFitted(action: string, params: object, slow = true): Promise<unknown> {
    const chars = inlineChars(params)
    const options = { isWrite: true, slow, bulky: chars > BULKY_CHARS, bytes: contentBytes(params) }
    if (chars === 0 || (await this.quirks()).takesInlineMedia) return this.#call(action, params, options)
    const { lend } = await import('./lending.ts')
    return lend(this.link.entry, params, (lent) => this.#call(action, lent, { ...options, slow: true }))
  }

  async #call(action: string, params: object, options: CallOptions): Promise<unknown> {
    const send = (name: string, given: object) => {
      this.#cancellation?.throwIfAborted()
      const known = this.account.knownImplementation as OneBotImplementation | undefined
      return this.link.call(name, given, { retcodes: known?.dialect.quirks.retcodes, ...options })
    }
    const guard = (ABOUT_MESSAGES.test(action) || 'message_id' in params) && (await this.#guard())
    return guard ? guard.call(action, params as Fields, send) : send(action, params)
  }
}
