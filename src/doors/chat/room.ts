import { quiet } from '../../conversation/quiet.ts'
import { conversationSettings } from '../../conversation/settings.ts'
import { turnWaits } from '../../conversation/turn-events.ts'
import {
  isDirect,
  outcomeOfSkip,
  type SkipReason,
  type WakeOutcome,
  type WakeReason,
  type WakeRequest,
} from '../../conversation/wake.ts'
import { configuration } from '../../core/config.ts'
import { logger } from '../../core/log.ts'
import type { Scope } from '../../core/scope.ts'
import { SECOND } from '../../core/time.ts'
import { qqAccount } from '../../qq/account.ts'
import { type Chat, describeChat } from '../../qq/chat.ts'
import type { MessageEvent } from '../../qq/events.ts'
import { QQ } from '../../qq/qq.ts'
import type { Cue } from '../../runtime/chat-parts.ts'
import type { Addressing } from './addressing.ts'
import { Audience } from './audience.ts'
import type { TurnCause } from './cause.ts'
import type { ChatState } from './chat-state.ts'
import { ChatFeed } from './feed.ts'
import type { InFlight } from './in-flight.ts'
import { seats } from './seats.ts'
import { SerialQueue } from './serial-queue.ts'
import { ModelTurn } from './turn/turn.ts'
import { AmbientPacer } from './waking/ambient.ts'
import { Bursts, type HeadStart } from './waking/bursts.ts'
import { decideWake, reasonToSkip } from './waking/decide.ts'
import { isInCharge } from './waking/delivery.ts'
import { MuteCheck } from './waking/mute-check.ts'
import { RecentAnswers } from './waking/recent-answers.ts'
import { recordSkip, skipMessage } from './waking/skips.ts'

/** In multiples of `burst_ms`. The less sure the bot is that it is wanted, the longer it lets people finish. */
const INDIRECT_WAIT = 1.5
const UNASKED_WAIT = 3

const RESTING = '聊得有点太快了，我歇一分钟。'

/** One chat as one account serves it. It acts on the wake rules' decisions, and runs the turns one at a time. */
export class Room implements ChatState {
  readonly scope: Scope
  readonly chat: Chat
  readonly inFlight: InFlight
  readonly feed: ChatFeed
  readonly answers = new RecentAnswers()
  readonly ambient = new AmbientPacer()
  readonly bursts = new Bursts((userId) => this.#answer(userId))
  running: TurnCause | undefined
  isDebugging = false
  /** Commands that have not been answered yet. */
  openCommands = 0
  readonly #mutes: MuteCheck
  readonly #turns = new SerialQueue()
  /** Those whose burst has a place in the queue. */
  readonly #queued = new Set<number>()
  #volunteering: { timer: NodeJS.Timeout; cues: Cue[] } | undefined
  #quietTimer: NodeJS.Timeout | undefined

  constructor(scope: Scope, chat: Chat, inFlight: InFlight) {
    this.scope = scope
    this.chat = chat
    this.inFlight = inFlight
    this.#mutes = new MuteCheck(scope.use(qqAccount), chat)
    this.feed = new ChatFeed(scope, chat)
  }

  receive(message: MessageEvent, addressing: Addressing): void {
    const decision = decideWake(this, message, addressing)
    if (decision.action === 'answer') this.#gather(message, decision.reason)
    else if (decision.action === 'volunteer') this.volunteer(decision.cue)
    else if (decision.reason !== 'not addressed') skipMessage(this.scope, message, decision.reason)
  }

  /** Takes a recalled message out of waiting requests. */
  forget(messageId: number): void {
    const waiting = this.bursts.withdraw(messageId)
    if (waiting) skipMessage(this.scope, waiting, 'recalled')
  }

  /** Starts a turn that nobody asked for: for a cue, or else to join in. Cues that come while it waits share it. */
  volunteer(cue?: Cue): void {
    const turn = async () => {
      const due = this.#volunteering?.cues ?? []
      this.#volunteering = undefined
      const cues = (await Promise.all(due.map((each) => each()))).filter((text) => text !== undefined)
      if (cue && cues.length === 0) return
      const cause: TurnCause = { reason: cue ? 'attention' : 'ambient', cues }
      if (!reasonToSkip(this, cause)) await this.#run(cause)
    }
    this.#volunteering ??= { timer: setTimeout(() => this.#queue(turn), this.#pause * UNASKED_WAIT), cues: [] }
    if (cue) this.#volunteering.cues.push(cue)
  }

  async wake(request: WakeRequest): Promise<WakeOutcome> {
    const { scope, chat } = this
    const { userId } = request
    const skip = (reason: SkipReason) => {
      recordSkip(scope, { chat, userId, message: undefined, reason })
      return outcomeOfSkip(reason)
    }
    const turn = async (): Promise<WakeOutcome> => {
      const cause = { reason: request.via, userId, request }
      const skipped = reasonToSkip(this, cause)
      if (skipped) return skip(skipped)
      const member =
        chat.type === 'group' ? await new QQ(scope.use(qqAccount)).api.findMember(chat.id, userId) : undefined
      if (chat.type === 'group' && !member) return skip('left the group')
      return this.#run({ ...cause, groupRole: member?.role })
    }
    return (await this.#queue(turn)) ?? 'unavailable'
  }

  /** Answers those who were kept waiting by a quiet spell, if it is over. */
  resume(): void {
    for (const userId of this.bursts.people) this.#answer(userId)
  }

  notify(text: string): Promise<void> {
    return this.inFlight.track(new Audience(this.scope, this.chat, undefined).notify(text))
  }

  /** Starts at once the turns that people are waiting for, and drops the rest. */
  close(): void {
    clearTimeout(this.#volunteering?.timer)
    clearTimeout(this.#quietTimer)
    this.bursts.flush()
  }

  /** Adds a message to what its sender's coming turn will answer. */
  #gather(message: MessageEvent, reason: WakeReason): void {
    this.feed.claim(message.id)
    this.ambient.engaged()
    this.bursts.add(message, reason, this.#pause * (isDirect(reason) ? 1 : INDIRECT_WAIT))
  }

  #answer(userId: number): void {
    if (this.#queued.has(userId)) return
    this.#queued.add(userId)
    const longWait = setTimeout(() => {
      const first = this.bursts.peek(userId)?.messages[0]
      if (first) this.scope.use(turnWaits).emit(first)
    }, SECOND).unref()
    const turn = async () => {
      clearTimeout(longWait)
      this.#queued.delete(userId)
      const spell = this.scope.use(quiet).spell(this.chat)
      if (spell?.direct === 'defer') {
        clearTimeout(this.#quietTimer)
        this.#quietTimer = setTimeout(() => this.resume(), spell.until - Date.now()).unref()
        for (const message of this.bursts.peek(userId)?.messages ?? []) skipMessage(this.scope, message, 'deferred')
        return
      }
      const burst = this.bursts.peek(userId)
      if (!burst) return
      const cause = { ...burst, groupRole: burst.messages.at(-1)?.sender.role }
      const reason = reasonToSkip(this, cause)
      if (this.bursts.isGathering(userId)) {
        const headStart = reason ? undefined : this.bursts.giveHeadStart(userId)
        return void (headStart && (await this.#run(cause, headStart)))
      }
      this.bursts.take(userId)
      if (!reason) return void (await this.#run(cause))
      if (reason === 'too rapid') this.answers.rest(userId)
      if (reason === 'too rapid' && isDirect(burst.reason)) void this.notify(RESTING)
      for (const message of burst.messages) skipMessage(this.scope, message, reason)
    }
    void this.#queue(turn, isInCharge(this, userId, this.bursts.peek(userId)?.messages.at(-1)?.sender.role))
  }

  async #run(cause: TurnCause, headStart?: HeadStart): Promise<WakeOutcome> {
    const stepAside = (wait: () => Promise<boolean>) => {
      this.running = undefined
      // The chat's place is taken back before a seat is, in the same order as at the start.
      return this.scope
        .use(seats)
        .stepAside(() => this.#turns.stepAside(wait))
        .finally(() => (this.running = cause))
    }
    const askAgain = (messages: MessageEvent[]) => {
      for (const message of messages) this.#gather(message, cause.reason)
    }
    this.running = cause
    try {
      const runner = { signal: this.inFlight.signal, headStart, stepAside, askAgain }
      const outcome = await new ModelTurn(this, cause, runner).run()
      if (outcome === 'unavailable') await this.#mutes.afterFailure()
      return outcome
    } finally {
      this.running = undefined
    }
  }

  #queue<T>(turn: () => Promise<T>, isUrgent = false): Promise<T | undefined> {
    const report = (error: unknown) => void this.scope.use(logger).error(`${describeChat(this.chat)}的对话出错`, error)
    const start = async () => {
      await this.#mutes.beforeTurn()
      return this.inFlight.signal.aborted ? undefined : turn()
    }
    return this.inFlight.track(
      this.#turns.run(() => this.scope.use(seats).run(start, isUrgent), isUrgent).catch(report),
    )
  }

  get #pause(): number {
    return this.scope.use(configuration).read(conversationSettings).chat.burst_ms
  }
}
