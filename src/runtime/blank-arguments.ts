import type { Problem } from '../core/conform.ts'
import { isRecord, type JsonSchema } from '../core/json-schema.ts'

// Where a relay makes tools strict, a model must give every optional argument, and fills those that it has no use for
// with 0, "" or an empty structure.

function isBlank(value: unknown): boolean {
  if (typeof value === 'object' && value !== null) return Object.values(value).every(isBlank)
  return !value || (typeof value === 'string' && /^\s*0?$/.test(value))
}

/**
 * The arguments less the optional ones that are blank and that cannot have been meant: validation refuses them, or they
 * are empty text given to a read. A blank that is valid stays, since 0 lifts a mute and "" clears a name.
 */
export function withoutBlanks(input: unknown, schema: JsonSchema, isRead: boolean, problems: Problem[] = []): unknown {
  if (!isRecord(input)) return input
  const kept = Object.entries(input).flatMap(([key, value]) => {
    const property = schema.properties?.[key]
    const within = problems.filter(({ path }) => path[0] === key).map((it) => ({ ...it, path: it.path.slice(1) }))
    // A problem with no path is between arguments, as when only one of several may be given.
    const isRefused = within.length > 0 || (value !== 0 && value !== false && problems.some(({ path }) => !path.length))
    // A write would run with its default, which may be the opposite of what a 0 meant.
    const isQuantity = value === 0 && !isRead && property?.default !== undefined
    const isOptional = property !== undefined && !schema.required?.includes(key)
    if (isOptional && isBlank(value) && !isQuantity && (isRefused || (isRead && value === ''))) return []
    return [[key, property ? withoutBlanks(value, property, isRead, within) : value]]
  })
  return Object.fromEntries(kept)
}
