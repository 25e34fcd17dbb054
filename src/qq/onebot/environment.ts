import * as z from 'zod'
import { type Environment, FIX_VARIABLE, readVariable } from '../../core/environment.ts'
import { Failure } from '../../core/failure.ts'
import { accessToken, timeoutMs } from '../transport/settings.ts'
import { httpUrl, type OneBotEntry, transport, wsUrl } from './settings.ts'

const DEFAULT_ADDRESSES: OneBotEntry = { http_url: 'http://127.0.0.1:3000', ws_url: 'ws://127.0.0.1:3001' }
export function namesConnection(environment: Environment): boolean {
  return Object.entries(environment).some(([name, value]) => value && /^ONEBOT_.*(URL|TOKEN)$/.test(name))
}

/** The `ONEBOT_*` variables laid over the config's first connection, or over the usual local addresses. */
export function connectionFromEnvironment(environment: Environment, base = DEFAULT_ADDRESSES): OneBotEntry {
  const url = (name: string, schema: z.ZodType<string>, fallback: string | undefined) =>
    environment[name]?.trim().toLowerCase() === 'none'
      ? undefined
      : (readVariable(environment, name, schema) ?? fallback)
  const token = (name: string) => readVariable(environment, name, accessToken)
  const sharedToken = token('ONEBOT_ACCESS_TOKEN')
  const milliseconds = z.string().regex(/^\d+$/).transform(Number).pipe(timeoutMs)

  return {
    http_url: url('ONEBOT_HTTP_URL', httpUrl, base.http_url),
    ws_url: url('ONEBOT_WS_URL', wsUrl, base.ws_url),
    listen: base.listen,
    access_token: sharedToken ?? base.access_token,
    http_access_token: token('ONEBOT_HTTP_ACCESS_TOKEN') ?? sharedToken ?? base.http_access_token,
    ws_access_token: token('ONEBOT_WS_ACCESS_TOKEN') ?? sharedToken ?? base.ws_access_token,
    timeout_ms: readVariable(environment, 'ONEBOT_TIMEOUT_MS', milliseconds, '应为正整数（毫秒）') ?? base.timeout_ms,
    transport:
      readVariable(
        environment,
        'ONEBOT_TRANSPORT',
        z.string().toLowerCase().pipe(transport),
        '只能是 auto、http 或 ws',
      ) ?? base.transport,
  }
}

/** Raised only once OneBot is wanted, since many tools need none. */
export function noChannel(): Failure {
  return new Failure('config', '没有可用的通道：ONEBOT_TRANSPORT 允许的 ONEBOT_HTTP_URL、ONEBOT_WS_URL 都被关掉了', {
    hint: FIX_VARIABLE,
  })
}
