import { quiet } from '../../conversation/quiet.ts'
import { conversationSettings } from '../../conversation/settings.ts'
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
import { type Intent, intents } from '../../features/attention/intents.ts'
import { qqAccount } from '../../qq/account.ts'
import { type Chat, describeChat } from '../../qq/chat.ts'
import type { MessageEvent } from '../../qq/events.ts'
import { QQ } from '../../qq/qq.ts'
import type { Addressing } from './addressing.ts'
import { Audience } from './audience.ts'
import type { TurnCause } from './cause.ts'
import type { ChatState } from './chat-state.ts'
import { ChatFeed } from './feed.ts'
import type { InFlight } from './in-flight.ts'
import { SerialQueue } from './serial-queue.ts'
import { ModelTurn } from './turn/turn.ts'
import { AmbientPacer } from './waking/ambient.ts'
import { Bursts } from './waking/bursts.ts'
import { decideWake, reasonToSkip } from './waking/decide.ts'
import { RecentAnswers } from './waking/recent-answers.ts'

/** In multiples of `burst_ms`. The less sure the bot is that it is wanted, the longer it lets people finish. */
const INDIRECT_WAIT = 1.5
const UNASKED_WAIT = 3

const RESTING = '聊得有点太快了，我歇一分钟。'
/** What the log says when someone who addressed the bot gets no turn. */
const LOGGED_SKIPS: Partial<Record<SkipReason, string>> = {
  'hourly cap': '这一小时的发言已到 hourly_messages 的上限',
  'too rapid': '来回太快，像是另一个机器人',
  'cooling down': '来回太快，像是另一个机器人',
}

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
  readonly #turns = new SerialQueue()
  #volunteering: { timer: NodeJS.Timeout; intents: Intent[] } | undefined
  #quietTimer: NodeJS.Timeout | undefined

  constructor(scope: Scope, chat: Chat, inFlight: InFlight) {
    this.scope = scope
    this.chat = chat
    this.inFlight = inFlight
    this.feed = new ChatFeed(scope, chat)
  }

  receive(message: MessageEvent, addressing: Addressing): void {
    const decision = decideWake(this, message, addressing)
    if (decision.action === 'answer') this.#gather(message, decision.reason)
    else if (decision.action === 'volunteer') this.volunteer(decision.reason, decision.intent)
  }

  /** Takes a recalled message out of waiting requests and out of the model's history. */
  forget(messageId: number): void {
    this.bursts.withdraw(messageId)
    this.feed.forget(messageId)
  }

  /** Starts a turn that nobody asked for. Reasons that come up while it waits share it. */
  volunteer(reason: 'attention' | 'ambient', intent?: Intent): void {
    const turn = async () => {
      const woken = this.#volunteering?.intents ?? []
      this.#volunteering = undefined
      const cause = { reason, intents: await this.scope.use(intents).standing(woken) }
      if (reason === 'attention' && cause.intents.length === 0) return
      if (!reasonToSkip(this, cause)) await this.#run(cause)
    }
    this.#volunteering ??= { timer: setTimeout(() => this.#queue(turn), this.#pause * UNASKED_WAIT), intents: [] }
    if (intent) this.#volunteering.intents.push(intent)
  }

  async wake(request: WakeRequest): Promise<WakeOutcome> {
    const { scope, chat } = this
    const { userId } = request
    const turn = async (): Promise<WakeOutcome> => {
      const cause = { reason: request.via, userId, request }
      const skipped = reasonToSkip(this, cause)
      if (skipped) return outcomeOfSkip(skipped)
      const member =
        chat.type === 'group' ? await new QQ(scope.use(qqAccount)).api.findMember(chat.id, userId) : undefined
      if (chat.type === 'group' && !member) return outcomeOfSkip('left the group')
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
    void this.#queue(async () => {
      const spell = this.scope.use(quiet).spell(this.chat)
      if (spell?.direct === 'defer') {
        clearTimeout(this.#quietTimer)
        this.#quietTimer = setTimeout(() => this.resume(), spell.until - Date.now()).unref()
        return
      }
      const burst = this.bursts.take(userId)
      if (!burst) return
      const skipped = reasonToSkip(this, burst)
      if (!skipped) await this.#run({ ...burst, groupRole: burst.messages.at(-1)?.sender.role })
      else if (isDirect(burst.reason)) this.#explainSkip(userId, skipped)
    })
  }

  #explainSkip(userId: number, reason: SkipReason): void {
    if (reason === 'too rapid') void this.notify(RESTING)
    const why = LOGGED_SKIPS[reason]
    if (why) this.scope.use(logger).info(`${describeChat(this.chat)}：没有回应 ${userId}，${why}`)
  }

  async #run(cause: TurnCause): Promise<WakeOutcome> {
    const stepAside = (wait: () => Promise<boolean>) => {
      this.running = undefined
      return this.#turns.stepAside(wait).finally(() => (this.running = cause))
    }
    this.running = cause
    try {
      return await new ModelTurn(this, cause, { signal: this.inFlight.signal, stepAside }).run()
    } finally {
      this.running = undefined
    }
  }

  #queue<T>(turn: () => Promise<T>): Promise<T | undefined> {
    const report = (error: unknown) => void this.scope.use(logger).error(`${describeChat(this.chat)}的对话出错`, error)
    return this.inFlight.track(
      this.#turns.run(async () => (this.inFlight.signal.aborted ? undefined : turn())).catch(report),
    )
  }

  get #pause(): number {
    return this.scope.use(configuration).read(conversationSettings).chat.burst_ms
  }
}
