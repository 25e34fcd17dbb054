import { type LoopResult, runLoop } from '../../../agent/loop.ts'
import { TimeBudget } from '../../../agent/time-budget.ts'
import { exchanges } from '../../../conversation/exchanges.ts'
import { isWorthQuoting } from '../../../conversation/quoting.ts'
import { conversationSettings } from '../../../conversation/settings.ts'
import { traceOf, turnTraces } from '../../../conversation/traces.ts'
import {
  callsIn,
  type TurnEnded,
  type TurnEvent,
  type TurnInfo,
  turnEvents,
} from '../../../conversation/turn-events.ts'
import { isDirect, outcomeOfSkip, type WakeOutcome } from '../../../conversation/wake.ts'
import { configuration } from '../../../core/config.ts'
import { toFailure } from '../../../core/failure.ts'
import { logger } from '../../../core/log.ts'
import { noteRead } from '../../../core/provenance.ts'
import { SECOND } from '../../../core/time.ts'
import { noteOf } from '../../../features/group-note/notes.ts'
import { personas } from '../../../features/personas/personas.ts'
import { personaRestriction } from '../../../features/personas/restriction.ts'
import { pinnedNarrowings } from '../../../features/skills/access.ts'
import type { UserMessage } from '../../../llm/messages.ts'
import { isRejection } from '../../../llm/refusal.ts'
import { qqAccount } from '../../../qq/account.ts'
import { accountId } from '../../../qq/account-id.ts'
import { type Chat, describeChat, isSameChat } from '../../../qq/chat.ts'
import type { MessageEvent } from '../../../qq/events.ts'
import type { Caller } from '../../../runtime/caller.ts'
import { pipeline } from '../../../runtime/pipeline.ts'
import { Exposure } from '../asking/exposure.ts'
import { Audience } from '../audience.ts'
import { asOneMessage, requestOf, type TurnCause } from '../cause.ts'
import { type ChatState, exclusion } from '../chat-state.ts'
import type { FeedCursor } from '../feed.ts'
import { onWithdrawn } from '../recalls.ts'
import type { HeadStart } from '../waking/bursts.ts'
import { describeTrace } from './debug.ts'
import { apologyFor, asWritten, closingWords, isSpeech } from './ending.ts'
import { TurnMemory } from './memory.ts'
import { ModelSession } from './model-session.ts'
import { currentContext, hostNote, systemPrompt, userMessage } from './prompt.ts'
import { objectionToSilence } from './silence.ts'
import { listedTools, toolboxFor } from './toolbox.ts'

/** What a turn needs from whoever runs it. */
export interface TurnRunner {
  /** Ends the turn when the host stops. */
  signal: AbortSignal
  /** Until it holds, the turn only asks the model. If it does not, the turn leaves no trace but its cost. */
  headStart: HeadStart | undefined
  /** Lets the chat's other turns run while this one waits. */
  stepAside(wait: () => Promise<boolean>): Promise<boolean>
  /** Gives what is left of a partly recalled request a turn of its own. */
  askAgain(messages: MessageEvent[]): void
}

/** One wake of the model in one chat, for at most one caller. It tells of its progress through `turnEvents`. */
export class ModelTurn {
  readonly #state: ChatState
  readonly #cause: TurnCause
  readonly #stopping: AbortSignal
  readonly #info: TurnInfo
  readonly #events: TurnEvent[] = []
  readonly #memory: TurnMemory
  readonly #audience: Audience
  readonly #exposure: Exposure
  readonly #caller: Caller & { chat: Chat }
  readonly #timeBudget: TimeBudget
  readonly #cursor: FeedCursor
  /** The caller's messages, with those that joined later. */
  readonly #request: MessageEvent[]
  readonly #withdrawn = new Set<number>()
  readonly #askAgain: TurnRunner['askAgain']
  /** Absent once it has held. */
  #headStart: HeadStart | undefined
  #hasSentInPrivate = false

  constructor(state: ChatState, cause: TurnCause, runner: TurnRunner) {
    const { scope, chat } = state
    const { userId, groupRole, messages, request } = cause
    this.#state = state
    this.#stopping = runner.signal
    this.#askAgain = runner.askAgain
    this.#headStart = runner.headStart
    this.#request = [...(messages ?? [])]
    this.#memory = new TurnMemory(state, userId)
    this.#cause = cause
    this.#cursor = state.feed.open()
    this.#timeBudget = new TimeBudget(this.#settings.turn_seconds * SECOND)
    this.#audience = new Audience(scope, chat, userId, {
      request: requestOf(cause),
      answers: cause.messages?.at(-1),
      whileAsking: (wait) => this.#timeBudget.excluding(() => runner.stepAside(wait)),
      onAsked: (id) => state.feed.claim(id),
      emit: this.#emit,
    })
    this.#audience.privacy.inherit(request?.privacy)
    this.#exposure = new Exposure(state, cause)
    this.#caller = {
      via: request?.via ?? 'chat',
      // A task that reports to someone else's private chat runs without its creator's rights, so it cannot
      // leak their data.
      userId: chat.type === 'private' && chat.id !== userId ? undefined : userId,
      chat,
      groupRole,
      message: asOneMessage(messages),
      restrictions: [personaRestriction(scope, chat)],
      narrowings: pinnedNarrowings(scope, chat),
      turn: this.#audience,
      consent: this.#exposure.consent,
      approved: request?.approved,
    }
    this.#info = {
      chat,
      userId,
      messageId: messages?.[0]?.id,
      reason: cause.reason,
      privacy: this.#audience.privacy,
      request: this.#request,
      sources: this.#memory.sources,
    }
  }

  run(): Promise<WakeOutcome> {
    return this.#memory.trace(() => this.#run())
  }

  async #run(): Promise<WakeOutcome> {
    noteRead(this.#cause.request?.sources ?? [])
    const { scope } = this.#state
    const { userId } = this.#cause
    const stop = () => this.#timeBudget.end()
    this.#stopping.addEventListener('abort', stop)
    void this.#headStart?.then((holds) => {
      if (holds) this.#headStart = undefined
      else stop()
    })
    const subscriptions = [
      () => this.#stopping.removeEventListener('abort', stop),
      scope.use(configuration).changed.on(() => exclusion(this.#state, userId) && stop()),
      scope.use(qqAccount).events.on('sent', (message) => this.#onSent(message)),
      onWithdrawn(this.#state, this.#request, (id) => {
        this.#withdrawn.add(id)
        stop()
      }),
      ...this.#memory.watchRemovals(),
    ]
    const started = performance.now()
    try {
      this.#emit({ type: 'started' })
      const result = await this.#think()
      if ((await this.#headStart) === false) return 'silent'
      const milliseconds = performance.now() - started
      // A tool that overran may still be waiting for a confirmation, with another turn running meanwhile.
      await this.#audience.close()
      const excluded = exclusion(this.#state, userId) ?? (this.#withdrawn.size > 0 ? 'recalled' : undefined)
      if (
        excluded === 'recalled' &&
        !result.messages.some((each) => each.role === 'assistant' && each.calls.length > 0)
      )
        this.#askAgain(this.#request.filter(({ id }) => !this.#withdrawn.has(id)))
      const outcome = excluded ? outcomeOfSkip(excluded) : await this.#conclude(result)
      for (const message of this.#cause.messages ?? []) await scope.use(qqAccount).finishAnswering(message)
      const { end, steps, tokens, failure } = result
      const ended: TurnEnded = {
        type: 'ended',
        outcome,
        stoppedBy: excluded,
        end,
        steps,
        tokens,
        failure,
        milliseconds,
      }
      this.#emit(ended)
      const trace = traceOf(this.#info, this.#events, ended)
      scope.use(turnTraces).emit(trace)
      if (this.#state.isDebugging && !excluded) await this.#audience.answer(describeTrace(trace))
      this.#audience.hideFromLaterTurns()
      return outcome
    } catch (error) {
      const totals = { steps: 0, tokens: { input: 0, cached: 0, output: 0 }, milliseconds: performance.now() - started }
      this.#emit({ type: 'ended', outcome: 'unavailable', end: 'failed', failure: toFailure(error), ...totals })
      throw error
    } finally {
      stop()
      this.#exposure.end()
      for (const unsubscribe of subscriptions) unsubscribe()
    }
  }

  readonly #emit = (event: TurnEvent): void => {
    // The debug trace is sent after the end, and a tool that overran may report later still.
    if (this.#events.at(-1)?.type === 'ended') return
    this.#events.push(event)
    const tell = () => this.#state.scope.use(turnEvents).emit({ ...event, turn: this.#info })
    if (this.#headStart) void this.#headStart.then((holds) => holds && tell())
    else tell()
  }

  /** Sees all that the account sends, whoever asked for it. */
  #onSent({ id, chat }: MessageEvent): void {
    const state = this.#state
    this.#hasSentInPrivate ||= this.#audience.isDiverted && chat.type === 'private' && chat.id === this.#cause.userId
    if (this.#headStart || state.running !== this.#cause || !isSameChat(chat, state.chat)) return
    this.#memory.sent.push(id)
    state.feed.claim(id)
  }

  async #think(): Promise<LoopResult> {
    const { scope, chat } = this.#state
    const { userId } = this.#cause
    const { signal } = this.#timeBudget
    const selfId = scope.use(accountId).known
    const tools = listedTools(scope.use(pipeline), this.#caller)
    const context = await currentContext(scope, this.#caller, this.#cause, tools)
    const { background, said } = await this.#cursor.next(this.#cause.messages ?? [])
    this.#exposure.seeHistory(scope.use(exchanges).load(chat, userId))
    this.#exposure.seeMessages(this.#cause.messages, background)
    const note = hostNote(this.#cause)
    const opening = userMessage(background, said, note)
    const before = opening.text.slice(0, opening.text.length - userMessage('', said, note).text.length)
    const groupNote = noteOf(scope, chat)
    if (groupNote && groupNote.author !== userId) this.#exposure.consent.holdsOthersWords = true
    const system = systemPrompt(selfId, scope.use(personas).of(chat).prompt, groupNote?.text)
    const frame = { system, tools, context, background: before }
    const payer = { selfId, userId, groupId: chat.type === 'group' ? chat.id : undefined }
    this.#memory.noteHistory()
    const session = new ModelSession(scope, chat, frame, { payer, signal, tally: this.#cause.tally }, this.#emit)
    const result = await runLoop(opening, {
      ask: async (messages) => {
        const reply = await session.ask(messages)
        if ((await this.#headStart) === false) signal.throwIfAborted()
        return reply
      },
      objection: (text) => objectionToSilence(scope, this.#cause, callsIn(this.#events), text),
      tools: toolboxFor(scope.use(pipeline), this.#caller, {
        signal,
        onCall: (call, id) => this.#emit({ type: 'call', call, id }),
        hasNews: this.#cursor.hasNews,
      }),
      interjection: () => this.#arrivals(),
      maxSteps: this.#settings.max_steps,
      signal,
    })
    return { ...result, messages: session.accepted(result.messages) }
  }

  /** The caller's further messages join the turn. Everyone else's requests wait for turns of their own. */
  async #arrivals(): Promise<UserMessage | undefined> {
    const { userId } = this.#cause
    // Once the bot has spoken, a message starts a new turn. So it does in a diverted turn, which would answer in private.
    const canJoin = this.#cause.messages && this.#memory.sent.length === 0 && !this.#audience.isDiverted
    if (canJoin && userId) await this.#state.bursts.pauseOf(userId)
    this.#timeBudget.signal.throwIfAborted()
    const burst = canJoin && userId ? this.#state.bursts.take(userId) : undefined
    this.#request.push(...(burst?.messages ?? []))
    if (burst) this.#audience.request = requestOf(burst)
    const { background, said } = await this.#cursor.next(burst?.messages ?? [])
    this.#exposure.seeMessages(burst?.messages, background)
    return background || said ? userMessage(background, said) : undefined
  }

  async #conclude(result: LoopResult): Promise<WakeOutcome> {
    const { scope, chat, answers } = this.#state
    const { userId, reason, request, openedAt } = this.#cause
    const calls = callsIn(this.#events)
    const words = userId === undefined ? '' : closingWords(result, calls, reason)
    if (result.failure) scope.use(logger).warn(`${describeChat(chat)}的这一轮没有完成`, result.failure)

    const asked = this.#caller.message?.id
    const quote = asked && isWorthQuoting(scope, chat, asked) ? asked : undefined
    const delivery = { replyTo: quote, mention: request?.mention, author: scope.use(personas).of(chat).name }
    const isDelivered =
      words !== '' && (await this.#audience.answer(words, { ...delivery, markdown: asWritten(result) }))
    try {
      this.#remember(result, isDelivered)
    } catch (error) {
      scope.use(logger).warn(`${describeChat(chat)}的这一轮没能记住`, error)
    }
    const hasSpoken = isDelivered || calls.some((call) => isSpeech(scope, call))
    const { isDiverted } = this.#audience
    const apology = apologyFor(scope, result, calls)
    // An indirect message gets an apology too if the model called a tool, as it evidently took the message to be for it.
    const apologises = apology && (isDirect(reason) || (this.#cause.messages && calls.length > 0))
    if (apologises) await this.#audience.notify(apology)
    else if (isDiverted && !request && (words ? isDelivered : this.#hasSentInPrivate))
      await this.#audience.notify('已私聊你。')

    if (userId && openedAt && (hasSpoken || apologises)) {
      const usedTools = calls.some((call) => call.outcome === 'ok' && call.name !== 'wait' && !isSpeech(scope, call))
      answers.answered(userId, openedAt, { usedTools })
    }
    if (hasSpoken) return 'spoke'
    return apology || words ? 'unavailable' : 'silent'
  }

  #remember(result: LoopResult, wasSpoken: boolean): void {
    if (isRejection(result.failure)) {
      // Whatever a provider refused must not come back, as history or as unread messages.
      this.#cursor.commit()
      return
    }
    const hasFailedOutright = result.end !== 'answered' && result.messages.length === 1
    // The apology asks the caller to try again. They may then send only 再试一次, so their request is kept.
    const mayBeRetried = isDirect(this.#cause.reason) && result.failure?.kind !== 'limit'
    if (this.#audience.isDiverted || this.#memory.wasCleared || (hasFailedOutright && !mayBeRetried)) return
    this.#memory.keep(result, this.#audience.privacy, wasSpoken)
    this.#cursor.commit()
  }

  get #settings() {
    return this.#state.scope.use(configuration).read(conversationSettings).chat
  }
}
