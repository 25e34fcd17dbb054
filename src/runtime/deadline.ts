import { Failure } from '../core/failure.ts'
import { SECOND } from '../core/time.ts'
import type { Cancellation } from '../qq/backend.ts'
import { DO_NOT_REPEAT, UNKNOWN_OUTCOME } from '../qq/refusal.ts'
import type { Effect } from './traits.ts'

/** The failure of a call that ran out of time. Unless it only read, it may still have taken effect. */
export function overran(effect: Effect, milliseconds: number, subject = ''): Failure {
  const message = `${subject}在 ${milliseconds / SECOND} 秒内没有完成`
  if (effect === 'read') return new Failure('timeout', message)
  return new Failure('timeout', `${message}，${UNKNOWN_OUTCOME}`, { hint: DO_NOT_REPEAT, outcomeUnknown: true })
}

/** Ends a call when its time is up or its caller leaves. Most calls never need a real `AbortSignal`, so none is made. */
export class Deadline implements Cancellation {
  readonly #parent: AbortSignal | undefined
  #expiry: Failure | undefined
  #controller: AbortController | undefined
  #unlink: (() => void) | undefined

  constructor(parent: AbortSignal | undefined) {
    this.#parent = parent
  }

  get aborted(): boolean {
    return this.#expiry !== undefined || this.#parent?.aborted === true
  }

  get signal(): AbortSignal {
    if (!this.#controller) {
      const controller = new AbortController()
      const abort = () => controller.abort(this.#reason)
      this.#controller = controller
      if (this.aborted) abort()
      this.#parent?.addEventListener('abort', abort)
      this.#unlink = () => this.#parent?.removeEventListener('abort', abort)
    }
    return this.#controller.signal
  }

  throwIfAborted(): void {
    if (this.aborted) throw this.#reason
  }

  /** Waits for `work`, but no longer than `milliseconds`, even if it ignores the signal. */
  race<T>(work: () => T | Promise<T>, milliseconds: number, expire: () => Failure): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      const timer = setTimeout(() => {
        this.#expiry = expire()
        reject(this.#expiry)
        this.#controller?.abort(this.#expiry)
      }, milliseconds)
      const run = async () => {
        try {
          resolve(await work())
        } catch (error) {
          reject(this.aborted && !(error instanceof Failure) ? this.#reason : error)
        } finally {
          clearTimeout(timer)
          this.#unlink?.()
        }
      }
      void run()
    })
  }

  get #reason(): Failure {
    return this.#expiry ?? new Failure('timeout', '调用已被取消')
  }
}
