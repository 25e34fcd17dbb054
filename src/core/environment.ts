import * as z from 'zod'
import { Failure } from './failure.ts'

export type Environment = Record<string, string | undefined>

export const FIX_VARIABLE = '改正这个环境变量，然后重启 MCP 服务'

export function readVariable<T>(
  environment: Environment,
  name: string,
  schema: z.ZodType<T>,
  expected?: string,
): T | undefined {
  const value = environment[name]?.trim()
  if (!value) return undefined
  const result = schema.safeParse(value)
  if (result.success) return result.data
  throw new Failure('config', `环境变量 ${name} 有误：${expected ?? result.error.issues[0]?.message}`, {
    hint: FIX_VARIABLE,
  })
}

/** The variable is named after OneBot, and holds for every account. */
export function isReadOnly(environment: Environment): boolean {
  return readVariable(environment, 'ONEBOT_READONLY', z.stringbool(), '只能是 1 或 0') ?? false
}
