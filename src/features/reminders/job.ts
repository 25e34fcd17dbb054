import type { Privacy } from '../../core/privacy.ts'
import type { Chat } from '../../qq/chat.ts'
import type { Creator } from '../../runtime/standing-rights.ts'
import type { Recurrence } from '../../time-phrases/recurrence.ts'

/** `blocked` could not be delivered, or lost its creator's rights; `remark` says why. */
export const JOB_STATUSES = ['pending', 'delivered', 'blocked', 'cancelled'] as const
export type JobStatus = (typeof JOB_STATUSES)[number]

export interface NewJob extends Privacy {
  /** The host sends a reminder's text. A task's text wakes the model. */
  kind: 'reminder' | 'task'
  text: string
  /** The time as it was said. */
  phrase: string
  dueAt: number
  repeat?: Recurrence
  /** Absent when it is for the owner and none is configured yet. */
  chat?: Chat
  /** Whom it is for, in a group. */
  recipient?: number
  /** It goes to the recipient in private, and to `chat` only if that fails. */
  prefersPrivate: boolean
  creator: Creator
  /** The tool that set it, which its creator must still be allowed when it falls due. */
  tool: string
  /** For a task, the tools that its creator approved in advance. */
  approved?: string[]
  /** What setting it needed. It is `admin` when it was set from outside its chat. */
  requiredRole: 'member' | 'manager' | 'admin'
}

export interface Job extends NewJob {
  id: number
  status: JobStatus
  remark?: string
  /** The task's turn has begun and no end is recorded, as after a crash. */
  isStarted: boolean
  /** When it was last delivered, or its task last run. */
  deliveredAt?: number
}

/** A reminder or a scheduled task, as the table holds it. */
export interface JobRow {
  id: number
  kind: Job['kind']
  text: string
  phrase: string
  due_at: number
  repeat: string | null
  chat_type: Chat['type'] | null
  chat_id: number | null
  recipient: number | null
  prefers_private: number
  creator: number | null
  token: string | null
  tool: string | null
  approved: string | null
  required_role: Job['requiredRole']
  is_private: number
  status: JobStatus
  remark: string | null
  is_started: number
  delivered_at: number | null
}

export function toJob(row: JobRow): Job {
  return {
    id: row.id,
    kind: row.kind,
    text: row.text,
    phrase: row.phrase,
    dueAt: row.due_at,
    repeat: row.repeat === null ? undefined : JSON.parse(row.repeat),
    chat: row.chat_type && row.chat_id ? { type: row.chat_type, id: row.chat_id } : undefined,
    recipient: row.recipient ?? undefined,
    prefersPrivate: row.prefers_private === 1,
    creator: { userId: row.creator ?? undefined, token: row.token ?? undefined },
    tool: row.tool ?? (row.kind === 'task' ? 'schedule_task' : 'set_reminder'),
    approved: JSON.parse(row.approved ?? '[]'),
    requiredRole: row.required_role,
    isPrivate: row.is_private === 1,
    status: row.status,
    remark: row.remark ?? undefined,
    isStarted: row.is_started === 1,
    deliveredAt: row.delivered_at ?? undefined,
  }
}
