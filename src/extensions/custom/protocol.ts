import type { FailureKind } from '../../core/failure.ts'
import type { Chat, GroupRole } from '../../qq/chat.ts'
import type { Segment } from '../../qq/segments.ts'
import type { RuleEvent } from '../../runtime/caller.ts'
import type { Role } from '../../runtime/roles.ts'

// What baibao and a tool's process say to each other, as JSON.

/** One of the operator's modules as it was when it loaded. Later processes get this copy, whatever is on disk by then. */
export interface ModuleCopy {
  /** Null for a file that could not be read. */
  text: string | null
  /** The URLs of the operator's modules that it imports. */
  imports: string[]
}

/** By URL. */
export type Modules = Record<string, ModuleCopy>

export interface Setup {
  /** What `import 'baibao'` leads to. */
  libraryUrl: string
  hooksUrl: string
  home: string
  timezone: string
  memoryBytes: number
  hostPid: number
}

/** Who is calling, and from where. */
export interface CallFacts {
  role: Role
  userId?: number
  chat?: Chat
  groupRole?: GroupRole
  message?: { id: number; time: number; nickname: string; card: string; segments: Segment[]; cq: string }
  event?: RuleEvent
  selfId?: number
  dialect?: string
  timezone: string
}

export interface Thrown {
  message: string
  kind?: FailureKind
  hint?: string
  stack?: string
}

export interface FetchRequest {
  url: string
  method?: string
  headers?: Record<string, string>
  /** Base64, as in the reply. */
  body?: string
  redirect?: 'follow' | 'manual'
}

export interface FetchReply {
  url: string
  status: number
  headers: Record<string, string>
  setCookies: string[]
  body: string
}

export type Request =
  { kind: 'tool'; name: string; args: unknown; builtinOnly: boolean } | ({ kind: 'fetch' } & FetchRequest)

export type ToGuest =
  | { type: 'load'; url: string; modules: Modules }
  | { type: 'call'; call: number; name: string; args: unknown; facts: CallFacts }
  /** Asks the process to rethrow its load error: Node prints a syntax error's line only when it is uncaught. */
  | { type: 'die' }
  | { type: 'answer'; id: number; value?: unknown; error?: Thrown }

export type Loaded = { type: 'loaded'; modules: Modules; tools?: unknown[]; error?: Thrown; isSyntaxError?: boolean }
/** `isAbrupt`: the handler may still be running, so the process must not be used again. */
export type Finished = { type: 'finished'; json?: string; error?: Thrown; isAbrupt?: boolean }
export type FromGuest =
  | Loaded
  | { type: 'started' }
  | { type: 'imported'; modules: Modules }
  | Finished
  | { type: 'request'; id: number; call?: number; request: Request }

export const MAX_RESULT_CHARS = 16 * 1024 * 1024
