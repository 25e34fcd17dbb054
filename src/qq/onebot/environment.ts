import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { accessToken, httpUrl, type OneBotEntry, timeoutMs, transport, wsUrl } from './settings.ts'

type Environment = Record<string, string | undefined>

const DEFAULT_ADDRESSES: OneBotEntry = { http_url: 'http://127.0.0.1:3000', ws_url: 'ws://127.0.0.1:3001' }
const FIX = '改正这个环境变量，然后重启 MCP 服务'

function read<T>(environment: Environment, name: string, schema: z.ZodType<T>, expected?: string): T | undefined {
  const value = environment[name]?.trim()
  if (!value) return undefined
  const result = schema.safeParse(value)
  if (result.success) return result.data
  throw new Failure('config', `环境变量 ${name} 有误：${expected ?? result.error.issues[0]?.message}`, { hint: FIX })
}

export function namesConnection(environment: Environment): boolean {
  return Object.entries(environment).some(([name, value]) => value && /^ONEBOT_.*(URL|TOKEN)$/.test(name))
}

/** The `ONEBOT_*` variables laid over the config's first connection, or over the usual local addresses. */
export function connectionFromEnvironment(environment: Environment, base = DEFAULT_ADDRESSES): OneBotEntry {
  const url = (name: string, schema: z.ZodType<string>, fallback: string | undefined) =>
    environment[name]?.trim().toLowerCase() === 'none' ? undefined : (read(environment, name, schema) ?? fallback)
  const token = (name: string) => read(environment, name, accessToken)
  const sharedToken = token('ONEBOT_ACCESS_TOKEN')
  const milliseconds = z.string().regex(/^\d+$/).transform(Number).pipe(timeoutMs)

  return {
    http_url: url('ONEBOT_HTTP_URL', httpUrl, base.http_url),
    ws_url: url('ONEBOT_WS_URL', wsUrl, base.ws_url),
    listen: base.listen,
    access_token: sharedToken ?? base.access_token,
    http_access_token: token('ONEBOT_HTTP_ACCESS_TOKEN') ?? sharedToken ?? base.http_access_token,
    ws_access_token: token('ONEBOT_WS_ACCESS_TOKEN') ?? sharedToken ?? base.ws_access_token,
    timeout_ms: read(environment, 'ONEBOT_TIMEOUT_MS', milliseconds, '应为正整数（毫秒）') ?? base.timeout_ms,
    transport:
      read(environment, 'ONEBOT_TRANSPORT', z.string().toLowerCase().pipe(transport), '只能是 auto、http 或 ws') ??
      base.transport,
  }
}

/** Raised only once OneBot is wanted, since many tools need none. */
export function noChannel(): Failure {
  return new Failure('config', '没有可用的通道：ONEBOT_TRANSPORT 允许的 ONEBOT_HTTP_URL、ONEBOT_WS_URL 都被关掉了', {
    hint: FIX,
  })
}

export function isReadOnly(environment: Environment): boolean {
  return read(environment, 'ONEBOT_READONLY', z.stringbool(), '只能是 1 或 0') ?? false
}
