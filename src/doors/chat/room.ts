import { quiet } from '../../conversation/quiet.ts'
import { conversationSettings } from '../../conversation/settings.ts'
import type { WakeReason } from '../../conversation/traces.ts'
import type { WakeOutcome, WakeRequest } from '../../conversation/wake.ts'
import { configuration } from '../../core/config.ts'
import { logger } from '../../core/log.ts'
import type { Scope } from '../../core/scope.ts'
import type { Intent } from '../../features/attention/intents.ts'
import { qqAccount } from '../../qq/account.ts'
import { type Chat, describeChat } from '../../qq/chat.ts'
import type { MessageEvent } from '../../qq/events.ts'
import { QQ } from '../../qq/qq.ts'
import { isBlocked, isServed } from '../../runtime/admission.ts'
import { Audience } from './audience.ts'
import { ChatFeed } from './feed.ts'
import type { InFlight } from './in-flight.ts'
import { SerialQueue } from './serial-queue.ts'
import { ModelTurn } from './turn/turn.ts'
import { AmbientPacer } from './waking/ambient.ts'
import { Bursts, isDirect } from './waking/bursts.ts'
import { mayAnswer, mayVolunteer } from './waking/decide.ts'
import { RecentAnswers } from './waking/recent-answers.ts'

/** In pauses: when it is less sure that it is wanted, the bot lets people finish. */
const INDIRECT_WAIT = 1.5
const UNASKED_WAIT = 3

/** One chat's queue of turns, and what the wake rules remember about it. */
export class Room {
  readonly scope: Scope
  readonly chat: Chat
  readonly inFlight: InFlight
  readonly feed: ChatFeed
  readonly turnQueue = new SerialQueue()
  readonly answers = new RecentAnswers()
  readonly ambient = new AmbientPacer()
  readonly bursts = new Bursts((userId) => this.#answer(userId))
  /** Every turn that has begun, including those waiting for a confirmation. */
  readonly turns = new Set<ModelTurn>()
  /** The turn that holds the lane. */
  running: ModelTurn | undefined
  isDebugging = false
  #lookingIn: { timer: NodeJS.Timeout; intents: Intent[] } | undefined
  #quietTimer: NodeJS.Timeout | undefined

  constructor(scope: Scope, chat: Chat, inFlight: InFlight) {
    this.scope = scope
    this.chat = chat
    this.inFlight = inFlight
    this.feed = new ChatFeed(scope, chat)
  }

  /** Why the settings, as they now stand, allow no turn here for this person. */
  bar(userId?: number): WakeOutcome | undefined {
    if (userId && isBlocked(this.scope, userId)) return 'refused'
    if (isServed(this.scope, this.chat)) return undefined
    return this.chat.type === 'group' ? 'refused' : 'unavailable'
  }

  /** Adds a message to what its sender's coming turn will answer. */
  gather(message: MessageEvent, reason: WakeReason): void {
    this.feed.claim(message.id)
    this.ambient.engaged()
    this.bursts.add(message, reason, this.#pause * (isDirect(reason) ? 1 : INDIRECT_WAIT))
  }

  /** Starts a turn that nobody asked for. Reasons that come up while it waits share it. */
  volunteer(reason: 'attention' | 'ambient', intent?: Intent): void {
    const turn = async () => {
      const { intents = [] } = this.#lookingIn ?? {}
      this.#lookingIn = undefined
      if (!this.bar() && mayVolunteer(this)) await new ModelTurn(this, { reason, intents }).run()
    }
    this.#lookingIn ??= { timer: setTimeout(() => this.#queue(turn), this.#pause * UNASKED_WAIT), intents: [] }
    if (intent) this.#lookingIn.intents.push(intent)
  }

  async wake(request: WakeRequest): Promise<WakeOutcome> {
    const { scope, chat } = this
    const { userId } = request
    const turn = async (): Promise<WakeOutcome> => {
      const bar = this.bar(userId)
      if (bar || scope.use(quiet).spell(chat)) return bar ?? 'unavailable'
      const member =
        chat.type === 'group' ? await new QQ(scope.use(qqAccount)).api.findMember(chat.id, userId) : undefined
      if (chat.type === 'group' && !member) return 'refused'
      return new ModelTurn(this, { reason: request.via, userId, groupRole: member?.role, request }).run()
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
    clearTimeout(this.#lookingIn?.timer)
    clearTimeout(this.#quietTimer)
    this.bursts.flush()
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
      if (!burst || !mayAnswer(this, burst)) return
      const groupRole = burst.messages.at(-1)?.sender.role
      await new ModelTurn(this, { ...burst, groupRole }).run()
    })
  }

  #queue<T>(turn: () => Promise<T>): Promise<T | undefined> {
    const report = (error: unknown) => void this.scope.use(logger).error(`${describeChat(this.chat)}的对话出错`, error)
    return this.inFlight.track(
      this.turnQueue.run(async () => (this.inFlight.signal.aborted ? undefined : turn())).catch(report),
    )
  }

  get #pause(): number {
    return this.scope.use(configuration).read(conversationSettings).chat.burst_ms
  }
}
