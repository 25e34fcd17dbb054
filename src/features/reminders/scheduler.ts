import { setTimeout as delay } from 'node:timers/promises'
import { configuration } from '../../core/config.ts'
import { Failure } from '../../core/failure.ts'
import { logger } from '../../core/log.ts'
import type { Scope } from '../../core/scope.ts'
import { coreSettings } from '../../core/settings.ts'
import { DAY, HOUR, MINUTE, SECOND } from '../../core/time.ts'
import { type QQAccount, qqAccount } from '../../qq/account.ts'
import type { Cancellation } from '../../qq/backend.ts'
import { type Chat, isSameChat } from '../../qq/chat.ts'
import { QQ } from '../../qq/qq.ts'
import { Backlog } from '../../store/backlog.ts'
import { clock } from '../../store/clock.ts'
import { database, StorageFailure } from '../../store/database.ts'
import { deliver, type Outcome, originOf } from './delivery.ts'
import type { Job } from './job.ts'
import { type Jobs, jobs } from './jobs.ts'
import { rewindRepeats } from './rewind.ts'
import { scheduleSettings } from './settings.ts'
import { alignRepeats } from './zone.ts'

/** Timers stand still while a machine sleeps, and another process may add jobs, so the table is read this often. */
const LONGEST_SLEEP = 30 * SECOND
const RETRY_AFTER = 30 * SECOND
const FIRST_BACK_OFF = 2 * SECOND
const LONGEST_BACK_OFF = 5 * MINUTE
/** How often to probe an offline account while a job is due. An HTTP connection does not announce its return. */
const OFFLINE_PROBE = 3 * SECOND
const LATE_AFTER = MINUTE
/** Sends go one at a time, so that a crash can repeat only one. A send this slow no longer holds up other chats. */
const PATIENCE = 3 * SECOND
/** How often a job that waits for a message is tried anyway, since a switch may go on without an event. */
const UNPROMPTED_RETRY = 10 * MINUTE
/** A clock that is set back by less than this has done no harm. */
const SMALL_CORRECTION = MINUTE
const LOOKAHEAD = 200

/** Delivers jobs as they fall due, with one timer for all of them, and records each outcome. */
class Scheduler {
  readonly #scope: Scope
  readonly #client: QQAccount
  readonly #jobs: Jobs
  /** How often QQ has refused each job's present occurrence. */
  readonly #refusals = new Map<number, number>()
  /** Deliveries under way, by lane. */
  readonly #running = new Map<string, Promise<void>>()
  /** Jobs whose outcome is not written down yet, as on a full disk. They would otherwise be sent over and over. */
  readonly #unrecorded = new Set<number>()
  /** Jobs that wait for someone to write in a chat. After a restart each is simply tried again. */
  readonly #unprompted = new Map<number, { chat: Chat; until: number }>()
  readonly #outcomes: Backlog
  #lastLane: string | undefined
  /** The zone and the holidays that the repeats were last aligned to. */
  #calendar: string | undefined
  /**
   * Since when delivery has been possible. A job due earlier was missed, with the host stopped or the account
   * offline.
   */
  #ableSince: number
  /** The latest time seen. Unknown at the start, when the last run's clock may have been ahead. */
  #latest = Number.POSITIVE_INFINITY
  #isStopping = false
  #rouse = () => {}

  constructor(scope: Scope) {
    this.#scope = scope
    this.#client = scope.use(qqAccount)
    this.#jobs = scope.use(jobs)
    this.#ableSince = this.#now
    this.#outcomes = new Backlog(scope, '提醒的结果', (work) => scope.use(database).transaction(work))
  }

  start(): void {
    const scope = this.#scope
    const subscriptions = [
      this.#jobs.changed.on(() => this.#rouse()),
      scope.use(configuration).changed.on(() => this.#rouse()),
      this.#client.events.on('message', ({ chat }) => this.#prompt(chat)),
      this.#client.events.on('notice', ({ chat }) => this.#prompt(chat)),
      this.#client.events.on('status', ({ online }) => {
        if (online) this.#ableSince = this.#now
        this.#rouse()
      }),
    ]
    const forgetOld = () => {
      const { keep_days } = scope.use(configuration).read(scheduleSettings).reminders
      this.#jobs.forgetEndedBefore(scope.use(clock).forRetention() - keep_days * DAY)
    }
    forgetOld()
    scope.every(HOUR, forgetOld)
    void this.#run()
    scope.onClose(async () => {
      this.#isStopping = true
      this.#rouse()
      for (const unsubscribe of subscriptions) unsubscribe()
      await patiently(Promise.all(this.#running.values()))
    })
  }

  #prompt(chat: Chat): void {
    for (const [id, waiting] of this.#unprompted) {
      if (!isSameChat(waiting.chat, chat)) continue
      this.#unprompted.delete(id)
      this.#rouse()
    }
  }

  async #run(): Promise<void> {
    // The scheduler starts before the account connects, so give that a moment.
    await this.#sleep(SECOND)
    while (!this.#isStopping) {
      try {
        await this.#step()
      } catch (error) {
        this.#scope.use(logger).error('处理提醒时出错', error)
        await this.#sleep(RETRY_AFTER)
      }
    }
  }

  async #step(): Promise<void> {
    const { timezone } = this.#scope.use(configuration).read(coreSettings)
    const calendar = JSON.stringify([timezone, this.#scope.use(configuration).written('holidays')])
    if (calendar !== this.#calendar) {
      this.#calendar = calendar
      return alignRepeats(this.#jobs, timezone)
    }
    const now = this.#now
    if (this.#latest > now + SMALL_CORRECTION && !this.#scope.use(clock).isInDoubt) {
      this.#latest = now
      this.#ableSince = Math.min(this.#ableSince, now)
      this.#jobs.rewindTo(now + SMALL_CORRECTION, LONGEST_BACK_OFF)
      return rewindRepeats(this.#jobs, now, now + SMALL_CORRECTION, timezone)
    }
    this.#latest = Math.max(this.#latest, now)
    for (const [id, { until }] of this.#unprompted) if (until <= now) this.#unprompted.delete(id)
    const waiting = this.#jobs
      .upcoming(LOOKAHEAD + this.#unrecorded.size + this.#unprompted.size)
      .filter(({ id, lane }) => !this.#running.has(lane) && !this.#unrecorded.has(id) && !this.#unprompted.has(id))
    const due = waiting.filter(({ attemptAt }) => attemptAt <= now)
    // Alternate between chats: sends are paced per chat, so another chat's job need not wait.
    const next = due.find(({ lane }) => lane !== this.#lastLane) ?? due[0]
    // Rows are stored by QQ number, so wait until the connection has told us this account's.
    if (next && !(this.#client.knownSelfId && this.#client.online)) return this.#awaitAccount()
    const job = next && this.#jobs.find(next.id)
    if (!job) return this.#sleep((waiting[0]?.attemptAt ?? Number.POSITIVE_INFINITY) - now)

    this.#lastLane = next.lane
    const delivery = this.#carryOut(job).finally(() => {
      this.#running.delete(next.lane)
      this.#rouse()
    })
    this.#running.set(next.lane, delivery)
    if (job.kind === 'reminder') await patiently(delivery)
  }

  async #awaitAccount(): Promise<void> {
    const client = this.#client
    await (client.knownSelfId ? new QQ(client).api.getStatus() : client.selfId()).catch(() => {})
    if (!client.knownSelfId || !client.online) await this.#sleep(OFFLINE_PROBE)
  }

  async #carryOut(job: Job): Promise<void> {
    const scope = this.#scope
    const isLate = job.dueAt < this.#ableSince || this.#now - job.dueAt > LATE_AFTER
    this.#unrecorded.add(job.id)
    try {
      const qq = new QQ(this.#client, this.#cancellationOf(job), originOf(scope, job))
      const outcome = await deliver(job, { scope, qq, isLate, refusals: this.#refusals.get(job.id) ?? 0 }).catch(
        laterIfUnstored,
      )
      const [endedAt, recordOutcome] = [this.#now, await this.#recordOf(job, outcome)]
      const record = () => {
        if (outcome.result === 'done') this.#jobs.markDelivered(job.id, endedAt)
        recordOutcome()
      }
      this.#outcomes.add(record, () => {
        this.#unrecorded.delete(job.id)
        this.#rouse()
      })
      this.#outcomes.flush()
    } catch (error) {
      scope.use(logger).error(`提醒 ${job.id} 出错，重启之前不再尝试`, error)
    }
  }

  async #recordOf({ id, repeat, dueAt, remark: earlier }: Job, outcome: Outcome): Promise<() => void> {
    const { result, remark } = outcome
    if (remark && remark !== earlier && !this.#isStopping) this.#scope.use(logger).warn(`提醒 ${id}：${remark}`)
    if (result === 'refused') {
      const refusals = this.#refusals.get(id) ?? 0
      this.#refusals.set(id, refusals + 1)
      const until = this.#now + Math.min(FIRST_BACK_OFF * 2 ** refusals, LONGEST_BACK_OFF)
      return () => this.#jobs.putOff(id, until, remark)
    }
    if (result === 'unprompted') {
      this.#unprompted.set(id, { chat: outcome.chat, until: this.#now + UNPROMPTED_RETRY })
      return () => this.#jobs.putOff(id, this.#now, remark)
    }
    if (result === 'later') {
      const canWaitForSignal = this.#isStopping || !this.#client.online
      const until = this.#now + (canWaitForSignal ? 0 : RETRY_AFTER)
      return () => this.#jobs.putOff(id, until, remark)
    }
    this.#refusals.delete(id)
    if (repeat && result !== 'revoked') {
      const { nextOccurrence } = await import('../../time-phrases/recurrence.ts')
      const { timezone } = this.#scope.use(configuration).read(coreSettings)
      // One delivery makes up for all missed occurrences, so the next is counted from now.
      const next = nextOccurrence(repeat, Math.max(dueAt, this.#now), timezone)
      if (next !== undefined) return () => this.#jobs.advance(id, next, remark)
    }
    return () => this.#jobs.end(id, result === 'done' ? 'delivered' : 'blocked', remark)
  }

  get #now(): number {
    return this.#scope.use(clock).forSchedule()
  }

  #cancellationOf({ id }: Job): Cancellation {
    const isWithdrawn = () => this.#isStopping || !this.#client.online || this.#jobs.find(id)?.status !== 'pending'
    return {
      get aborted() {
        return isWithdrawn()
      },
      throwIfAborted() {
        if (isWithdrawn()) throw new Failure('connect', '账号离线，提醒还没有发出')
      },
    }
  }

  #sleep(milliseconds: number): Promise<void> {
    if (this.#isStopping) return Promise.resolve()
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, Math.min(milliseconds, LONGEST_SLEEP))
      this.#rouse = () => {
        clearTimeout(timer)
        resolve()
      }
    })
  }
}

/** A task runs only once its start is stored. If storing fails, as on a full disk, it is tried later. */
function laterIfUnstored(error: unknown): Outcome {
  if (error instanceof StorageFailure) return { result: 'later', remark: error.message }
  throw error
}

async function patiently(work: Promise<unknown>): Promise<void> {
  const finished = new AbortController()
  await Promise.race([work, delay(PATIENCE, undefined, { signal: finished.signal }).catch(() => {})])
  finished.abort()
}

/** Delivers an account's reminders and runs its scheduled tasks, until its scope closes. */
export function runScheduler(scope: Scope): void {
  new Scheduler(scope).start()
}
