import { Failure, type FailureKind } from '../../core/failure.ts'
import type { Thrown } from './protocol.ts'

const KINDS_OF_TOOLS: FailureKind[] = [
  'param',
  'config',
  'connect',
  'auth',
  'timeout',
  'denied',
  'unsupported',
  'limit',
]

/** What a tool threw or reported. `earlier` are the failures that baibao itself handed it during the call. */
export function toToolFailure(name: string, { message, kind, hint }: Thrown, earlier: Failure[]): Failure {
  const cause = earlier.findLast((failure) => message.includes(failure.message))
  const stated = KINDS_OF_TOOLS.find((known) => known === kind)
  return new Failure(cause?.kind ?? stated ?? 'service', `${name}：${message}`, {
    hint,
    outcomeUnknown: earlier.some(({ outcomeUnknown }) => outcomeUnknown),
  })
}
