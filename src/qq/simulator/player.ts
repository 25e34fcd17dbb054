import { Emitter } from '../../core/emitter.ts'
import type { Disposer } from '../../core/scope.ts'
import type { Connection } from '../backend.ts'
import type { Chat } from '../chat.ts'
import { plainText, type RawSegment } from '../segments.ts'
import { BoundedList, MEBIBYTE } from './bounded.ts'
import { Calls, type Injection, type ReceivedRequest } from './calls.ts'
import { type Asking, Changes } from './changes.ts'
import type { Happening, PendingRequest } from './happenings.ts'
import { type Speech, speak } from './speech.ts'
import type { World } from './world.ts'

export interface PlayerOptions {
  /** Another player's, to show one QQ through several protocols. The default is a new one. */
  world?: World
  selfId?: number
  /** The access token, or the app's secret. Without one, anybody on this machine may connect. */
  token?: string
  /** The default, 0, takes a free port. */
  httpPort?: number
}

export interface SentMessage {
  chat: Chat
  /** The world's id for it, which only OneBot shows. */
  messageId: number
  /** As the implementation understood them: CQ codes parsed, media still in the form that it came in. */
  segments: RawSegment[]
  text: string
}

/** A server on loopback that plays the world in one protocol. This much is the same for all of them. */
export abstract class Player {
  readonly world: World
  readonly selfId: number
  /** Empty when there is none. */
  readonly token: string
  /** Makes something happen on QQ, with its event: `sim.cause.mute(…)`. */
  readonly cause: Changes
  readonly onSent = new Emitter<SentMessage>()
  /** It also serves the world's media. */
  httpUrl = ''
  protected readonly calls = new Calls()
  readonly #sent = new BoundedList<SentMessage>({ count: 1000, bytes: 16 * MEBIBYTE })
  readonly #stopHearing: Disposer

  protected constructor(world: World, token = '') {
    this.world = world
    this.selfId = world.self.userId
    this.token = token
    this.cause = new Changes(world)
    this.#stopHearing = world.happenings.on((happening) => {
      if (happening.kind === 'sent') {
        const { message, asGiven: segments } = happening
        const sent = { chat: message.chat, messageId: message.id, segments, text: plainText(segments) }
        this.#sent.push(sent)
        this.onSent.emit(sent)
      }
      this.tell(happening)
    })
  }

  /** The section of `config.yaml` that reaches it. */
  abstract get config(): Record<string, object[]>
  /** How an account reaches it. */
  abstract get connection(): Connection
  /** How many open sockets receive events. */
  abstract get connections(): number
  /** Sends an event as it is, changing nothing. */
  abstract emit(event: object): void
  /** Cuts every WebSocket without a goodbye. The ports stay open. */
  abstract dropConnections(): void
  /** Opens its ports, and sets `httpUrl`. */
  protected abstract listen(): Promise<void>
  /** Sends the protocol's events for it, if there are any. */
  protected abstract tell(happening: Happening): void
  protected abstract stop(): Promise<unknown>

  async start(): Promise<this> {
    try {
      await this.listen()
    } catch (error) {
      await this.close()
      throw error
    }
    this.world.media.origin ||= this.httpUrl
    return this
  }

  /** The latest calls that got past the token check, oldest first. */
  get requests(): readonly ReceivedRequest[] {
    return this.calls.requests.items
  }

  received(action: string): Record<string, unknown>[] {
    return this.requests.filter((request) => request.action === action).map(({ params }) => params)
  }

  /** The bot's latest messages, oldest first. */
  get sent(): readonly SentMessage[] {
    return this.#sent.items
  }

  /** How `config.yaml` names a person or a group of the world. */
  writtenId(id: number): number | string {
    return id
  }

  /** The number by which baibao then knows them. */
  shownId(id: number): number {
    return id
  }

  /** Returns the world's id for the message. */
  say(speech: Speech): number {
    return speak(this.world, speech).id
  }

  /** Returns the flag that answers it. */
  request(asking: Asking): string {
    return this.flagOf(this.cause.request(asking))
  }

  requestJoin(request: { groupId: number; userId: number; comment?: string }): string {
    return this.request({ ...request, type: 'add' })
  }

  requestFriend(request: { userId: number; comment?: string }): string {
    return this.request({ ...request, type: 'friend' })
  }

  recall(messageId: number): void {
    this.cause.recall({ messageId })
  }

  /** While offline, every write is refused. */
  setOnline(online: boolean): void {
    this.cause.setOnline(online)
  }

  /** Spoils the next matching requests. The earliest injection that matches is the one used. */
  inject(injection: Injection): Disposer {
    return this.calls.inject(injection)
  }

  async close(): Promise<void> {
    this.#stopHearing()
    this.calls.close()
    await this.stop()
  }

  protected flagOf(request: PendingRequest): string {
    return String(request.id)
  }
}
