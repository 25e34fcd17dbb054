import * as z from 'zod'
import type { Entry } from '../../runtime/fields/batch.ts'
import { exactlyOne } from '../../runtime/fields/choice.ts'

export const THIRTY_DAYS = 2_592_000

export const muteSeconds = z.int().min(0).max(THIRTY_DAYS)

/** `user_id`, or `user_ids`. */
export function listed(
  { user_id, user_ids }: { user_id?: string; user_ids?: string[] },
  context: z.RefinementCtx,
): Entry<object>[] {
  const members = [...new Set([user_id ?? [], user_ids ?? []].flat())]
  if (members.length === 0) context.addIssue({ code: 'custom', message: 'user_id、user_ids 至少要填一个' })
  return members.map((member) => [member, {}])
}

/** `user_id` with a value under one of its names, or a map from members to values. */
export function mapped<Value>(
  user_id: string | undefined,
  value: Record<string, Value | undefined>,
  map: Record<string, Record<string, Value> | undefined>,
  context: z.RefinementCtx,
  fallback?: Value,
): [string, Value][] {
  const given = exactlyOne<string | Record<string, Value>>({ user_id, ...map }, context)
  const isLeftOut = Object.values(value).every((each) => each === undefined)
  if (typeof given === 'string')
    return [[given, isLeftOut && fallback !== undefined ? fallback : exactlyOne(value, context)]]
  if (user_id === undefined && !isLeftOut) {
    const message = `${Object.keys(map)[0]} 里每人各有各的值，用不上这一项，请去掉它`
    context.addIssue({
      code: 'custom',
      path: Object.keys(value)
        .filter((key) => value[key] !== undefined)
        .slice(0, 1),
      message,
    })
  }
  return Object.entries(given)
}

/** Some callers must say so before a tool that cannot be undone. */
export const confirmed = z.boolean().refine(Boolean, '不是 true，所以没有执行').optional()
