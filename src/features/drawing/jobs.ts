import { Failure } from '../../core/failure.ts'
import { accountService } from '../../core/scope.ts'
import { SECOND } from '../../core/time.ts'
import type { Chat } from '../../qq/chat.ts'

const MOST_JOBS = 8

export interface Job {
  kind: '图片' | '视频'
  chat: Chat | undefined
  started: Date
}

/** The pictures and videos being made. A job may outlive the call that began it, and ends with the account. */
export const imagingJobs = accountService('imaging jobs', (scope) => {
  const running = new Set<Job>()
  const closing = new AbortController()
  scope.onClose(() => closing.abort(new Failure('service', 'baibao 正在退出')))
  return {
    running: running as ReadonlySet<Job>,
    closing: closing.signal,
    ensureRoom(): void {
      if (running.size >= MOST_JOBS)
        throw new Failure('limit', `已经有 ${MOST_JOBS} 个生成任务在进行`, { hint: '稍后再试' })
    },
    async run<T>(job: Job, seconds: number, cancel: AbortSignal, work: (signal: AbortSignal) => Promise<T>) {
      const late = new AbortController()
      const giveUp = () => late.abort(new Failure('timeout', `${job.kind}在 ${seconds} 秒内没有生成完`))
      const timer = setTimeout(giveUp, seconds * SECOND)
      running.add(job)
      try {
        return await work(AbortSignal.any([cancel, closing.signal, late.signal]))
      } finally {
        running.delete(job)
        clearTimeout(timer)
      }
    },
  }
})
