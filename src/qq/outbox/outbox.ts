import { setTimeout as sleep } from 'node:timers/promises'
import { Failure } from '../../core/failure.ts'
import { maskStrings } from '../../core/secrets.ts'
import { SECOND } from '../../core/time.ts'
import { type Chat, chatKey, isSameChat } from '../chat.ts'
import type { MessageEvent } from '../events.ts'
import { Refusal, type RefusalClass } from '../refusal.ts'
import type { Segment } from '../segments.ts'
import { BulkPace } from './bulk-pace.ts'
import { HourlyCap } from './hourly-cap.ts'
import { type Origin, PURPOSES } from './origin.ts'
import { type Pace, SendQueue } from './send-queue.ts'

const RETRY_PAUSE = SECOND / 2
/** QQ also says "failed to send" of words that it will never take, so an answer is not pressed on it for long. */
const MOST_REFUSALS = 5
/** With the queue's back-off these span a minute and a half, and most of QQ's limits are by the minute. */
const MOST_RATE_REFUSALS = 8
/** For this long after a logout was last seen, the same words are still put down to it. */
const LOGIN_MOMENT = 3 * SECOND

/** What the outbox needs of its account. */
export interface OutboxAccount {
  pace(): Pace
  hourlyLimit(groupId: number): number
  selfId(): number
  isOnline(): boolean
  /** Asks the other side, rather than going by the last heartbeat. Never throws. */
  isLoggedOut(): Promise<boolean>
  isMutedIn(groupId: number): boolean
  record(message: MessageEvent): void
}

/** What a back end that can hold a message back needs to know of one try. */
export interface Dispatch {
  purpose?: Origin['purpose']
  /** It answers a message in another chat, where its asker can be told that it did not go. */
  isAside?: boolean
  /** The outbox will try again if a rate limit refuses it. */
  outlastsRate?: boolean
}

/** Puts a message on the wire at once, and returns its id if it has one. `answers` is a message in the same chat. */
export type SendNow = (answers: number | undefined, dispatch?: Dispatch) => Promise<number | undefined>

/** One message, in whatever form a back end takes it. */
export interface Letter<Content> {
  chat: Chat
  content: Content
  /** What the chat's history should hold for it. Absent when QQ reports it in a notice of its own. */
  shown?: readonly Segment[]
  /** Is given the masked content. It runs before the queue, so that an upload holds up no other message. */
  prepare(content: Content): Promise<SendNow>
  /** It may take minutes, so the chat's next message does not wait for its end. */
  isLengthy?: boolean
  isCancelled?(): boolean
}

/** The one way out for an account's messages. It masks, counts, paces, waits out an outage and records. */
export class Outbox {
  readonly cap: HourlyCap
  readonly moderation: BulkPace
  readonly #account: OutboxAccount
  readonly #queue: SendQueue
  #isPatient = true
  /** The latest refusal that a logout explained. */
  #lastLogout: { words: string; at: number } | undefined

  constructor(account: OutboxAccount) {
    this.#account = account
    this.#queue = new SendQueue(account.pace)
    this.cap = new HourlyCap(account.hourlyLimit)
    this.moderation = new BulkPace(() => account.pace().account_interval_ms)
  }

  get size(): number {
    return this.#queue.size
  }

  /** Why a message to the chat could not be delivered now. It asks QQ nothing, so ask it before paying for one. */
  obstacle(chat: Chat, origin: Origin): Failure | undefined {
    if (chat.type === 'group' && this.#account.isMutedIn(chat.id))
      return new Failure('denied', '机器人在这个群里被禁言了')
    return this.cap.refusal(chat, origin) ?? this.#queue.refusal(chatKey(chat), origin.purpose === 'answer')
  }

  /** Returns the message's id, or 0 if QQ gave none. A message that may have left is never sent again. */
  async send<Content>(letter: Letter<Content>, origin: Origin): Promise<number> {
    const { chat, shown } = letter
    const refusal = this.cap.refusal(chat, origin)
    if (refusal) throw refusal
    // Counted from now, or messages sent side by side would all pass the cap.
    const uncount = this.cap.count(chat, origin.askedBy)
    const segments = maskStrings([...(shown ?? [])])
    try {
      const id = await this.#persist({ ...letter, content: maskStrings(letter.content) }, origin)
      if (shown) this.#record(id, chat, segments)
      origin.onSent?.({ chat, segments })
      return id
    } catch (error) {
      if (error instanceof Failure && error.outcomeUnknown) origin.onSent?.({ chat, segments })
      else uncount()
      throw error
    }
  }

  /** From now on each message gets one try, so that a host that is stopping does not wait for QQ to come back. */
  stopWaiting(): void {
    this.#isPatient = false
  }

  close(): void {
    this.stopWaiting()
    this.#queue.close()
  }

  async #persist<Content>(letter: Letter<Content>, { purpose = 'call', answers }: Origin): Promise<number> {
    const givesUpAt = performance.now() + PURPOSES[purpose].patience
    const isAside = answers !== undefined && !isSameChat(answers.chat, letter.chat)
    const isPatient = () => this.#isPatient && performance.now() < givesUpAt
    let [refusals, rateRefusals] = [0, 0]
    for (;;) {
      const outlastsRate = purpose === 'answer' && isPatient() && rateRefusals + 1 < MOST_RATE_REFUSALS
      try {
        return (await this.#attempt(letter, isAside ? undefined : answers?.id, { purpose, isAside, outlastsRate })) ?? 0
      } catch (error) {
        const mayPass =
          (isPatient() && (await this.#isOutage(error))) ||
          (purpose === 'answer' && isRefusal(error, 'send failed') && ++refusals < MOST_REFUSALS)
        if (outlastsRate && isRefusal(error, 'rate')) rateRefusals++
        else if (!mayPass || !isPatient() || letter.isCancelled?.()) throw error
        await sleep(RETRY_PAUSE)
        if (!this.#isPatient || letter.isCancelled?.()) throw error
      }
    }
  }

  /** A logout shows first as a refusal, in any words, and only later in a heartbeat. */
  async #isOutage(error: unknown): Promise<boolean> {
    const isOnline = this.#account.isOnline()
    if (!(error instanceof Refusal) || error.class !== undefined) return isOutage(error, isOnline)
    if (!isOnline || (await this.#account.isLoggedOut())) {
      this.#lastLogout = { words: error.message, at: performance.now() }
      return true
    }
    // QQ may have logged in again between its refusal and our asking.
    return error.message === this.#lastLogout?.words && performance.now() - this.#lastLogout.at < LOGIN_MOMENT
  }

  async #attempt<Content>(letter: Letter<Content>, answers: number | undefined, dispatch: Dispatch) {
    const sendNow = await letter.prepare(letter.content)
    const inTurn = <T>(work: () => Promise<T>) =>
      this.#queue.add(chatKey(letter.chat), work, letter.isCancelled, dispatch.purpose === 'answer')
    const send = () => sendNow(answers, dispatch)
    return letter.isLengthy ? inTurn(async () => {}).then(send) : inTurn(send)
  }

  #record(id: number, chat: Chat, segments: Segment[]): void {
    const selfId = this.#account.selfId()
    this.#account.record({
      type: 'message',
      selfId,
      id,
      sequence: 0,
      chat,
      time: new Date(),
      sender: { userId: selfId, nickname: '', card: '', role: 'member' },
      segments,
      isTemporary: false,
    })
  }
}

/** The message provably never left, because QQ was out of reach or logged out. */
function isOutage(error: unknown, isOnline: boolean): boolean {
  if (!(error instanceof Failure) || error.outcomeUnknown) return false
  // Implementations word their refusals in many ways, but an account that is known to be offline explains them all.
  if (error instanceof Refusal) return !isOnline || error.class === 'offline'
  // A line that stalls times out a call before any heartbeat is missed.
  return error.kind === 'connect' || error.kind === 'timeout'
}

const isRefusal = (error: unknown, of: RefusalClass) => error instanceof Refusal && error.class === of
