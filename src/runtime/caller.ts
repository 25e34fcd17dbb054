import type { CallTrace } from '../conversation/turn-events.ts'
import type { Privacy, PrivacyTracker } from '../core/privacy.ts'
import type { Provenance } from '../core/provenance.ts'
import type { Chat, GroupRole } from '../qq/chat.ts'
import type { Message, MessageEvent } from '../qq/events.ts'
import type { Member } from '../qq/roster.ts'
import type { Consent } from './asking/consent.ts'
import type { NamedTool } from './catalog.ts'
import type { Role } from './roles.ts'

/** Narrows what a caller may use. Returns the reason when the tool is excluded. */
export type Restriction = (tool: NamedTool) => { reason: string; hint?: string } | undefined

/** How to take a moderation action back. It runs through the pipeline like any other call. */
export interface Undo {
  /** What will be undone, such as 禁言 20003. */
  label: string
  call: { name: string; arguments: Record<string, unknown> }
  /** The audit record of the action, once that is stored. */
  recordId?: number
  /** False once someone has changed the same state again. */
  isUnchanged(): Promise<boolean>
  /** The same for just some members of a batch. */
  only(ids: number[]): Undo
}

/**
 * A model acting on text that anyone may have written. The pipeline decides when to confirm and what is private;
 * the door that runs the turn does the asking and the hiding.
 */
export interface Turn {
  /** The pipeline marks it before a call reads what the current chat may not see. */
  readonly privacy: PrivacyTracker
  /** Puts the question to the caller. Absent when nobody is there to ask. `identity` stands for the exact call. */
  confirm?(question: string, signal: AbortSignal | undefined, identity?: string): Promise<boolean>
  /** Lets the chat's other turns go first until something slow is done. */
  standAside?(until: Promise<unknown>): Promise<unknown>
  onUndoable?(undo: Undo): void
  /** Told of each message that a tool has sent. */
  onSent?(message: Pick<Message, 'chat' | 'segments'>): void
  /** Told of each call that a script or a custom tool has really made. */
  onScriptCall?(call: CallTrace): void
  /** When this is a wrapper, as in a script or a custom tool, the door's turn that it wraps. */
  readonly origin?: Turn
}

/** What set a rule off, as a custom tool finds it in `context.event`. */
export interface RuleEvent {
  rule_id: number
  type: 'message' | 'join' | 'leave' | 'join_request' | 'poke' | 'time'
  group_id: number
  /** Absent for `time`. */
  user_id?: number
  name: string
  message_id?: number
  /** The message's words, or the answer in a join request. */
  text: string
  /** ISO. */
  time: string
}

export interface Firing {
  ruleId: number
  event?: RuleEvent
  /** Members of the rule's group whom it has just asked QQ about, so that the call need not ask again. */
  members?: ReadonlyMap<number, Promise<Member | undefined>>
  onUndoable?(undo: Undo): void
}

/** On whose behalf a call runs. Built by a door from what it verified, never from what a model said. */
export interface Caller {
  /** Its call carries this out, and cannot be taken back in turn. */
  undoes?: Undo
  via: 'cli' | 'stdio' | 'http' | 'panel' | 'chat' | 'schedule' | 'task' | 'rule'
  /** The name of an MCP token. */
  name?: string
  /** A fixed role. Without one, the role follows from `userId` and `groupRole` at the moment of each call. */
  role?: Role
  /** Absent in a turn that nobody asked for. */
  userId?: number
  chat?: Chat
  /** The caller's QQ rank in `chat`. */
  groupRole?: GroupRole
  /** The message that woke the turn. */
  message?: MessageEvent
  /** Confines the caller to these groups, whatever the role. */
  groups?: readonly number[]
  /** A fixed list of tools by name, which the caller sees in place of the registry's. */
  tools?: ReadonlyMap<string, NamedTool>
  /** Wants QQ's own answers: tools do not foresee its refusals, nor correct or add to what it returns. */
  verbatim?: boolean
  /** A script makes the call, so a result may hold more than a model could read. */
  isScript?: boolean
  /** A name means the built-in tool, even where the operator has replaced it with a custom one. */
  builtinOnly?: boolean
  restrictions?: readonly Restriction[]
  /** Restrictions that a turn gains as it runs, by the skill that brought each. Copies of a caller share them. */
  narrowings?: Map<string, Restriction>
  turn?: Turn
  /** The call under way. A script or a custom tool calls back from another thread, where only this leads to it. */
  provenance?: Provenance
  /** Present when a model chooses the calls. Without it, each call is the caller's own word, as a command is. */
  consent?: Consent
  /** For what runs later: the tools, by their own names, that its creator approved. It writes with no other. */
  approved?: readonly string[]
  /** Present when a standing rule makes the call. */
  firing?: Firing
}

export function restrict(caller: Caller, restriction: Restriction): Caller {
  return { ...caller, restrictions: [...(caller.restrictions ?? []), restriction] }
}

/** The privacy of whatever the caller writes now, to be stored with it. */
export function privacyOf({ turn }: Caller): Privacy {
  return { isPrivate: turn?.privacy.isPrivate ?? false }
}

/** Who called, for records. */
export function callerName({ userId, name }: Caller): string {
  return userId === undefined ? (name ?? '') : String(userId)
}
