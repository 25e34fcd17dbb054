import { AsyncLocalStorage } from 'node:async_hooks'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { isRecord } from '../../../core/json-schema.ts'
import {
  type CallFacts,
  type Finished,
  type FromGuest,
  MAX_RESULT_CHARS,
  type Request,
  type Thrown,
  type ToGuest,
} from '../protocol.ts'

type Outcome = Omit<Finished, 'type'>

interface Call {
  id: number
  facts: CallFacts
  /** Values fetched before the call, for properties that a tool reads without `await`. */
  prefetched: Record<string, unknown>
  requests: Set<Promise<unknown>>
  isOver: boolean
}

/** Follows a call into its timers and promises, so that what one call left behind cannot act as the next. */
const calls = new AsyncLocalStorage<Call>()
const waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>()
const reported = new WeakSet<object>()
let lastRequest = 0

export const currentCall = (): Call | undefined => calls.getStore()

export function send(message: FromGuest): void {
  process.send?.(message)
}

export function toThrown(error: unknown): Thrown {
  const { message = error, kind, hint, stack } = (isRecord(error) ? error : {}) as Partial<Thrown>
  return { message: isRecord(message) ? JSON.stringify(message) : String(message), kind, hint, stack }
}

/** Keeps the current call open until `work` is over. The promise returned counts as unhandled if a tool ignores it. */
export function awaited<T>(work: Promise<T>): Promise<T> {
  const call = currentCall()
  const settled: Promise<unknown> = work.catch(() => {}).then(() => call?.requests.delete(settled))
  call?.requests.add(settled)
  return work.then((value) => value)
}

/** Asks baibao to do something for the current call. */
export function request<T>(what: Request): Promise<T> {
  const id = ++lastRequest
  const answer = new Promise<T>((resolve, reject) => {
    send({ type: 'request', id, call: currentCall()?.id, request: what })
    waiting.set(id, { resolve, reject })
  })
  // A fetch is waited for as a whole, so that one which the tool has aborted holds nothing up.
  return what.kind === 'tool' ? awaited(answer) : answer
}

export function receiveAnswer({ id, value, error }: Extract<ToGuest, { type: 'answer' }>): void {
  if (error) waiting.get(id)?.reject(Object.assign(new Error(error.message), { kind: error.kind }))
  else waiting.get(id)?.resolve(value)
  waiting.delete(id)
}

function finish(call: Call, outcome: Outcome): void {
  if (!call.isOver) send({ type: 'finished', ...outcome })
  call.isOver = true
}

/** For an error that nothing caught. One that belongs to no running call is only printed. */
export function failCurrentCall(error: unknown): void {
  const call = currentCall()
  if (call && !call.isOver) finish(call, { error: toThrown(error), isAbrupt: true })
  else if (!reported.has(error as object)) console.error(error)
  if (isRecord(error)) reported.add(error)
}

export function runCall(id: number, facts: CallFacts, work: () => Promise<unknown>): Promise<void> {
  const call: Call = { id, facts, prefetched: {}, requests: new Set(), isOver: false }
  return calls.run(call, async () => {
    await new Promise((resolve) => process.send?.({ type: 'started' } satisfies FromGuest, resolve))
    const outcome = await outcomeOf(work)
    // Tools often do not await what they send. The pause also lets a stray rejection surface.
    do {
      await Promise.all(call.requests)
      await nextTurn()
    } while (call.requests.size > 0)
    finish(call, outcome)
  })
}

async function outcomeOf(work: () => Promise<unknown>): Promise<Outcome> {
  try {
    const value = await work()
    if (value instanceof Error) throw value
    const json = JSON.stringify(value, plainValue) as string | undefined
    const isTooLarge = json !== undefined && json.length > MAX_RESULT_CHARS
    return isTooLarge ? { error: { kind: 'limit', message: '返回的结果超过了 16 MB' } } : { json }
  } catch (error) {
    return { error: toThrown(error) }
  }
}

function plainValue(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const original = this[key]
  if (original instanceof Uint8Array) return Buffer.from(original).toString('base64')
  if (value instanceof Map) return Object.fromEntries(value)
  if (value instanceof Set) return [...value]
  if (value instanceof Error) return value.message
  return typeof value === 'bigint' ? String(value) : value
}
