import { Failure } from '../core/failure.ts'
import { jsonIn } from '../core/json.ts'
import { isRecord } from '../core/json-schema.ts'
import type { GroupRole } from './chat.ts'

// Implementations disagree on whether a field is a number or a string, and often leave it out.

export type Fields = Record<string, unknown>

export const asNumber = (value: unknown): number => (typeof value === 'object' ? 0 : Number(value) || 0)

export const asText = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : ''

export const asFields = (value: unknown): Fields => (isRecord(value) ? value : {})

/** Empty for what is no JSON object, such as an error page. */
export const parseFields = (text: string): Fields => asFields(jsonIn(text))

export const asRows = (value: unknown): Fields[] => (Array.isArray(value) ? value.filter(isRecord) : [])

/** From Unix seconds, where 0 means never. */
export const asDate = (seconds: unknown): Date | undefined =>
  asNumber(seconds) > 0 ? new Date(asNumber(seconds) * 1000) : undefined

export const asRole = (value: unknown): GroupRole => (value === 'owner' || value === 'admin' ? value : 'member')

export function malformedReply(action: string): Failure {
  return new Failure('onebot', `协议端对 ${action} 回了成功，但数据不是预期的格式`, { hint: '查看协议端的日志和版本' })
}
