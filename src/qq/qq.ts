import type { QQAccount } from './account.ts'
import { type Api, apiOf } from './api.ts'
import type { Cancellation } from './backend.ts'
import type { Capability, Implementation } from './capabilities.ts'
import { type Chat, groupChat } from './chat.ts'
import type { Cover } from './operations/messages.ts'
import type { Origin } from './outbox/origin.ts'
import type { Letter } from './outbox/outbox.ts'
import type { Segment } from './segments.ts'

interface SendOptions {
  /** Told when the message's turn in the queue has come. */
  onLeave?(): void
  /** For a private message to someone who may be no friend: a group that they share with the bot. */
  throughGroup?: number
}

/** One caller's use of an account. Once `cancellation` fires, nothing further leaves. */
export class QQ {
  readonly account: QQAccount
  readonly cancellation: Cancellation | undefined
  readonly origin: Origin
  /** Every operation but sending, which has its methods here so that it passes the outbox. */
  readonly api: Omit<Api, `prepare${string}`>
  readonly #api: Api

  constructor(account: QQAccount, cancellation?: Cancellation, origin: Origin = {}) {
    this.account = account
    this.cancellation = cancellation
    this.origin = origin
    this.#api = apiOf(this)
    this.api = this.#api
  }

  implementation(): Promise<Implementation> {
    return this.account.implementation()
  }

  async has(capability: Capability): Promise<boolean> {
    return (await this.implementation()).has(capability)
  }

  selfId(): Promise<number> {
    return this.account.selfId()
  }

  /** Sends a message, and returns its id. */
  send(chat: Chat, segments: readonly Segment[], { onLeave, throughGroup }: SendOptions = {}): Promise<number> {
    return this.post({
      chat,
      content: segments,
      shown: segments,
      prepare: async (masked) => {
        const sendNow = await this.#api.prepareMessage(chat, masked, throughGroup)
        return (...sending) => {
          onLeave?.()
          return sendNow(...sending)
        }
      },
    })
  }

  /** `shown` is what the chat's history should hold for it. */
  sendForward(chat: Chat, nodes: readonly Segment[], cover: Cover = {}, shown = nodes): Promise<number> {
    return this.post({
      chat,
      content: { nodes, cover },
      shown,
      prepare: (masked) => this.#api.prepareForward(chat, masked.nodes, masked.cover),
    })
  }

  sendAiVoice(groupId: number, character: string, text: string): Promise<number> {
    return this.post({
      chat: groupChat(groupId),
      content: text,
      shown: [{ type: 'tts', data: { text } }],
      prepare: (masked) => this.#api.prepareAiVoice(groupId, character, masked),
    })
  }

  /** Hands any message to the outbox. */
  post<Content>(letter: Letter<Content>): Promise<number> {
    return this.account.outbox.send({ ...letter, isCancelled: () => this.cancellation?.aborted ?? false }, this.origin)
  }

  /** Throws what a message to the chat would be refused with, before slow or paid work is spent on it. */
  ensureUnderCap(chat: Chat): void {
    const refusal = this.account.outbox.cap.refusal(chat, this.origin)
    if (refusal) throw refusal
  }
}
