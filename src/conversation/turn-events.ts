import type { LoopResult } from '../agent/loop.ts'
import { Emitter } from '../core/emitter.ts'
import type { Failure, FailureKind } from '../core/failure.ts'
import type { Privacy } from '../core/privacy.ts'
import type { Source } from '../core/provenance.ts'
import { accountService } from '../core/scope.ts'
import type { Prompt, Reply } from '../llm/messages.ts'
import type { Chat } from '../qq/chat.ts'
import type { Message, MessageEvent } from '../qq/events.ts'
import type { SkipReason, WakeOutcome, WakeReason } from './wake.ts'

/** What a turn's words come from. It fills as the turn runs. */
export interface TurnSources {
  /** The turn itself, which is erased with anything that it has read. */
  readonly source: Source
  readonly read: ReadonlySet<Source>
  readonly sent: ReadonlySet<Source>
  /** The history that it was shown. Turns stored by 0.1.0 are not in `turns`, and make it untraced. */
  readonly history: { turns: readonly Source[]; since: number | undefined; isTraced: boolean }
}

/** Which turn an event belongs to. All events of one turn carry the same object. */
export interface TurnInfo {
  chat: Chat
  userId: number | undefined
  /** The message that woke the turn. */
  messageId: number | undefined
  reason: WakeReason
  /** May change as the turn runs. Once private, its events are for the caller and the operator alone. */
  privacy: Privacy
  /** The caller's messages, with those that join later. */
  request: readonly MessageEvent[]
  sources: TurnSources
}

export interface CallTrace {
  /** The tool that ran, also when it was reached through `call_tool`. */
  name: string
  arguments: Record<string, unknown>
  /** `unknown` is a write that may or may not have taken effect. */
  outcome: 'ok' | 'unknown' | FailureKind
  /** As the model saw it. */
  result: string
  milliseconds: number
}

export interface TurnEnded extends Pick<LoopResult, 'end' | 'steps' | 'tokens' | 'failure'> {
  type: 'ended'
  outcome: WakeOutcome
  /** Why the host ended it without a word, if it did. */
  stoppedBy?: SkipReason
  /** From the start until the model's last step, without sending the answer. */
  milliseconds: number
}

/** What happens in a turn. `started` comes first, and `ended` last, once each. Nothing in them is masked. */
export type TurnEvent =
  | { type: 'started' }
  /** `offered` names the tools whose signatures came with the message. */
  | { type: 'request'; prompt: Prompt; offered: string[] }
  /** There is no `reply` if the request failed. */
  | { type: 'response'; reply: Reply | undefined; milliseconds: number }
  /** `id` is the model's own for the call. One that was malformed or a repeat never ran, and has no event. */
  | { type: 'call'; call: CallTrace; id: string }
  /** A call that a script or a custom tool made. Its own `call` comes after all of them. */
  | { type: 'script call'; call: CallTrace }
  | { type: 'question'; text: string }
  /** Not confirmed also if the question expired, or could not be put. */
  | { type: 'answer'; isConfirmed: boolean }
  /** The turn or one of its tools sent a message, or may have, to any chat. Questions and apologies count too. */
  | { type: 'spoke'; message: Pick<Message, 'chat' | 'segments'> }
  /** An answer did not go, or may not have. */
  | { type: 'unsent'; failure: Failure }
  | TurnEnded

export const callsIn = (events: TurnEvent[]): CallTrace[] =>
  events.flatMap((event) => (event.type === 'call' ? event.call : []))

export const turnEvents = accountService('turn events', () => new Emitter<TurnEvent & { turn: TurnInfo }>())

/** A message or a request that addressed the bot and got no turn. A command never gets one. */
export interface TurnSkip {
  chat: Chat
  userId: number
  /** Absent for a turn that the host asked for. */
  message: MessageEvent | undefined
  reason: SkipReason
}

export const turnSkips = accountService('turn skips', () => new Emitter<TurnSkip>())

/** A message that has waited a while for its turn. That turn, or a skip, follows unless the host stops first. */
export const turnWaits = accountService('turn waits', () => new Emitter<MessageEvent>())
