import * as z from 'zod'
import { Failure, toFailure } from '../../core/failure.ts'
import { isRecord } from '../../core/json-schema.ts'
import { HOUR } from '../../core/time.ts'
import type { Caller } from '../../runtime/caller.ts'
import { type NamedTool, schemaFor } from '../../runtime/catalog.ts'
import { requireGroupOwner } from '../../runtime/ranks.ts'
import type { ToolCode } from '../../runtime/registry.ts'
import { SchemaInput } from '../../runtime/schema-input.ts'
import { reportedError, toToolValue } from '../imitations/chatai/results.ts'
import { Bridge } from './bridge.ts'
import type { Pool } from './pool.ts'
import { checkAsBuiltin } from './replacement.ts'
import { toToolFailure } from './result.ts'
import type { ToolSpec } from './spec.ts'

/** A custom tool as the pipeline runs it. `report` is given the stack of whatever it throws. */
export function codeOf(
  spec: ToolSpec,
  pool: Pool,
  replaced: NamedTool | undefined,
  report: (stack: string) => void,
): ToolCode {
  const { name, description, entry } = spec
  const input = new SchemaInput(schemaFor(entry.forms[0], false))
  return {
    ...entry,
    description,
    input: z.unknown(),
    // The bridge keeps the real clock, which stops while a person is being asked.
    timeoutMs: HOUR,
    validate: (args, caller) => input.validate(withChatDefaults(args, entry.forms[0].chatDefaults, caller)),
    async prepare(args, plan) {
      // The code is told the caller's rank, and may decide by it.
      plan.weighsRank = true
      if (spec.requiredPermission === 'owner') requireGroupOwner(plan, `${name} `)
      if (replaced) await checkAsBuiltin(replaced, args as Record<string, unknown>, plan)
    },
    async run(args, context) {
      const bridge = new Bridge(spec, context)
      const { json, error } = await bridge.run(pool, args).catch((cause) => {
        const failure = toFailure(cause)
        throw new Failure(failure.kind, `${name}：${failure.message}`, failure)
      })
      if (error?.stack) report(error.stack)
      if (error) throw toToolFailure(name, error, bridge.failures)
      const value: unknown = json === undefined ? undefined : JSON.parse(json)
      const message = reportedError(value)
      if (message) throw toToolFailure(name, { message }, bridge.failures)
      return toToolValue(value, spec.isTyped)
    },
  }
}

function withChatDefaults(args: unknown, keys: string[], { chat, userId }: Caller): unknown {
  if (keys.length === 0 || !isRecord(args)) return args
  const current: Record<string, number | undefined> = {
    user_id: userId,
    group_id: chat?.type === 'group' ? chat.id : undefined,
  }
  const filled = keys.filter((key) => (args[key] ?? undefined) === undefined && current[key] !== undefined)
  return { ...args, ...Object.fromEntries(filled.map((key) => [key, current[key]])) }
}
