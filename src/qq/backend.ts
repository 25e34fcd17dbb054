import type { Config, Settings } from '../core/config.ts'
import type { Logger } from '../core/log.ts'
import type { Scope } from '../core/scope.ts'
import type { EventBus } from './bus.ts'
import type { Implementation, Operation, Operations } from './capabilities.ts'
import type { Chat } from './chat.ts'
import type { QQEvent } from './events.ts'
import type { ReportedStates } from './reported-states.ts'
import type { Roster } from './roster.ts'

/** One way into QQ. This much is always loaded, so it imports its back end lazily. */
export interface Protocol {
  /** Its key at the top of the settings. */
  key: string
  label: string
  settings: Settings
  /** QQ shows its messages as Markdown, and buttons under them. */
  showsMarkdown?: true
  /** It knows people by OpenID, and nobody by QQ number. */
  usesOpenIds?: true
  /** One for each configured account. `environment` is given by commands that run without a host. */
  connections(config: Config, environment?: NodeJS.ProcessEnv): Connection[]
  /** Those that we know, for the catalog and the generated reference. */
  implementations(): Promise<(Implementation & { name: string; version: string })[]>
}

/** How to reach one account. Nothing is opened yet. */
export interface Connection {
  protocol: Protocol
  /** Its settings. A host reopens the account when they change. */
  entry: object
  /** For the operator to read in logs. It holds no secret. */
  description: string
  /** Its settings as `name=value`, for the line that `baibao mcp` starts with. It holds no secret. */
  settingsLine?: string
  /** Stored, to know the account behind it while it is down. */
  address: string
  /** What the operator knows its account by, where that is not the account's own id. It selects the account too. */
  alias?: string
  /** How long an ordinary call may take. */
  timeoutMs: number
  /** Where it waits to be called, if it does. Only the host that listens there can test it. */
  listensAt?: string
  /** Its addresses are only the usual defaults: nobody said that there is a QQ account. */
  isAssumed?: boolean
  /** Where there is only one, so that no tool that cannot work is ever listed. */
  implementation?: Implementation
  open(account: BackendAccount): Promise<Backend>
  /** Its channels, for `doctor` to try alone, since failover would hide a broken one. Without it, it is one. */
  channels?(): Channel[]
}

export interface Channel {
  label: string
  connection: Connection
  /** It may be dead if another works. */
  isOptional?: boolean
}

/** What a back end sees of its account. */
export interface BackendAccount {
  /** Given a home, it has the database, and so `messageIds`. */
  readonly scope: Scope
  readonly log: Logger
  readonly events: Pick<EventBus, 'emit'>
  readonly roster: Roster
  readonly reported: ReportedStates
  /** A back end sets it as soon as it knows. */
  knownSelfId: number | undefined
  /** Undefined until `implementation` has been answered, and again after `forget`. */
  readonly knownImplementation: Implementation | undefined
  selfId(): Promise<number>
  implementation(): Promise<Implementation>
  /** Passes on an event. A duplicate is the back end's to drop. */
  receive(event: QQEvent): void
  /** Says why the account is offline, or with undefined that it is online. */
  report(problem: string | undefined): void
  /** Events may have been missed, or the other side replaced: what was learnt is out of date. */
  forget(): void
}

/** Once it fires, nothing further may leave for that caller. */
export type Cancellation = Pick<AbortSignal, 'aborted' | 'throwIfAborted'>

/** An open connection. */
export interface Backend {
  /** Whether events are arriving, so that what notices keep up to date can be trusted. */
  readonly hearsEvents: boolean
  readonly operations: OperationLookup
  /** Asked when a call first depends on the answer, and again after the account's `forget`. */
  identify(): Promise<Implementation>
  /** Holds the event channels open until `close`. */
  listen(): Promise<void>
  /** The turn that answered a message is over. For a back end that holds words back, to save replies. */
  finishAnswering?(chat: Chat, messageId: number): Promise<void>
  close(): Promise<void>
}

/** Operations as a back end writes them: functions that first take its own handle on one caller's use of it. */
export type OperationsOn<Handle> = {
  [Name in keyof Operations]: NonNullable<Operations[Name]> extends (...args: infer Args) => infer Result
    ? (handle: Handle, ...args: Args) => Result
    : never
}

export type OperationLookup = (
  name: Operation,
  cancellation?: Cancellation,
) => ((...args: unknown[]) => Promise<unknown>) | undefined

/** A handle should check the cancellation before each request that it makes. */
export function lookUpIn<Handle>(
  operations: OperationsOn<Handle>,
  handleOf: (cancellation?: Cancellation) => Handle,
): OperationLookup {
  return (name, cancellation) => {
    const operation = operations[name] as ((handle: Handle, ...args: unknown[]) => Promise<unknown>) | undefined
    return operation && ((...args) => operation(handleOf(cancellation), ...args))
  }
}
