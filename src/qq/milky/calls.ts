import { setTimeout as sleep } from 'node:timers/promises'
import QuickLRU from 'quick-lru'
import { Failure } from '../../core/failure.ts'
import { isRecord } from '../../core/json-schema.ts'
import type { BackendAccount, Cancellation } from '../backend.ts'
import { hadNoEffect, Refusal, UNKNOWN_OUTCOME } from '../refusal.ts'
import { asRows, type Fields, malformedReply } from '../values.ts'
import type { Api, Params, Place } from './apis.ts'
import type { MilkyImplementation } from './capabilities.ts'
import type { Dialect } from './dialects.ts'
import { Ids } from './ids.ts'
import type { CallOptions, Link } from './link.ts'

/** QQ takes a moment to show what it has done. */
const PAUSES_BETWEEN_LOOKS = [0, 150, 600]

/** What one connection has learnt from its events. */
export class Heard {
  /** The people who last wrote as friends. */
  readonly friends = new QuickLRU<number, true>({ maxSize: 1000 })
  /** By file id. On LLBot only the upload's event has the hash, and the message does not. */
  readonly privateFiles = new QuickLRU<string, { userId: number; hash: string }>({ maxSize: 500 })
  readonly recalled = new QuickLRU<number, true>({ maxSize: 500 })
  readonly #account: BackendAccount
  #ids: Ids | undefined

  constructor(account: BackendAccount) {
    this.#account = account
  }

  idsOf(selfId: number): Ids {
    if (this.#ids?.selfId !== selfId) this.#ids = new Ids(this.#account.scope, selfId)
    return this.#ids
  }
}

/** One caller's calls on a link. The functions in `api/` build the operations on it. */
export class Milky {
  readonly link: Link
  readonly account: BackendAccount
  readonly heard: Heard
  readonly #cancellation: Cancellation | undefined

  constructor(link: Link, account: BackendAccount, heard: Heard, cancellation?: Cancellation) {
    this.link = link
    this.account = account
    this.heard = heard
    this.#cancellation = cancellation
  }

  async dialect(): Promise<Dialect> {
    return ((await this.account.implementation()) as MilkyImplementation).dialect
  }

  async ids(): Promise<Ids> {
    return this.heard.idsOf(await this.account.selfId())
  }

  /** Where a message is. An id that we did not issue is never guessed at. */
  async locate(messageId: number): Promise<Place> {
    const place = (await this.ids()).placeOf(messageId)
    if (place) return place
    throw new Refusal('onebot', `目标不存在：没有 ID 为 ${messageId} 的消息`, {
      class: 'missing',
      hint: '用聊天记录或发送结果里给出的 message_id；换用 Milky 之前的 ID 不再有效',
    })
  }

  read<Name extends Api>(api: Name, params: Params<Name>): Promise<Fields> {
    return this.#call(api, params, { isWrite: false })
  }

  /** The record that a reply wraps under `key`. */
  async readRecord<Name extends Api>(api: Name, params: Params<Name>, key: string): Promise<Fields> {
    const record = (await this.read(api, params))[key]
    if (!isRecord(record)) throw malformedReply(api)
    return record
  }

  async readRows<Name extends Api>(api: Name, params: Params<Name>, key: string): Promise<Fields[]> {
    const rows = (await this.read(api, params))[key]
    if (!Array.isArray(rows)) throw malformedReply(api)
    return asRows(rows)
  }

  /** `bytes` is for a send or an upload. */
  write<Name extends Api>(api: Name, params: Params<Name>, bytes?: number): Promise<Fields> {
    return this.#call(api, params, { isWrite: true, bytes })
  }

  /** Throws unless a look at QQ soon shows that the write which `api` reported has been made. */
  async confirm(api: Api, isDone: () => Promise<boolean>): Promise<void> {
    for (const pause of PAUSES_BETWEEN_LOOKS) {
      if (pause) await sleep(pause)
      try {
        if (await isDone()) return
      } catch (cause) {
        if (!(cause instanceof Failure)) throw cause
        const message = `${api} 已发出，但没能核对，${UNKNOWN_OUTCOME}：${cause.message}`
        throw new Failure(cause.kind, message, { outcomeUnknown: true, cause })
      }
    }
    throw hadNoEffect(api)
  }

  #call(api: Api, params: unknown, options: CallOptions): Promise<Fields> {
    this.#cancellation?.throwIfAborted()
    return this.link.call(api, params as object, options)
  }
}
