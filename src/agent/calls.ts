import { Failure, toFailure } from '../core/failure.ts'
import { isRecord } from '../core/json-schema.ts'
import type { AnsweredCall, ToolCall } from '../llm/messages.ts'
import { DONE_DROPPED, doneIn, withoutDone } from './done.ts'

const CALLS_PER_STEP = 16

export interface CallOutcome {
  text: string
  failed?: boolean
  /** It failed, and yet may have taken effect. */
  isUncertain?: boolean
  /** Nothing is left to do, so the model need not be asked again. */
  ends?: boolean
  /** Present for a write that succeeded in full: what to add to closing words written beforehand. It may be empty. */
  afterword?: string
}

export interface Step {
  calls: AnsweredCall[]
  ends: boolean
  /** The calls' `done`, with the afterwords, if every call bears it out. */
  closingWords: string | undefined
  onlyRepeats: boolean
}

export interface PlannedCall {
  /** Changes nothing: may run beside other reads, and more than once. */
  isRead: boolean
  /** Equal for calls that do the same thing, however they are spelt. Defaults to the name and arguments. */
  identity?: unknown
  /**
   * What a write may overwrite, from the general to the particular, such as a category and a person. Once another write
   * has changed that, the same call is no longer a repeat.
   */
  subject?: string[]
  /** A write that overwrites nothing, though another may take back what it added. */
  onlyAdds?: boolean
  run(): Promise<CallOutcome>
}

/** Says what a call would do. May throw a `Failure`, which becomes the call's result. */
export type Toolbox = (call: ToolCall) => PlannedCall | Promise<PlannedCall>

const failed = (failure: Failure): CallOutcome => ({ text: String(failure), failed: true })

/** Runs the calls of one run of the loop: reads side by side, writes in order, and none again while its effect stands. */
export class CallRunner {
  readonly #tools: Toolbox
  readonly #signal: AbortSignal
  readonly #seen = new Set<string>()
  readonly #written = new Map<string, { subject: string[] | undefined; outcome: CallOutcome }>()

  constructor(tools: Toolbox, signal: AbortSignal) {
    this.#tools = tools
    this.#signal = signal
  }

  async run(requested: ToolCall[]): Promise<Step> {
    const accepted = requested.slice(0, CALLS_PER_STEP)
    let onlyRepeats = true
    const running: Promise<CallOutcome>[] = []
    for (const call of accepted.map(withoutDone)) {
      const planned = await this.#plan(call)
      const key = canonical(planned.identity ?? [call.name, call.arguments])
      onlyRepeats &&= this.#seen.has(key)
      this.#seen.add(key)
      if (planned.isRead) running.push(this.#attempt(planned))
      else {
        await Promise.all(running)
        running.push(Promise.resolve(await this.#writeOnce(key, planned)))
      }
    }
    const outcomes = await Promise.all(running)
    const dropped = requested.length - accepted.length
    const done = requested.map(doneIn).filter(Boolean)
    const isDone = done.length > 0 && dropped === 0 && outcomes.every(({ afterword }) => afterword !== undefined)
    const calls = accepted.map((call, index): AnsweredCall => {
      const result = outcomes[index]?.text ?? ''
      return isDone ? { ...call, result } : { ...withoutDone(call), result: result + (doneIn(call) && DONE_DROPPED) }
    })
    const last = calls.at(-1)
    if (last && dropped > 0) last.result += `\n（一步最多 ${CALLS_PER_STEP} 个调用，后面的 ${dropped} 个没有执行）`
    const mayEnd = done.length === 0 && dropped === 0 && !outcomes.some((outcome) => outcome.failed)
    const lines = new Set([...done, ...outcomes.flatMap(({ afterword }) => afterword || [])])
    return {
      calls,
      ends: mayEnd && outcomes.some(({ ends }) => ends),
      closingWords: isDone ? [...lines].join('\n') : undefined,
      onlyRepeats,
    }
  }

  async #plan(call: ToolCall): Promise<PlannedCall> {
    try {
      if (call.malformed)
        throw new Failure('param', '参数不是完整的 JSON 对象，没有执行', { hint: '重写参数再调用；太长就分几次' })
      return await this.#tools(call)
    } catch (error) {
      return { isRead: true, run: () => Promise.reject(error) }
    }
  }

  async #writeOnce(key: string, planned: PlannedCall): Promise<CallOutcome> {
    const earlier = this.#written.get(key)?.outcome
    if (earlier) return { ...earlier, text: `${earlier.text}\n（这是先前那次的结果：同样的操作本轮不会再执行）` }
    const outcome = await this.#attempt(planned)
    if (!planned.onlyAdds && (!outcome.failed || outcome.isUncertain)) this.#supersede(planned.subject)
    this.#written.set(key, { subject: planned.subject, outcome })
    return outcome
  }

  #supersede(changed: string[] | undefined): void {
    for (const [key, { subject, outcome }] of this.#written) {
      if (outcome.failed || !changed || !subject?.every((part, at) => part === (changed[at] ?? part))) continue
      this.#written.delete(key)
      this.#seen.delete(key)
    }
  }

  async #attempt(planned: PlannedCall): Promise<CallOutcome> {
    if (this.#signal.aborted) return failed(new Failure('timeout', '本轮已经结束，没有执行'))
    try {
      return await planned.run()
    } catch (error) {
      return failed(toFailure(error))
    }
  }
}

/** The same text whatever the order of keys, and whether or not a number was quoted. */
function canonical(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) => {
    if (typeof item === 'number') return String(item)
    return isRecord(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item
  })
}
