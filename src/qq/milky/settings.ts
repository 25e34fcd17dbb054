import * as z from 'zod'
import { defineSettings } from '../../core/config.ts'
import { accessToken, address, timeoutMs } from '../transport/settings.ts'

const connection = z.object({
  url: address(['http:', 'https:', 'ws:', 'wss:'], 'http://127.0.0.1:3010').describe(
    '协议端的 Milky 地址，不带 /api 或 /event',
  ),
  access_token: accessToken.optional().describe('协议端的令牌'),
  timeout_ms: timeoutMs.optional().describe('单次调用的超时；默认 10000，发消息和传文件默认 90000'),
})

export type MilkyEntry = z.output<typeof connection>

export const milkySettings = defineSettings({
  root: { milky: z.array(connection).default([]).describe('Milky 协议端连接，每个 QQ 账号一条') },
})

export interface Endpoint {
  /** `http` or `https`, with no slash at its end. */
  base: string
  token: string | undefined
}

/** Other bots' settings often hold the event socket's address, token and all. It names the same server. */
export function endpointOf({ url, access_token }: MilkyEntry): Endpoint {
  const { protocol, host, pathname, searchParams } = new URL(url)
  return {
    base: `${protocol.replace('ws', 'http')}//${host}${pathname.replace(/(\/event)?\/*$/, '')}`,
    token: access_token || searchParams.get('access_token') || undefined,
  }
}
