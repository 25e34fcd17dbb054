import { type LoopResult, runLoop } from '../../../agent/loop.ts'
import { TimeBudget } from '../../../agent/time-budget.ts'
import { exchanges } from '../../../conversation/exchanges.ts'
import { isWorthQuoting } from '../../../conversation/quoting.ts'
import { conversationSettings } from '../../../conversation/settings.ts'
import { type CallTrace, type TurnTrace, turnTraces } from '../../../conversation/traces.ts'
import type { WakeOutcome } from '../../../conversation/wake.ts'
import { configuration } from '../../../core/config.ts'
import { logger } from '../../../core/log.ts'
import { SECOND } from '../../../core/time.ts'
import { personas } from '../../../features/personas/personas.ts'
import { personaRestriction } from '../../../features/personas/restriction.ts'
import { pinnedNarrowings } from '../../../features/skills/access.ts'
import { messageMark } from '../../../history/transcript.ts'
import type { UserMessage } from '../../../llm/messages.ts'
import { isRejection } from '../../../llm/refusal.ts'
import { qqAccount } from '../../../qq/account.ts'
import { accountId } from '../../../qq/account-id.ts'
import { type Chat, describeChat } from '../../../qq/chat.ts'
import type { Caller } from '../../../runtime/caller.ts'
import { pipeline } from '../../../runtime/pipeline.ts'
import { Audience } from '../audience.ts'
import type { FeedCursor } from '../feed.ts'
import type { Room } from '../room.ts'
import { isDirect } from '../waking/bursts.ts'
import { asOneMessage, requestOf, type TurnCause } from './cause.ts'
import { describeTrace } from './debug.ts'
import { apologyFor, closingWords, isSpeech, remembered } from './ending.ts'
import { ModelSession } from './model-session.ts'
import { currentContext, hostNote, systemPrompt, userMessage } from './prompt.ts'
import { listedTools, toolboxFor } from './toolbox.ts'

/** One wake of the model in one chat, for at most one caller. It runs while holding the room's lane. */
export class ModelTurn {
  readonly userId: number | undefined
  /** Messages that went to the chat while this turn ran. */
  readonly sent: number[] = []
  /** Messages that were recalled while this turn ran. */
  readonly recalled: number[] = []
  /** What was erased from the model's history while this turn ran. */
  readonly erased: string[] = []
  /** The chat's history was cleared while this turn ran. */
  isForgotten = false
  readonly #room: Room
  readonly #cause: TurnCause
  readonly #audience: Audience
  readonly #caller: Caller & { chat: Chat }
  readonly #timeBudget: TimeBudget
  readonly #cursor: FeedCursor
  readonly #calls: CallTrace[] = []
  #hasWhispered = false

  constructor(room: Room, cause: TurnCause) {
    const { scope, chat } = room
    const { userId, groupRole, messages, request } = cause
    this.userId = userId
    this.#room = room
    this.#cause = cause
    this.#cursor = room.feed.open()
    this.#timeBudget = new TimeBudget(this.#settings.turn_seconds * SECOND)
    this.#audience = new Audience(scope, chat, userId, {
      request: requestOf(cause),
      answers: cause.messages?.at(-1),
      whileAsking: (wait) => this.#timeBudget.excluding(() => this.#stepAside(wait)),
      onAsked: (id) => room.feed.claim(id),
    })
    this.#audience.privacy.inherit(request?.privacy)
    this.#caller = {
      via: request?.via ?? 'chat',
      // In someone else's private chat, the reader must not get what only the creator may see.
      userId: chat.type === 'private' && chat.id !== userId ? undefined : userId,
      chat,
      groupRole,
      message: asOneMessage(messages),
      restrictions: [personaRestriction(scope, chat)],
      narrowings: pinnedNarrowings(scope, chat),
      turn: this.#audience,
    }
  }

  async run(): Promise<WakeOutcome> {
    const room = this.#room
    const end = () => this.#timeBudget.end()
    room.turns.add(this)
    room.running = this
    room.inFlight.signal.addEventListener('abort', end)
    const subscriptions = [
      room.scope.use(configuration).changed.on(() => room.bar(this.userId) && end()),
      room.scope.use(qqAccount).events.on('sent', ({ chat }) => {
        this.#hasWhispered ||= this.#audience.isDiverted && chat.type === 'private' && chat.id === this.userId
      }),
    ]
    try {
      const { result, trace } = await this.#think()
      // Only then is the lane certain to be ours again.
      await this.#audience.close()
      const bar = room.bar(this.userId)
      const outcome = bar ?? (await this.#conclude(result))
      room.scope.use(turnTraces).emit(trace)
      if (room.isDebugging && !bar) await this.#audience.answer(describeTrace(trace))
      this.#audience.hideFromLaterTurns()
      return outcome
    } finally {
      end()
      room.inFlight.signal.removeEventListener('abort', end)
      for (const unsubscribe of subscriptions) unsubscribe()
      room.turns.delete(this)
      room.running = undefined
    }
  }

  async #think(): Promise<{ result: LoopResult; trace: TurnTrace }> {
    const started = performance.now()
    const { scope, chat } = this.#room
    const { userId } = this
    const { signal } = this.#timeBudget
    const selfId = scope.use(accountId).known
    const tools = listedTools(scope.use(pipeline), this.#caller)
    const moment = await currentContext(scope, this.#caller, this.#cause, tools)
    const { background, said } = await this.#cursor.next(this.#cause.messages ?? [])
    const frame = { system: systemPrompt(selfId, scope.use(personas).of(chat).prompt), tools, moment: moment.text }
    const payer = { selfId, userId, groupId: chat.type === 'group' ? chat.id : undefined }
    const session = new ModelSession(scope, chat, frame, { payer, signal })
    const result = await runLoop(userMessage(background, said, hostNote(this.#cause)), {
      ask: (messages, step) => session.ask(messages, step),
      tools: toolboxFor(scope.use(pipeline), this.#caller, {
        signal,
        traces: this.#calls,
        hasNews: this.#cursor.hasNews,
      }),
      interjection: () => this.#arrivals(),
      maxSteps: this.#settings.max_steps,
      signal,
    })
    const trace: TurnTrace = {
      chat,
      userId,
      messageId: this.#caller.message?.id,
      reason: this.#cause.reason,
      offered: moment.offered,
      calls: this.#calls,
      model: session.model,
      steps: result.steps,
      tokens: result.tokens,
      end: result.end,
      failure: result.failure?.kind,
      milliseconds: performance.now() - started,
      modelMilliseconds: session.milliseconds,
      isPrivate: this.#audience.privacy.isPrivate,
    }
    return { result, trace }
  }

  /** The caller's further messages join the turn. Everyone else's requests wait for turns of their own. */
  async #arrivals(): Promise<UserMessage | undefined> {
    // After the bot has spoken, a message opens a new round. In a diverted turn it would be answered in private.
    const canJoin = this.#cause.messages && this.sent.length === 0 && !this.#audience.isDiverted
    const burst = canJoin && this.userId ? this.#room.bursts.take(this.userId) : undefined
    if (burst) this.#audience.request = requestOf(burst)
    const { background, said } = await this.#cursor.next(burst?.messages ?? [])
    return background || said ? userMessage(background, said) : undefined
  }

  async #conclude(result: LoopResult): Promise<WakeOutcome> {
    const { scope, chat, answers } = this.#room
    const { reason, request, openedAt } = this.#cause
    const words = this.userId === undefined ? '' : closingWords(result, this.#calls, reason)
    if (result.failure) scope.use(logger).warn(`${describeChat(chat)}的这一轮没有完成`, result.failure)

    const asked = this.#caller.message?.id
    const quote = asked && isWorthQuoting(scope, chat, asked) ? asked : undefined
    const delivery = { replyTo: quote, mention: request?.mention, author: scope.use(personas).of(chat).name }
    const isDelivered = words !== '' && (await this.#audience.answer(words, delivery))
    try {
      this.#remember(result, isDelivered)
    } catch (error) {
      scope.use(logger).warn(`${describeChat(chat)}的这一轮没能记住`, error)
    }
    const hasSpoken = isDelivered || this.#calls.some((call) => isSpeech(scope, call))
    const { isDiverted } = this.#audience
    const apology = apologyFor(scope, result, this.#calls)
    // A model that called a tool has found that the message was meant for it.
    const apologises = apology && (isDirect(reason) || (this.#cause.messages && this.#calls.length > 0))
    if (apologises) await this.#audience.notify(apology)
    else if (isDiverted && !request && (words ? isDelivered : this.#hasWhispered))
      await this.#audience.notify('已私聊你。')

    if (this.userId && openedAt && (hasSpoken || apologises)) {
      const usedTools = this.#calls.some(
        (call) => call.outcome === 'ok' && call.name !== 'wait' && !isSpeech(scope, call),
      )
      answers.answered(this.userId, openedAt, { usedTools })
    }
    if (hasSpoken) return 'spoke'
    return apology || words ? 'unavailable' : 'silent'
  }

  #remember(result: LoopResult, wasSpoken: boolean): void {
    const { scope, chat, feed } = this.#room
    if (isRejection(result.failure)) {
      // Whatever a provider refused must not come back, as history or as unread messages.
      this.#cursor.commit()
      return
    }
    const hasFailedOutright = result.end !== 'answered' && result.messages.length === 1
    // Someone who is told to try again may say no more than that.
    const mayBeRetried = isDirect(this.#cause.reason) && result.failure?.kind !== 'limit'
    if (this.#audience.isDiverted || this.isForgotten || (hasFailedOutright && !mayBeRetried)) return
    const messages = remembered(result, { wasSpoken, isPrivate: this.#audience.privacy.isPrivate })
    const holdsErased = this.erased.some((text) => JSON.stringify(messages).includes(text))
    if (!holdsErased) scope.use(exchanges).append(chat, messages, this.sent.map(messageMark).join(''))
    for (const id of this.recalled) feed.forget(id)
    this.#cursor.commit()
  }

  async #stepAside(wait: () => Promise<boolean>): Promise<boolean> {
    this.#room.running = undefined
    try {
      return await this.#room.turnQueue.stepAside(wait)
    } finally {
      this.#room.running = this
    }
  }

  get #settings() {
    return this.#room.scope.use(configuration).read(conversationSettings).chat
  }
}
