import { MessageChannel, type Worker } from 'node:worker_threads'
import { Failure, type FailureKind, messageOf } from '../../core/failure.ts'
import { sharedService } from '../../core/scope.ts'
import { SECOND } from '../../core/time.ts'
import { startWorker } from '../../core/worker.ts'
import type { ScriptChannels, ScriptJob, ScriptMessage } from './protocol.ts'

const COMPUTE_TIME = 5 * SECOND
const IDLE_TIME = 60 * SECOND
const MOST_AT_ONCE = 4

/** What a failed call may pass on as the script's own kind. A script can throw any other label it likes. */
const TOOL_FAILURES: FailureKind[] = [
  'config',
  'connect',
  'auth',
  'address',
  'onebot',
  'timeout',
  'denied',
  'unsupported',
  'limit',
  'service',
]

/** Answers one call with JSON. If it throws, the script ends and cannot catch that. */
export type Bridge = (name: string, args: string) => Promise<string>

/** One thread holding QuickJS. Each script gets a fresh context in it. */
class ScriptThread {
  /** Its last script ended by itself, and not for want of memory. */
  isReusable = false
  readonly #worker: Worker
  readonly #channel = new MessageChannel()
  readonly #bell = new Int32Array(new SharedArrayBuffer(4))

  constructor() {
    const workerData: ScriptChannels = { replies: this.#channel.port2, bell: this.#bell }
    this.#worker = startWorker('script', { workerData, transferList: [workerData.replies] })
    this.#worker.on('error', () => {}).unref()
  }

  async run(job: ScriptJob, bridge: Bridge, signal: AbortSignal): Promise<unknown> {
    this.isReusable = false
    let timer: NodeJS.Timeout | undefined
    let [computeLeft, resumedAt] = [COMPUTE_TIME, 0]
    let cleanUp = () => {}
    try {
      return await new Promise((resolve, reject) => {
        // Only the script's own time counts, not the tools'.
        const resume = () => {
          resumedAt = performance.now()
          timer = setTimeout(
            () => reject(new Failure('timeout', `脚本自身的运算超过了 ${COMPUTE_TIME / SECOND} 秒`)),
            computeLeft,
          )
        }
        const answer = (reply: string) => {
          this.#channel.port1.postMessage(reply)
          Atomics.store(this.#bell, 0, 1)
          Atomics.notify(this.#bell, 0)
          resume()
        }
        const onMessage = (message: ScriptMessage) => {
          if (message.type === 'started') return resume()
          clearTimeout(timer)
          computeLeft -= performance.now() - resumedAt
          this.isReusable = message.type === 'returned' || (message.type === 'threw' && message.kind !== 'limit')
          if (message.type === 'call') bridge(message.name, message.args).then(answer, reject)
          else if (message.type === 'returned')
            resolve(message.json === undefined ? undefined : JSON.parse(message.json))
          else
            reject(
              new Failure(
                TOOL_FAILURES.find((kind) => kind === message.kind) ?? 'param',
                `脚本出错。${message.message}`,
              ),
            )
        }
        const onError = (error: unknown) =>
          reject(new Failure('limit', `脚本耗尽了内存或栈（${messageOf(error).slice(0, 100)}）`))
        const onAbort = () => reject(signal.reason)
        this.#worker.on('message', onMessage).on('error', onError).postMessage(job)
        signal.addEventListener('abort', onAbort)
        cleanUp = () => {
          this.#worker.off('message', onMessage).off('error', onError)
          signal.removeEventListener('abort', onAbort)
        }
      })
    } finally {
      clearTimeout(timer)
      cleanUp()
    }
  }

  close(): Promise<unknown> {
    this.#channel.port1.close()
    return this.#worker.terminate()
  }
}

/** Runs scripts off the main thread, and keeps one thread warm for a while. */
export const scriptSandbox = sharedService('script sandbox', (scope) => {
  /** Each with the member whose script it runs, if it is a member's. */
  const busy = new Map<ScriptThread, string | undefined>()
  let idle: ScriptThread | undefined
  let idleTimer: NodeJS.Timeout | undefined
  const keep = (thread: ScriptThread | undefined) => {
    clearTimeout(idleTimer)
    void idle?.close()
    idle = thread
    if (thread) idleTimer = setTimeout(keep, IDLE_TIME, undefined).unref()
  }
  scope.onClose(() => {
    keep(undefined)
    return Promise.all([...busy.keys()].map((thread) => thread.close()))
  })

  return async (job: ScriptJob, bridge: Bridge, signal: AbortSignal, member?: string): Promise<unknown> => {
    signal.throwIfAborted()
    if (member !== undefined && [...busy.values()].includes(member)) {
      throw new Failure('limit', '每人同时只能运行一个脚本', { hint: '等上一个结束' })
    }
    if (busy.size >= MOST_AT_ONCE) throw new Failure('limit', '同时运行的脚本太多', { hint: '稍后再试' })
    const thread = idle ?? new ScriptThread()
    idle = undefined
    busy.set(thread, member)
    try {
      return await thread.run(job, bridge, signal)
    } finally {
      if (thread.isReusable) keep(thread)
      else void thread.close()
      busy.delete(thread)
    }
  }
})
