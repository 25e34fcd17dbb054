import { isRecord } from '../core/json-schema.ts'
import type { QQAccount } from './account.ts'
import { type Chat, chatKey } from './chat.ts'
import { BULKY_CHARS, contentBytes, fitRequest, inlineChars } from './onebot/api/staging.ts'
import type { Dialect } from './onebot/dialects/dialect.ts'
import type { Quirks } from './onebot/dialects/quirks.ts'
import type { CallOptions } from './onebot/link.ts'
import { dependsOnDialect, toOutgoing } from './onebot/outgoing.ts'
import type { Segment } from './segments.ts'
import { asFields, asNumber, asRows, type Fields, malformedReply } from './values.ts'

export type Cancellation = Pick<AbortSignal, 'aborted' | 'throwIfAborted'>

const READ: CallOptions = { isWrite: false }

/**
 * One caller's use of an account. Once `cancellation` fires, nothing further leaves.
 * The functions in `api/` build the dialect-free operations on it.
 */
export class QQ {
  readonly client: QQAccount
  readonly #cancellation: Cancellation | undefined
  readonly #askedBy: number | undefined

  /** `askedBy` is the person at whose request it speaks. */
  constructor(client: QQAccount, cancellation?: Cancellation, askedBy?: number) {
    this.#askedBy = askedBy
    this.client = client
    this.#cancellation = cancellation
  }

  dialect(): Promise<Dialect> {
    return this.client.dialect()
  }

  async quirks(): Promise<Quirks> {
    return (await this.dialect()).quirks
  }

  selfId(): Promise<number> {
    return this.client.selfId()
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

  /** Sends a message through the paced queue, and returns its id. `onLeave` is told when its turn has come. */
  async send(chat: Chat, segments: readonly Segment[], onLeave?: () => void): Promise<number> {
    const message = toOutgoing(segments, dependsOnDialect(segments) ? await this.quirks() : undefined)
    // Never `send_msg`: given both ids, SnowLuma posts a private message to the group.
    return this.post(chat, `send_${chat.type}_msg`, { message }, segments, onLeave)
  }

  /** Any other action that puts a message in a chat. `shown` is what the chat's history should hold for it. */
  async post(
    chat: Chat,
    action: string,
    params: object,
    shown: readonly Segment[],
    onLeave?: () => void,
  ): Promise<number> {
    const addressed = { [chat.type === 'group' ? 'group_id' : 'user_id']: chat.id, ...params }
    // Before the queue, so that an upload holds up no other message.
    const fitted = inlineChars(params) <= BULKY_CHARS ? addressed : await fitRequest(this, addressed)
    const reply = await this.client.queue.add(
      chatKey(chat),
      () => {
        onLeave?.()
        return this.#writeFitted(action, fitted)
      },
      () => this.#cancellation?.aborted ?? false,
    )
    const id = asNumber(asFields(reply).message_id)
    const selfId = this.client.knownSelfId ?? 0
    this.client.sent.emit({
      type: 'message',
      selfId,
      id,
      sequence: 0,
      chat,
      time: new Date(),
      sender: { userId: selfId, nickname: '', card: '', role: 'member' },
      segments: [...shown],
      isTemporary: false,
      askedBy: this.#askedBy,
    })
    return id
  }

  #writeFitted(action: string, params: object, slow = true): Promise<unknown> {
    const bulky = inlineChars(params) > BULKY_CHARS
    return this.#call(action, params, { isWrite: true, slow, bulky, bytes: contentBytes(params) })
  }

  #call(action: string, params: object, options: CallOptions): Promise<unknown> {
    this.#cancellation?.throwIfAborted()
    return this.client.link.call(action, params, options)
  }
}
