import type { Privacy } from '../../core/privacy.ts'
import type { Chat } from '../../qq/chat.ts'
import type { Creator } from '../../runtime/standing-rights.ts'

export const TASK_STATUSES = [
  'queued',
  'running',
  'waiting_input',
  'done',
  'failed',
  'cancelled',
  'interrupted',
] as const
export type TaskStatus = (typeof TASK_STATUSES)[number]

export const ACTIVE_STATUSES: readonly TaskStatus[] = ['queued', 'running', 'waiting_input']

export const STATUS_LABELS: Record<TaskStatus, string> = {
  queued: '在排队',
  running: '正在运行',
  waiting_input: '在等回答',
  done: '已完成',
  failed: '没能完成',
  cancelled: '已取消',
  interrupted: '被重启打断了',
}

export interface NewTask extends Privacy {
  /** Where it was asked for, and where its news goes. */
  chat: Chat | undefined
  creator: Creator
  goal: string
}

export interface Task extends NewTask {
  id: number
  status: TaskStatus
  /** The result, the question or what went wrong, by status. */
  report: string
  /** How many questions it has asked, and so the number of the latest. */
  questions: number
  /** Spent since it was started or last continued. */
  modelCalls: number
  milliseconds: number
  createdAt: number
  changedAt: number
}

export interface TaskRow {
  id: number
  chat_type: Chat['type'] | null
  chat_id: number | null
  creator: number | null
  token: string | null
  is_private: number
  goal: string
  status: TaskStatus
  report: string
  questions: number
  model_calls: number
  milliseconds: number
  created_at: number
  changed_at: number
}

export function toTask(row: TaskRow): Task {
  const { id, goal, status, report, questions, milliseconds } = row
  return {
    id,
    chat: row.chat_type && row.chat_id ? { type: row.chat_type, id: row.chat_id } : undefined,
    creator: { userId: row.creator ?? undefined, token: row.token ?? undefined },
    isPrivate: row.is_private === 1,
    goal,
    status,
    report,
    questions,
    modelCalls: row.model_calls,
    milliseconds,
    createdAt: row.created_at,
    changedAt: row.changed_at,
  }
}
