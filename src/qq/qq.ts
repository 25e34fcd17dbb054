import { isRecord } from '../core/json-schema.ts'
import { maskStrings } from '../core/secrets.ts'
import type { QQAccount } from './account.ts'
import type { Chat } from './chat.ts'
import { moderates, postsTo } from './onebot/actions.ts'
import { BULKY_CHARS, contentBytes, fitRequest, inlineChars } from './onebot/api/staging.ts'
import type { Dialect } from './onebot/dialects/dialect.ts'
import type { Quirks } from './onebot/dialects/quirks.ts'
import type { CallOptions } from './onebot/link.ts'
import { dependsOnDialect, toOutgoing } from './onebot/outgoing.ts'
import type { Origin } from './outbox/origin.ts'
import type { Letter } from './outbox/outbox.ts'
import { type Segment, toSegments } from './segments.ts'
import { asFields, asNumber, asRows, type Fields, malformedReply } from './values.ts'

export type Cancellation = Pick<AbortSignal, 'aborted' | 'throwIfAborted'>

const messageIdIn = (reply: unknown) => asNumber(asFields(reply).message_id)

const READ: CallOptions = { isWrite: false }

/**
 * One caller's use of an account. Once `cancellation` fires, nothing further leaves.
 * The functions in `api/` build the dialect-free operations on it.
 */
export class QQ {
  readonly client: QQAccount
  readonly #cancellation: Cancellation | undefined
  readonly #origin: Origin

  constructor(client: QQAccount, cancellation?: Cancellation, origin: Origin = {}) {
    this.#origin = origin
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

  /** An action with an effect. It is sent at most once. One that posts a message goes through the outbox. */
  async write(action: string, params: object, { slow = false } = {}): Promise<unknown> {
    const chat = postsTo(action, asFields(params))
    if (chat) return this.#postAsGiven(chat, action, asFields(params))
    if (moderates(action)) await this.client.outbox.moderation.turnOf(this.#origin.askedBy)
    const masked = maskStrings(params)
    if (inlineChars(masked) <= BULKY_CHARS) return this.#writeFitted(action, masked, slow)
    return this.#writeFitted(action, await fitRequest(this, masked))
  }

  /** Sends a message, and returns its id. `onLeave` is told when its turn in the queue has come. */
  send(chat: Chat, segments: readonly Segment[], onLeave?: () => void): Promise<number> {
    const params = async (masked: readonly Segment[]) => ({
      message: toOutgoing(masked, dependsOnDialect(masked) ? await this.quirks() : undefined),
    })
    // Never `send_msg`: given both ids, SnowLuma posts a private message to the group.
    return this.post({ chat, content: segments, shown: segments }, `send_${chat.type}_msg`, params, onLeave)
  }

  /** Any other action that puts a message in a chat. `params` is given the content once it has been masked. */
  post<Content>(
    letter: Pick<Letter<Content>, 'chat' | 'content' | 'shown'>,
    action: string,
    params: (content: Content) => object | Promise<object>,
    onLeave?: () => void,
  ): Promise<number> {
    const { type, id } = letter.chat
    return this.#throughOutbox({
      ...letter,
      prepare: async (content) => {
        const fitted = await fitRequest(this, {
          [type === 'group' ? 'group_id' : 'user_id']: id,
          ...(await params(content)),
        })
        return async () => {
          onLeave?.()
          return messageIdIn(await this.#writeFitted(action, fitted))
        }
      },
    })
  }

  /** Throws what a message to the chat would be refused with, before slow or paid work is spent on it. */
  ensureUnderCap(chat: Chat): void {
    const refusal = this.client.outbox.cap.refusal(chat, this.#origin)
    if (refusal) throw refusal
  }

  /** For an action whose whole reply is wanted, and whose parameters are already in the implementation's form. */
  async #postAsGiven(chat: Chat, action: string, params: Fields): Promise<unknown> {
    const message = params.message ?? params.messages
    let reply: unknown
    await this.#throughOutbox({
      chat,
      content: params,
      shown: message === undefined ? undefined : toSegments(message),
      isLengthy: action.startsWith('upload_'),
      prepare: async (masked) => {
        const fitted = await fitRequest(this, masked)
        return async () => {
          reply = await this.#writeFitted(action, fitted)
          return messageIdIn(reply)
        }
      },
    })
    return reply
  }

  #throughOutbox<Content>(letter: Letter<Content>): Promise<number> {
    return this.client.outbox.send({ ...letter, isCancelled: () => this.#cancellation?.aborted ?? false }, this.#origin)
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
