import type { CallTrace } from '../conversation/turn-events.ts'
import { toFailure } from '../core/failure.ts'
import { isRecord } from '../core/json-schema.ts'
import { maskedJson } from '../core/secrets.ts'
import type { Turn } from './caller.ts'

/** Tells a turn how a call that one of its scripts or custom tools has just started ends. */
export async function shownInTurn<T>(
  turn: Turn | undefined,
  name: string,
  args: unknown,
  running: Promise<T>,
): Promise<T> {
  const started = performance.now()
  const listener = turn?.origin ?? turn
  if (!listener?.onScriptCall) return running
  const tell = (outcome: CallTrace['outcome'], result: string) => {
    const milliseconds = performance.now() - started
    listener.onScriptCall?.({ name, arguments: isRecord(args) ? args : {}, outcome, result, milliseconds })
  }
  const value = await running.catch((error: unknown) => {
    const failure = toFailure(error)
    tell(failure.outcomeUnknown ? 'unknown' : failure.kind, String(failure))
    throw error
  })
  tell('ok', maskedJson(value ?? null))
  return value
}
