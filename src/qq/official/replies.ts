import PQueue from 'p-queue'
import QuickLRU from 'quick-lru'
import { Failure } from '../../core/failure.ts'
import { HOUR, MINUTE, SECOND } from '../../core/time.ts'
import { type Chat, chatKey, describeChat } from '../chat.ts'
import type { Dispatch } from '../outbox/outbox.ts'
import { Refusal } from '../refusal.ts'
import type { Bot } from './bot.ts'
import { Courier, type Trigger } from './courier.ts'
import { HeldParcels } from './held.ts'
import { lengthOf, merge, type Parcel, split } from './parcel.ts'
import { reasonOf, switchOff } from './refusal.ts'

const ALLOWANCES = { group: { replies: 5, within: 5 * MINUTE }, private: { replies: 4, within: HOUR } }
/** What is held goes this long before the last reply that could carry it lapses. */
const LAST_CALL = 20 * SECOND
/** How long a switch that was found off is not tried again while there is another way. */
const SWITCH_REMEMBERED = 10 * MINUTE
const TICKETS_KEPT = 1000
const MOST_HELD = 30
const SHORTEST_SPLIT = 100

const isPassing = (error: Failure) =>
  error.kind === 'auth' || error.kind === 'timeout' || reasonOf(error) === 'muted' || reasonOf(error) === 'busy'

/** The right to reply to one message or event. */
interface Ticket {
  trigger: Trigger
  /** Undefined for an event that wakes no turn. */
  message: { id: number; senderId: number } | undefined
  left: number
  endsAt: number
  /** No turn will need its last reply. */
  isFree: boolean
}

interface Line {
  /** Oldest first. */
  tickets: Ticket[]
  switchOffUntil: number
  queue: PQueue
  lastCall?: NodeJS.Timeout
}

/** How one send may use a chat's replies. */
interface Claim {
  answers?: number
  /** Nothing more is to follow, so it may use the last reply to the message that it answers. */
  isLast: boolean
  /** What cannot go now is kept for later, rather than refused. */
  mayWait: boolean
  /** A rate limit is the outbox's to wait out. */
  outlastsRate?: boolean
}

/**
 * QQ lets a bot reply to each message a few times, and speak unprompted only where a switch is on. So the last reply
 * is kept for all that a turn has left to say, and what still cannot go waits for the chat's next message.
 */
export class Replies {
  readonly #bot: Bot
  readonly #courier: Courier
  readonly #held: HeldParcels
  readonly #lines = new QuickLRU<string, Line>({ maxSize: 2000 })
  #isClosed = false

  constructor(bot: Bot) {
    this.#bot = bot
    this.#courier = new Courier(bot)
    this.#held = new HeldParcels(bot.account.scope, bot.selfId)
  }

  /** A message or an event has come that the bot may reply to. */
  allow(chat: Chat, trigger: Trigger, message?: Ticket['message']): void {
    const { tickets } = this.#line(chat)
    const { replies, within } = ALLOWANCES[chat.type]
    const now = Date.now()
    while (tickets[0] && (tickets[0].endsAt < now || tickets.length >= TICKETS_KEPT)) tickets.shift()
    tickets.push({ trigger, message, left: replies, endsAt: now + within, isFree: !message })
    if (this.#held.has(chat)) queueMicrotask(() => this.#release(chat))
  }

  noteSwitch(chat: Chat, isOn: boolean): void {
    this.#line(chat).switchOffUntil = isOn ? 0 : Date.now() + SWITCH_REMEMBERED
    if (isOn) this.#bot.account.events.emit('switch', { chat, problem: undefined })
  }

  /** Returns the id of the first message. One that is held has an id too, by which history can erase its words. */
  send(chat: Chat, parcels: Parcel[], answers?: number, dispatch: Dispatch = {}): Promise<number | undefined> {
    const { purpose, isAside, outlastsRate } = dispatch
    const isLast = purpose === 'answer'
    // Whoever was promised a private word elsewhere is better told that it cannot come.
    const mayWait = answers !== undefined || (isLast && (chat.type === 'group' || !isAside))
    return this.#line(chat).queue.add(() => this.#deliver(chat, parcels, { answers, isLast, mayWait, outlastsRate }))
  }

  /** The turn that answered this message is over, so its last reply takes whatever is held. */
  async finish(chat: Chat, messageId: number): Promise<void> {
    await this.#release(chat, messageId)
    const ticket = this.#line(chat).tickets.find(({ message }) => message?.id === messageId)
    if (ticket) ticket.isFree = true
  }

  close(): void {
    this.#isClosed = true
    for (const { lastCall } of this.#lines.values()) clearTimeout(lastCall)
  }

  async #release(chat: Chat, answers?: number): Promise<void> {
    const deliver = async () =>
      this.#isClosed || !this.#held.has(chat) || this.#deliver(chat, [], { answers, isLast: true, mayWait: true })
    await this.#line(chat)
      .queue.add(deliver)
      .catch((error: unknown) => this.#bot.account.log.warn(`没能向${describeChat(chat)}补发消息`, error))
  }

  async #deliver(chat: Chat, fresh: Parcel[], claim: Claim): Promise<number | undefined> {
    const earlier = claim.mayWait ? this.#held.of(chat) : []
    // While anything is held, a turn's further words queue up behind it.
    if (earlier.length > 0 && !claim.isLast) {
      this.#hold(chat, [...earlier, ...fresh], claim)
      return this.#bot.ledger.newId()
    }
    const waiting = earlier.length > 0 ? merge([...earlier, ...fresh]) : [...fresh]
    const ids: (number | undefined)[] = []
    if (claim.mayWait) this.#held.set(chat, [])
    for (let parcel = waiting.shift(); parcel; parcel = waiting.shift()) {
      try {
        ids.push(await this.#post(chat, parcel, claim))
      } catch (error) {
        if (reasonOf(error) === 'length' && lengthOf(parcel) > SHORTEST_SPLIT) {
          waiting.unshift(...split(parcel, Math.ceil(lengthOf(parcel) * 0.6)))
          continue
        }
        const isUnsent = error instanceof Failure && !error.outcomeUnknown
        const refusal = error instanceof Refusal ? error : undefined
        // Only what is fresh fails. What was held has done nothing wrong, and goes on waiting.
        const mayPass = refusal?.class === 'rate' ? claim.outlastsRate : isUnsent && isPassing(error)
        if (mayPass && ids.length === 0) {
          if (claim.mayWait) this.#held.set(chat, earlier)
          throw error
        }
        if (refusal?.class === 'switch off' && (claim.isLast || !claim.mayWait))
          this.#bot.account.events.emit('switch', { chat, problem: refusal.message })
        const isBarred = refusal?.class === 'switch off' || refusal?.class === 'rate'
        const isOutage = isUnsent && (error.kind === 'connect' || refusal?.class === 'offline')
        if (claim.mayWait && (isBarred || (isOutage && earlier.length > 0))) {
          this.#hold(chat, [parcel, ...waiting], claim)
          return ids[0] ?? (fresh.length > 0 ? this.#bot.ledger.newId() : undefined)
        }
        // Whoever is told of a plain failure sends it all again.
        if (ids.length === 0 || !isUnsent) throw error
        throw new Failure(error.kind, `只发出了前 ${ids.length} 部分：${error.message}`, { outcomeUnknown: true })
      }
    }
    return ids[0]
  }

  /** As a reply to its own message, else unprompted, else as a reply to another message of the chat. */
  async #post(chat: Chat, parcel: Parcel, { answers, isLast, mayWait }: Claim): Promise<number | undefined> {
    const line = this.#line(chat)
    const own = answers === undefined ? undefined : line.tickets.findLast(({ message }) => message?.id === answers)
    // The same person's 确认 brings replies too, and they are this turn's.
    const isCallers = ({ message }: Ticket) => own !== undefined && message?.senderId === own.message?.senderId
    const isUsable = (ticket: Ticket) =>
      ticket.endsAt > Date.now() && ticket.left > (ticket.isFree || (isLast && isCallers(ticket)) ? 0 : 1)
    let barred: unknown
    for (;;) {
      const isOff = barred !== undefined || Date.now() < line.switchOffUntil
      const ticket = own && isUsable(own) ? own : isOff ? line.tickets.findLast(isUsable) : undefined
      if (!ticket && (barred || (isOff && mayWait))) throw barred ?? switchOff(chat)
      try {
        const id = await this.#courier.post(chat, parcel, ticket?.trigger)
        if (ticket) ticket.left--
        else this.noteSwitch(chat, true)
        return id
      } catch (error) {
        const reason = reasonOf(error)
        if (ticket && (reason === 'spent' || reason === 'switch')) ticket.left = 0
        else if (!ticket && reason === 'rate') barred = error
        else if (!ticket && reason === 'switch') barred = this.#foundOff(chat)
        else throw error
      }
    }
  }

  #foundOff(chat: Chat): Refusal {
    const refusal = switchOff(chat)
    if (Date.now() >= this.#line(chat).switchOffUntil) this.#bot.account.log.warn(refusal.message)
    this.noteSwitch(chat, false)
    return refusal
  }

  #hold(chat: Chat, parcels: Parcel[], { answers, isLast }: Claim): void {
    const kept = parcels.length > MOST_HELD ? merge(parcels) : parcels
    if (kept.length > MOST_HELD) throw switchOff(chat)
    this.#held.set(chat, kept)
    if (isLast) this.#bot.account.log.warn(`${describeChat(chat)}有消息现在发不出去，会随下一次回复发出`)
    const line = this.#line(chat)
    const own = line.tickets.find(({ message, left }) => message && message.id === answers && left > 0)
    if (!own || isLast) return
    clearTimeout(line.lastCall)
    line.lastCall = setTimeout(() => this.#release(chat, answers), own.endsAt - LAST_CALL - Date.now()).unref()
  }

  #line(chat: Chat): Line {
    const known = this.#lines.get(chatKey(chat))
    if (known) return known
    const line = { tickets: [], switchOffUntil: 0, queue: new PQueue({ concurrency: 1 }) }
    this.#lines.set(chatKey(chat), line)
    return line
  }
}
