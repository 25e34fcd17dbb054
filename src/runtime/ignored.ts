import { isRecord } from '../core/json-schema.ts'
import type { ToolDefinition } from './tool.ts'

const notes = new WeakMap<object, string>()

/** Marks a result with the arguments that were given and not used. A program finds them as `ignored`. */
export function withIgnored(value: unknown, tool: Pick<ToolDefinition, 'unused'>, given: unknown): unknown {
  if (!tool.unused || !isRecord(given) || typeof value !== 'object' || value === null) return value
  const names = Object.entries(tool.unused(given)).flatMap(([name, isUnused]) => (isUnused && given[name] ? name : []))
  if (names.length === 0) return value
  const ignored = `这次用不上 ${names.join('、')}，已忽略`
  notes.set(value, ignored)
  return isRecord(value) ? Object.assign(value, { ignored }) : value
}

export const ignoredIn = (value: unknown): string | undefined => notes.get(value as object)
