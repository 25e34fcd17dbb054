import { configuration } from '../../core/config.ts'
import { Emitter } from '../../core/emitter.ts'
import { logger } from '../../core/log.ts'
import { type Scope, sharedService } from '../../core/scope.ts'
import { DAY, MINUTE } from '../../core/time.ts'
import { qqAccount } from '../../qq/account.ts'
import { type Chat, isSameChat } from '../../qq/chat.ts'
import { lapseOf } from '../../runtime/standing-rights.ts'
import { clock } from '../../store/clock.ts'
import { mandateOf } from './rights.ts'
import { taskSettings } from './settings.ts'
import type { Task } from './task.ts'
import { type Ending, type Tasks, tasks } from './tasks.ts'

/** What runs on the whole host, since its accounts share one machine. */
const workload = sharedService('task workload', () => ({
  running: new Set<{ chat: Chat | undefined }>(),
  eased: new Emitter(),
}))

/** Starts an account's tasks within the limits, stops cancelled ones, and announces their results and questions. */
class TaskQueue {
  readonly #scope: Scope
  readonly #store: Tasks
  readonly #running = new Map<number, { stopping: AbortController; finished: Promise<void> }>()
  readonly #announcing = new Set<number>()
  #review: NodeJS.Immediate | undefined
  #isClosing = false

  constructor(scope: Scope) {
    this.#scope = scope
    this.#store = scope.use(tasks)
  }

  open(): void {
    const scope = this.#scope
    const reviewSoon = () => {
      this.#review ??= setImmediate(() => {
        this.#review = undefined
        this.#reviewNow()
      })
    }
    const stopIfCancelled = (id: number) =>
      this.#store.find(id)?.status === 'cancelled' && this.#running.get(id)?.stopping.abort()
    const subscriptions = [
      this.#store.changed.on(stopIfCancelled),
      this.#store.changed.on(reviewSoon),
      scope.use(workload).eased.on(reviewSoon),
      scope.use(configuration).changed.on(reviewSoon),
      scope.use(qqAccount).events.on('status', reviewSoon),
    ]
    scope.every(MINUTE, reviewSoon)
    scope.onClose(async () => {
      this.#isClosing = true
      for (const unsubscribe of subscriptions) unsubscribe()
      clearImmediate(this.#review)
      for (const { stopping } of this.#running.values()) stopping.abort()
      await Promise.all([...this.#running.values()].map(({ finished }) => finished))
    })
  }

  #reviewNow(): void {
    const client = this.#scope.use(qqAccount)
    const store = this.#store
    if (this.#isClosing) return
    try {
      // Rows are stored by QQ number, so wait until the connection has told us this account's.
      if (!client.knownSelfId) {
        const hasWork = store.list({ statuses: ['queued', 'running'] }).total + store.unannounced().length > 0
        if (hasWork && client.online)
          client.selfId().then(
            () => this.#reviewNow(),
            () => {},
          )
        return
      }
      for (const { id } of store.list({ statuses: ['running'] }).tasks) {
        if (!this.#running.has(id)) store.end(id, { status: 'interrupted', report: '' })
      }
      for (const task of store.queued()) if (this.#hasRoomFor(task)) this.#start(task)
      if (client.online) for (const task of store.unannounced()) void this.#announce(task)
      store.forgetIdleSince(this.#scope.use(clock).forRetention() - this.#settings.keep_days * DAY)
    } catch (error) {
      this.#scope.use(logger).error('处理后台任务时出错', error)
    }
  }

  #hasRoomFor({ id, chat }: Task): boolean {
    const { max_running, max_running_per_chat } = this.#settings
    const running = [...this.#scope.use(workload).running]
    const inChat = running.filter((other) => isSameChat(other.chat, chat))
    // A task that was cancelled and continued at once waits for its old sandbox to close.
    return !this.#running.has(id) && running.length < max_running && inChat.length < max_running_per_chat
  }

  #start(task: Task): void {
    const { running, eased } = this.#scope.use(workload)
    const stopping = new AbortController()
    if (!this.#store.begin(task.id)) return
    running.add(task)
    const finished = this.#carryOut(task, stopping.signal)
      .then((ending) => void this.#store.end(task.id, ending))
      .catch((error: unknown) => this.#scope.use(logger).error(`后台任务 ${task.id} 出错`, error))
      .finally(() => {
        this.#running.delete(task.id)
        running.delete(task)
        eased.emit()
      })
    this.#running.set(task.id, { stopping, finished })
  }

  async #carryOut(task: Task, signal: AbortSignal): Promise<Ending> {
    const lapse = await lapseOf(this.#scope, mandateOf(task))
    if (lapse) return { status: 'failed', report: lapse }
    const { TaskRun } = await import('./run.ts')
    return new TaskRun(this.#scope, task).run(signal)
  }

  async #announce(task: Task): Promise<void> {
    const { id, chat, creator } = task
    if (this.#announcing.has(id)) return
    this.#announcing.add(id)
    try {
      const { announce } = await import('./announce.ts')
      if (chat && creator.userId && !(await announce(this.#scope, task, chat, creator.userId))) return
      this.#store.markAnnounced(task)
    } catch (error) {
      if (!this.#isClosing) this.#scope.use(logger).error(`通知后台任务 ${id} 的结果时出错`, error)
      return
    } finally {
      this.#announcing.delete(id)
    }
    // The task's status may have changed again while it was being announced.
    this.#reviewNow()
  }

  get #settings() {
    return this.#scope.use(configuration).read(taskSettings).tasks
  }
}

/** Runs an account's background tasks until its scope closes. */
export function runTasks(scope: Scope): void {
  new TaskQueue(scope).open()
}
