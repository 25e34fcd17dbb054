import { isRecord } from '../../core/json-schema.ts'
import type { BackendAccount, Cancellation } from '../backend.ts'
import type { Chat } from '../chat.ts'
import type { SendNow } from '../outbox/outbox.ts'
import { asFields, asNumber, asRows, type Fields, malformedReply } from '../values.ts'
import { BULKY_CHARS, contentBytes, fitRequest, inlineChars } from './api/staging.ts'
import type { OneBotImplementation } from './capabilities.ts'
import type { Dialect } from './dialects/dialect.ts'
import type { Quirks } from './dialects/quirks.ts'
import type { CallOptions, Link } from './link.ts'

const READ: CallOptions = { isWrite: false }

/** One caller's actions on a link. The functions in `api/` build the operations on it. */
export class OneBot {
  readonly link: Link
  readonly account: BackendAccount
  readonly #cancellation: Cancellation | undefined

  constructor(link: Link, account: BackendAccount, cancellation?: Cancellation) {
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
    const addressed = { [chat.type === 'group' ? 'group_id' : 'user_id']: chat.id, ...params }
    const write = await this.prepareWrite(action, addressed)
    return async () => asNumber(asFields(await write()).message_id)
  }

  /** Stages what is too much for one request, and returns the write itself. */
  async prepareWrite(action: string, params: object): Promise<() => Promise<unknown>> {
    const fitted = await fitRequest(this, params)
    return () => this.#writeFitted(action, fitted)
  }

  #writeFitted(action: string, params: object, slow = true): Promise<unknown> {
    const bulky = inlineChars(params) > BULKY_CHARS
    return this.#call(action, params, { isWrite: true, slow, bulky, bytes: contentBytes(params) })
  }

  #call(action: string, params: object, options: CallOptions): Promise<unknown> {
    this.#cancellation?.throwIfAborted()
    return this.link.call(action, params, options)
  }
}
