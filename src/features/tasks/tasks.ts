import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { Emitter } from '../../core/emitter.ts'
import { folders } from '../../core/home.ts'
import { noteRead, Provenance, type Source, untraced } from '../../core/provenance.ts'
import { accountService, type Scope } from '../../core/scope.ts'
import type { Message } from '../../llm/messages.ts'
import { accountId } from '../../qq/account-id.ts'
import type { Chat } from '../../qq/chat.ts'
import type { Database, SqlValue } from '../../store/database.ts'
import { erasure } from '../../store/erasure.ts'
import { taskTables } from './tables.ts'
import { ACTIVE_STATUSES, type NewTask, type Task, type TaskRow, type TaskStatus, toTask } from './task.ts'

export interface TaskQuery {
  statuses?: readonly TaskStatus[]
  chat?: Chat
  userId?: number
  /** Part of the goal. */
  words?: string
  offset?: number
  limit?: number
}

export interface Ending {
  status: 'waiting_input' | 'done' | 'failed' | 'interrupted'
  report: string
}

const ENDED: readonly TaskStatus[] = ['done', 'failed', 'cancelled', 'interrupted']
const TO_INBOX = `inbox = trim(inbox || char(10) || ?, char(10)), is_private = max(is_private, ?)`
const within = (statuses: readonly TaskStatus[]) => `status IN (${statuses.map((status) => `'${status}'`).join()})`

export const taskSource = (id: number): Source => `task:${id}`

/** One account's background tasks. It checks no rights. A change returns false if the task was in no state for it. */
export class Tasks {
  /** Fires with a task's id when it is added or its state changes. */
  readonly changed = new Emitter<number>()
  readonly #scope: Scope
  readonly #db: Database

  constructor(scope: Scope) {
    this.#scope = scope
    this.#db = scope.use(taskTables)
  }

  /** `furnish` fills the task's folder. If it throws, there is no task. */
  add({ chat, creator, isPrivate, goal }: NewTask, brief: string, furnish = (_folder: string) => {}): number {
    const now = Date.now()
    const id = this.#db.transaction(() => {
      const { id } = this.#db.run(
        `INSERT INTO tasks (self_id, chat_type, chat_id, creator, token, is_private, goal, inbox, created_at, changed_at)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
        ...[this.#selfId, chat?.type ?? null, chat?.id ?? null, creator.userId ?? null, creator.token ?? null],
        ...[Number(isPrivate), goal, brief, now, now],
      )
      // A database that was deleted or restored leaves folders behind, which are not this task's to read.
      rmSync(this.folderOf(id), { recursive: true, force: true })
      furnish(this.folderOf(id))
      this.noteInput(id)
      return id
    })
    untraced(() => this.changed.emit(id))
    return id
  }

  /** Links a task to whatever the caller who is instructing it has read. */
  noteInput(id: number): void {
    const { basis = [] } = Provenance.current ?? {}
    this.#scope.use(erasure).derive(taskSource(id), basis)
  }

  find(id: number): Task | undefined {
    return this.#select('id = ?', id)[0]
  }

  /** Newest first. */
  list({ statuses, chat, userId, words, offset = 0, limit = -1 }: TaskQuery = {}): { tasks: Task[]; total: number } {
    const conditions: [string, ...SqlValue[]][] = [[statuses ? within(statuses) : 'TRUE']]
    if (chat) conditions.push(['chat_type = ? AND chat_id = ?', chat.type, chat.id])
    if (userId !== undefined) conditions.push(['creator = ?', userId])
    if (words) conditions.push(['instr(lower(goal), lower(?))', words])
    const where = conditions.map(([sql]) => sql).join(' AND ')
    const values = conditions.flatMap(([, ...bound]) => bound)
    // Sorting whole rows would copy every report.
    const page = `SELECT id FROM tasks WHERE self_id = ? AND ${where} ORDER BY id DESC LIMIT ? OFFSET ?`
    const counting = `SELECT count(*) AS total FROM tasks WHERE self_id = ? AND ${where}`
    return {
      tasks: this.#select(`id IN (${page}) ORDER BY id DESC`, this.#selfId, ...values, limit, offset),
      total: this.#db.get<{ total: number }>(counting, this.#selfId, ...values)?.total ?? 0,
    }
  }

  /** A running task stops as soon as this is written. */
  cancel(id: number): boolean {
    return this.#move(id, ACTIVE_STATUSES, `status = 'cancelled', report = '', is_announced = 1`)
  }

  /** More input, which the task reads at its next step. */
  append(id: number, text: string, isPrivate: boolean): boolean {
    return this.#update(id, ACTIVE_STATUSES, TO_INBOX, text, Number(isPrivate))
  }

  answer(id: number, text: string, isPrivate: boolean): boolean {
    const assignments = `status = 'queued', report = '', is_announced = 1, ${TO_INBOX}`
    return this.#move(id, ['waiting_input'], assignments, text, Number(isPrivate))
  }

  /** Queues an ended task again, with a fresh allowance of time and model calls. */
  reopen(id: number, text: string, isPrivate: boolean): boolean {
    const assignments = `status = 'queued', report = '', is_announced = 1, model_calls = 0, milliseconds = 0, ${TO_INBOX}`
    return this.#move(id, ENDED, assignments, text, Number(isPrivate))
  }

  /** In the order in which they will start. */
  queued(): Task[] {
    return this.#select(`status = 'queued' ORDER BY changed_at, id`)
  }

  begin(id: number): boolean {
    return this.#move(id, ['queued'], `status = 'running'`)
  }

  spend(id: number, modelCalls: number, milliseconds: number): void {
    const sql = `UPDATE tasks SET model_calls = model_calls + ?, milliseconds = milliseconds + ?
      WHERE id = ? AND status = 'running'`
    this.#db.run(sql, modelCalls, Math.round(milliseconds), id)
  }

  /** A task that finished without having read its latest input goes back in the queue. */
  end(id: number, { status, report }: Ending): boolean {
    if (status === 'done' && this.inbox(id)) return this.#move(id, ['running'], `status = 'queued'`)
    const assignments = 'status = ?, report = ?, questions = questions + ?, is_announced = chat_id IS NULL'
    return this.#move(id, ['running'], assignments, status, report, Number(status === 'waiting_input'))
  }

  /** Tasks whose latest status has not been announced in their chat. */
  unannounced(): Task[] {
    return this.#select('NOT is_announced ORDER BY changed_at, id')
  }

  /** Does nothing if the task has moved on meanwhile. */
  markAnnounced({ id, changedAt }: Task): void {
    this.#db.run('UPDATE tasks SET is_announced = 1 WHERE id = ? AND changed_at = ?', id, changedAt)
  }

  inbox(id: number): string {
    return this.#db.get<{ inbox: string }>('SELECT inbox FROM tasks WHERE id = ?', id)?.inbox ?? ''
  }

  /** Moves the inbox into the transcript in one step, so that no crash loses it. */
  takeInbox(id: number): string {
    return this.#db.transaction(() => {
      const text = this.inbox(id)
      if (text) this.record(id, { role: 'user', text })
      this.#db.run(`UPDATE tasks SET inbox = '' WHERE id = ?`, id)
      return text
    })
  }

  record(id: number, message: Message): void {
    const sql = 'INSERT INTO task_messages (task_id, time, message) VALUES (?, ?, ?)'
    this.#db.run(sql, id, Date.now(), JSON.stringify(message))
  }

  /** All that the task was told and did, oldest first. */
  transcript(id: number): { time: number; message: Message }[] {
    const sql = 'SELECT time, message FROM task_messages WHERE task_id = ? ORDER BY id'
    const rows = this.#db.all<{ time: number; message: string }>(sql, id)
    return rows.map(({ time, message }) => ({ time, message: JSON.parse(message) as Message }))
  }

  /** On the host, and never shown to the sandbox. */
  folderOf(id: number): string {
    return join(this.#scope.use(folders).state, 'tasks', String(id))
  }

  forgetIdleSince(time: number): void {
    for (const { id } of this.#select(`changed_at < ? AND status NOT IN ('queued', 'running')`, time)) {
      rmSync(this.folderOf(id), { recursive: true, force: true })
      this.#db.transaction(() => {
        this.#db.run('DELETE FROM task_messages WHERE task_id = ?', id)
        this.#db.run('DELETE FROM task_files WHERE task_id = ?', id)
        this.#db.run('DELETE FROM tasks WHERE id = ?', id)
      })
    }
  }

  get #selfId(): number {
    return this.#scope.use(accountId).known
  }

  #select(where: string, ...values: SqlValue[]): Task[] {
    const sql = `SELECT * FROM tasks WHERE self_id = ? AND ${where}`
    const rows = this.#db.all<TaskRow & { is_erased: number }>(sql, this.#selfId, ...values)
    noteRead(
      rows.filter((row) => !row.is_erased || ACTIVE_STATUSES.includes(row.status)).map(({ id }) => taskSource(id)),
    )
    return rows.map(toTask)
  }

  /** `changed_at` rises with every change of status, so it also tells one announcement from the next. */
  #move(id: number, from: readonly TaskStatus[], assignments: string, ...values: SqlValue[]): boolean {
    return this.#update(id, from, `${assignments}, changed_at = max(changed_at + 1, ?)`, ...values, Date.now())
  }

  #update(id: number, from: readonly TaskStatus[], assignments: string, ...values: SqlValue[]): boolean {
    const sql = `UPDATE tasks SET ${assignments} WHERE id = ? AND self_id = ? AND ${within(from)}`
    const isChanged = this.#db.run(sql, ...values, id, this.#selfId).changes > 0
    if (isChanged) untraced(() => this.changed.emit(id))
    return isChanged
  }
}

export const tasks = accountService('tasks', (scope) => new Tasks(scope))
