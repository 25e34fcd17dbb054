import type { FailureKind } from '../core/failure.ts'
import type { Source } from '../core/provenance.ts'
import { port } from '../core/scope.ts'
import { maskedJson } from '../core/secrets.ts'
import type { Chat } from '../qq/chat.ts'

export interface AuditRecord {
  time: number
  via: string
  /** The standing rule that made the call. */
  rule?: number
  caller: string
  chat: Chat | undefined
  /** The members and chats that it acted on, by number, however its arguments named them. */
  targets?: number[]
  tool: string
  /** Undefined when the tool does not exist. */
  effect: string | undefined
  /** Undefined for tools whose arguments are not logged. */
  args: unknown
  outcome: 'ok' | FailureKind
  /** The failure's cause. Results are never recorded. */
  message: string | undefined
  milliseconds: number
  /** What the arguments may repeat. Their text is erased when any of these is. */
  sources?: readonly Source[]
  /** The id of the record whose call this one took back in full. */
  undoes?: number
  /** Told the record's id, where records are kept in a database. */
  onStored?: (id: number) => void
}

/** Where each account's calls are recorded. */
export const auditSink = port<(record: AuditRecord) => void>('audit sink')

const MAX_ARGUMENT_CHARS = 2000

export function argumentsText({ args }: AuditRecord): string | undefined {
  return args === undefined ? undefined : maskedJson(args).slice(0, MAX_ARGUMENT_CHARS)
}
