import type { LoopResult } from '../../../agent/loop.ts'
import { TimeBudget } from '../../../agent/time-budget.ts'
import { conversationSettings } from '../../../conversation/settings.ts'
import { traceOf, turnTraces } from '../../../conversation/traces.ts'
import { type TurnEnded, type TurnEvent, type TurnInfo, turnEvents } from '../../../conversation/turn-events.ts'
import { isDirect, outcomeOfSkip, type WakeOutcome } from '../../../conversation/wake.ts'
import { configuration } from '../../../core/config.ts'
import { toFailure } from '../../../core/failure.ts'
import { noteRead } from '../../../core/provenance.ts'
import { SECOND } from '../../../core/time.ts'
import { qqAccount } from '../../../qq/account.ts'
import { isSameChat } from '../../../qq/chat.ts'
import type { MessageEvent } from '../../../qq/events.ts'
import { chatParts } from '../../../runtime/chat-parts.ts'
import { Exposure } from '../asking/exposure.ts'
import { Audience } from '../audience.ts'
import { asOneMessage, requestOf, type TurnCause } from '../cause.ts'
import { type ChatState, exclusion } from '../chat-state.ts'
import { onWithdrawn } from '../recalls.ts'
import type { HeadStart } from '../waking/bursts.ts'
import { conclude } from './conclude.ts'
import { describeTrace } from './debug.ts'
import { NO_ANSWER } from './ending.ts'
import { TurnMemory } from './memory.ts'
import { think } from './think.ts'
import type { TurnWork } from './work.ts'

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

/**
 * The life of one wake of the model in one chat, for at most one caller: what starts and stops it. It tells of its
 * progress through `turnEvents`.
 */
export class ModelTurn {
  readonly #work: TurnWork
  readonly #runner: TurnRunner
  readonly #info: TurnInfo
  readonly #timeBudget: TimeBudget
  readonly #withdrawn = new Set<number>()
  /** Absent once it has held. */
  #headStart: HeadStart | undefined

  constructor(state: ChatState, cause: TurnCause, runner: TurnRunner) {
    const { scope, chat } = state
    const { userId, messages, reason } = cause
    this.#runner = runner
    this.#headStart = runner.headStart
    this.#timeBudget = new TimeBudget(scope.use(configuration).read(conversationSettings).chat.turn_seconds * SECOND)
    const emit = (event: TurnEvent) => this.#emit(event)
    const audience = new Audience(scope, chat, userId, {
      request: requestOf(cause),
      answers: messages?.at(-1),
      whileAsking: (wait) => this.#timeBudget.excluding(() => runner.stepAside(wait)),
      onAsked: (id) => state.feed.claim(id),
      emit,
    })
    audience.privacy.inherit(cause.request?.privacy)
    const exposure = new Exposure(state, cause)
    const caller = { ...callerOf(state, cause), turn: audience, consent: exposure.consent }
    const memory = new TurnMemory(state, userId)
    const request = [...(messages ?? [])]
    const { signal } = this.#timeBudget
    const cursor = state.feed.open()
    this.#work = { state, cause, caller, audience, exposure, memory, cursor, request, events: [], signal, emit }
    const { privacy } = audience
    this.#info = { chat, userId, messageId: request[0]?.id, reason, privacy, request, sources: memory.sources }
  }

  run(): Promise<WakeOutcome> {
    return this.#work.memory.trace(() => this.#run())
  }

  async #run(): Promise<WakeOutcome> {
    noteRead(this.#work.cause.request?.sources ?? [])
    const stopWatching = this.#watch()
    const started = performance.now()
    try {
      this.#emit({ type: 'started' })
      const result = await think(this.#work, this.#headStart)
      return (await this.#headStart) === false ? 'silent' : await this.#finish(result, performance.now() - started)
    } catch (error) {
      const { cause, events, audience } = this.#work
      const isLeftWaiting = isDirect(cause.reason) && !events.some(({ type }) => type === 'spoke' || type === 'call')
      if (isLeftWaiting && (await this.#headStart) !== false) await audience.notify(NO_ANSWER)
      const totals = { steps: 0, tokens: { input: 0, cached: 0, output: 0 }, milliseconds: performance.now() - started }
      this.#emit({ type: 'ended', outcome: 'unavailable', end: 'failed', failure: toFailure(error), ...totals })
      throw error
    } finally {
      this.#timeBudget.end()
      this.#work.exposure.end()
      stopWatching()
    }
  }

  /** Ends the turn when the host stops, the caller goes on or takes their words back, or the settings shut them out. */
  #watch(): () => void {
    const { state, cause, request, memory } = this.#work
    const stopping = this.#runner.signal
    const stop = () => this.#timeBudget.end()
    stopping.addEventListener('abort', stop)
    void this.#headStart?.then((holds) => {
      if (holds) this.#headStart = undefined
      else stop()
    })
    const subscriptions = [
      state.scope.use(configuration).changed.on(() => exclusion(state, cause.userId) && stop()),
      state.scope.use(qqAccount).events.on('sent', (message) => this.#onSent(message)),
      onWithdrawn(state, request, (id) => {
        this.#withdrawn.add(id)
        stop()
      }),
      memory.watchClearing(),
    ]
    return () => {
      stopping.removeEventListener('abort', stop)
      for (const unsubscribe of subscriptions) unsubscribe()
    }
  }

  async #finish(result: LoopResult, milliseconds: number): Promise<WakeOutcome> {
    const { state, cause, audience, request, events } = this.#work
    const { end, steps, tokens, failure, messages } = result
    // A tool that overran may still be waiting for a confirmation, with another turn running meanwhile.
    await audience.close()
    const stoppedBy = exclusion(state, cause.userId) ?? (this.#withdrawn.size > 0 ? 'recalled' : undefined)
    const hasActed = messages.some((each) => each.role === 'assistant' && each.calls.length > 0)
    if (stoppedBy === 'recalled' && !hasActed)
      this.#runner.askAgain(request.filter(({ id }) => !this.#withdrawn.has(id)))
    const outcome = stoppedBy ? outcomeOfSkip(stoppedBy) : await conclude(this.#work, result)
    for (const message of cause.messages ?? []) await state.scope.use(qqAccount).finishAnswering(message)

    const ended: TurnEnded = { type: 'ended', outcome, stoppedBy, end, steps, tokens, failure, milliseconds }
    this.#emit(ended)
    const trace = traceOf(this.#info, events, ended)
    state.scope.use(turnTraces).emit(trace)
    if (state.isDebugging && !stoppedBy) await audience.answer(describeTrace(trace))
    audience.hideFromLaterTurns()
    return outcome
  }

  #emit(event: TurnEvent): void {
    const { state, events } = this.#work
    // The debug trace is sent after the end, and a tool that overran may report later still.
    if (events.at(-1)?.type === 'ended') return
    events.push(event)
    const tell = () => state.scope.use(turnEvents).emit({ ...event, turn: this.#info })
    if (this.#headStart) void this.#headStart.then((holds) => holds && tell())
    else tell()
  }

  /** Sees all that the account sends, whoever asked for it. */
  #onSent({ id, chat }: MessageEvent): void {
    const { state, cause, audience, memory } = this.#work
    audience.hasSentInPrivate ||= audience.isDiverted && chat.type === 'private' && chat.id === cause.userId
    if (this.#headStart || state.running !== cause || !isSameChat(chat, state.chat)) return
    memory.sent.push(id)
    state.feed.claim(id)
  }
}

function callerOf({ scope, chat }: ChatState, { userId, groupRole, messages, request }: TurnCause): TurnWork['caller'] {
  const parts = scope.use(chatParts)
  return {
    via: request?.via ?? 'chat',
    // A task that reports to someone else's private chat runs without its creator's rights, so it cannot leak their data.
    userId: chat.type === 'private' && chat.id !== userId ? undefined : userId,
    chat,
    groupRole,
    message: asOneMessage(messages),
    restrictions: parts.all((part) => part.restriction?.(chat)),
    narrowings: new Map(parts.all((part) => part.narrowings?.(chat)).flatMap((each) => [...each])),
    approved: request?.approved,
  }
}
