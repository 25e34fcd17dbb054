import { isRecord } from '../core/json-schema.ts'
import type { ToolContext } from './context.ts'
import { failuresIn } from './fields/batch.ts'
import { ignoredIn } from './ignored.ts'
import type { ToolDefinition } from './tool.ts'

/**
 * What to add to a "done" that was written before a write ran, which is usually nothing. Undefined if such words might
 * be untrue: part of a batch failed, an argument was ignored, or the result has a `note` that the tool does not pass on.
 */
export function afterwordOf(value: unknown, { afterword }: Pick<ToolDefinition, 'afterword'>, context: ToolContext) {
  if (afterword === false || failuresIn(value).length > 0 || ignoredIn(value)) return undefined
  if (afterword) return afterword(value, context)
  const results = isRecord(value) && Array.isArray(value.results) ? value.results : []
  return [value, ...results].some(hasReservation) ? undefined : ''
}

/** Tools that others wrote report a failure in their value as often as they throw. */
const hasReservation = (value: unknown) =>
  isRecord(value) && Boolean(value.note || value.error || value.success === false || value.ok === false)
