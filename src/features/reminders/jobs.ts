import { Emitter } from '../../core/emitter.ts'
import { accountService, type Scope } from '../../core/scope.ts'
import { accountId } from '../../qq/account-id.ts'
import type { Chat } from '../../qq/chat.ts'
import type { Creator } from '../../runtime/standing-rights.ts'
import { clock } from '../../store/clock.ts'
import { type Database, defineTables, type SqlValue } from '../../store/database.ts'
import { type Job, type JobRow, type JobStatus, type NewJob, toJob } from './job.ts'

const jobTables = defineTables('schedule', [
  `CREATE TABLE jobs (
     id INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused, so a stale id cancels nothing
     self_id INTEGER NOT NULL,
     kind TEXT NOT NULL,
     text TEXT NOT NULL,
     phrase TEXT NOT NULL,
     due_at INTEGER NOT NULL,
     attempt_at INTEGER NOT NULL, -- later than due_at while a delivery is put off
     repeat TEXT,
     chat_type TEXT,
     chat_id INTEGER,
     recipient INTEGER,
     prefers_private INTEGER NOT NULL,
     creator INTEGER,
     token TEXT,
     required_role TEXT NOT NULL,
     is_private INTEGER NOT NULL,
     status TEXT NOT NULL DEFAULT 'pending',
     remark TEXT,
     is_started INTEGER NOT NULL DEFAULT 0,
     created_at INTEGER NOT NULL,
     ended_at INTEGER
   ) STRICT;
   CREATE INDEX jobs_to_attempt ON jobs (self_id, attempt_at) WHERE status = 'pending';
   CREATE INDEX jobs_by_time ON jobs (self_id, status, due_at);
   CREATE INDEX jobs_by_chat ON jobs (self_id, chat_id, status, due_at);
   CREATE INDEX jobs_by_creator ON jobs (self_id, creator, status, due_at);
   CREATE INDEX jobs_ended ON jobs (ended_at) WHERE ended_at IS NOT NULL`,
  'ALTER TABLE jobs ADD COLUMN tool TEXT',
  'ALTER TABLE jobs ADD COLUMN advanced_at INTEGER',
  // 工作日 was stored as Monday to Friday.
  `UPDATE jobs SET repeat = json_set(json_remove(repeat, '$.days.weekdays'), '$.days.workdays', json('true'))
   WHERE phrase LIKE '%工作日%' AND repeat -> '$.days.weekdays' = '[1,2,3,4,5]'`,
  'ALTER TABLE jobs ADD COLUMN approved TEXT',
  `ALTER TABLE jobs ADD COLUMN delivered_at INTEGER;
   UPDATE jobs SET delivered_at = ended_at WHERE status = 'delivered'`,
])

export interface JobQuery {
  /** Absent for every status. */
  status?: JobStatus
  chat?: Chat
  /** With `chat`, what this person set or is to receive there. Alone, what they set anywhere or receive in private. */
  userId?: number
  /** Only what this MCP token set. */
  token?: string
  /** Whatever this person set or is to receive, anywhere. */
  involving?: number
  /** Part of the text. */
  words?: string
  offset?: number
  limit: number
}

/** One account's reminders and scheduled tasks. It checks no rights. */
export class Jobs {
  /** Fires when a job is added, cancelled or done with. */
  readonly changed = new Emitter()
  readonly #scope: Scope
  readonly #db: Database

  constructor(scope: Scope) {
    this.#scope = scope
    this.#db = scope.use(jobTables)
  }

  add(job: NewJob): number {
    const values = {
      self_id: this.#selfId,
      kind: job.kind,
      text: job.text,
      phrase: job.phrase,
      due_at: job.dueAt,
      attempt_at: job.dueAt,
      repeat: job.repeat ? JSON.stringify(job.repeat) : null,
      chat_type: job.chat?.type ?? null,
      chat_id: job.chat?.id ?? null,
      recipient: job.recipient ?? null,
      prefers_private: Number(job.prefersPrivate),
      creator: job.creator.userId ?? null,
      token: job.creator.token ?? null,
      tool: job.tool,
      approved: JSON.stringify(job.approved ?? []),
      required_role: job.requiredRole,
      is_private: Number(job.isPrivate),
      created_at: Date.now(),
    }
    const columns = Object.keys(values)
    const sql = `INSERT INTO jobs (${columns.join()}) VALUES (${columns.map(() => '?').join()})`
    const { id } = this.#db.run(sql, ...Object.values(values))
    this.changed.emit()
    return id
  }

  find(id: number): Job | undefined {
    return this.#select('id = ?', id)[0]
  }

  /** In the order in which they fall due. */
  list({ status, chat, userId, token, involving, words, offset = 0, limit }: JobQuery): { jobs: Job[]; total: number } {
    const conditions: [string, ...SqlValue[]][] = [['TRUE']]
    if (status) conditions.push(['status = ?', status])
    if (chat) conditions.push(['chat_type = ? AND chat_id = ?', chat.type, chat.id])
    if (token !== undefined) conditions.push(['token = ?', token])
    if (involving) conditions.push([`? IN (creator, recipient, iif(chat_type = 'private', chat_id, NULL))`, involving])
    if (words) conditions.push(['instr(lower(text), lower(?))', words])
    if (userId !== undefined) {
      const receives = chat ? 'recipient = ?' : `chat_type = 'private' AND chat_id = ?`
      conditions.push([`(creator = ? OR ${receives})`, userId, userId])
    }
    const where = conditions.map(([sql]) => sql).join(' AND ')
    const values = conditions.flatMap(([, ...bound]) => bound)
    return {
      jobs: this.#select(`${where} ORDER BY due_at, id LIMIT ? OFFSET ?`, ...values, limit, offset),
      total: this.#count(where, ...values),
    }
  }

  /** Repeats set for a time of day, rather than an interval, that are not due yet. */
  byWallClock(): Job[] {
    return this.#select(`status = 'pending' AND due_at > ? AND repeat ->> 'type' != 'interval'`, Date.now())
  }

  countPending({ userId, token }: Creator): number {
    return this.#count(`creator IS ? AND token IS ? AND status = 'pending'`, userId ?? null, token ?? null)
  }

  /** False if it was no longer pending. */
  cancel(id: number): boolean {
    return this.end(id, 'cancelled')
  }

  /**
   * The jobs to attempt next, due or not. Jobs with the same `lane` (one chat's reminders, or its tasks) run in
   * order.
   */
  upcoming(limit: number): { id: number; lane: string; attemptAt: number }[] {
    const sql = `SELECT id, concat(kind, chat_type, chat_id) AS lane, attempt_at AS attemptAt FROM jobs INDEXED BY jobs_to_attempt
      WHERE self_id = ? AND status = 'pending' ORDER BY attempt_at, id LIMIT ?`
    return this.#db.all(sql, this.#selfId, limit)
  }

  /** Its creator stays, so a changed task gains no rights. */
  change({ id, text, phrase, dueAt, repeat, chat, recipient, requiredRole }: Job): boolean {
    return this.#update(
      id,
      'text = ?, phrase = ?, due_at = ?, attempt_at = ?, repeat = ?, chat_type = ?, chat_id = ?, recipient = ?, required_role = ?',
      ...[text, phrase, dueAt, dueAt, repeat ? JSON.stringify(repeat) : null],
      ...[chat?.type ?? null, chat?.id ?? null, recipient ?? null, requiredRole],
    )
  }

  markDelivered(id: number, time: number): void {
    this.#db.run('UPDATE jobs SET delivered_at = ? WHERE id = ?', time, id)
  }

  markStarted(id: number): void {
    this.#update(id, 'is_started = 1')
  }

  putOff(id: number, until: number, remark: string): void {
    this.#update(id, 'attempt_at = ?, remark = ?', until, remark)
  }

  advance(id: number, dueAt: number, remark?: string): void {
    const assignments = 'due_at = ?, attempt_at = ?, remark = ?, advanced_at = ?, is_started = 0'
    this.#update(id, assignments, dueAt, dueAt, remark ?? null, this.#scope.use(clock).forSchedule())
  }

  /** Repeats whose next occurrence was worked out at a time that has not come, and so by a clock that ran ahead. */
  advancedAfter(time: number): Job[] {
    return this.#select(`status = 'pending' AND repeat IS NOT NULL AND coalesce(advanced_at, created_at) > ?`, time)
  }

  /** Takes back what such a clock did to other jobs: a reminder that went early is due again, and no retry waits for it. */
  rewindTo(time: number, longestWait: number): void {
    this.#db.run(
      `UPDATE jobs SET status = 'pending', ended_at = NULL, delivered_at = NULL, remark = NULL, attempt_at = due_at
       WHERE self_id = ?1 AND kind = 'reminder' AND status = 'delivered' AND ended_at > ?2 AND due_at > ?2 AND created_at < ?2`,
      ...[this.#selfId, time],
    )
    this.#db.run(
      `UPDATE jobs SET attempt_at = due_at WHERE self_id = ? AND status = 'pending' AND attempt_at > max(due_at, ?)`,
      ...[this.#selfId, time + longestWait],
    )
  }

  end(id: number, status: Exclude<JobStatus, 'pending'>, remark?: string): boolean {
    return this.#update(id, 'status = ?, remark = ?, ended_at = ?', status, remark ?? null, Date.now())
  }

  forgetEndedBefore(time: number): void {
    this.#db.run('DELETE FROM jobs WHERE ended_at < ?', time)
  }

  get #selfId(): number {
    return this.#scope.use(accountId).known
  }

  #select(where: string, ...values: SqlValue[]): Job[] {
    return this.#db.all<JobRow>(`SELECT * FROM jobs WHERE self_id = ? AND ${where}`, this.#selfId, ...values).map(toJob)
  }

  #count(where: string, ...values: SqlValue[]): number {
    const sql = `SELECT count(*) AS total FROM jobs WHERE self_id = ? AND ${where}`
    return this.#db.get<{ total: number }>(sql, this.#selfId, ...values)?.total ?? 0
  }

  /** Only a pending job changes, so nothing brings a cancelled one back. */
  #update(id: number, assignments: string, ...values: SqlValue[]): boolean {
    const sql = `UPDATE jobs SET ${assignments} WHERE id = ? AND self_id = ? AND status = 'pending'`
    const isChanged = this.#db.run(sql, ...values, id, this.#selfId).changes > 0
    if (isChanged) this.changed.emit()
    return isChanged
  }
}

export const jobs = accountService('jobs', (scope) => new Jobs(scope))
