import * as z from 'zod'
import { defineSettings, secret } from '../../core/config.ts'
import { address, listenAddress, timeoutMs } from '../transport/settings.ts'

const TENCENT_API = 'https://api.bot.qq.com'
const TOKEN_PATH = '/app/getAppAccessToken'

export const webAddress = address(['http:', 'https:'], TENCENT_API)

const entry = z.object({
  app_id: z.string().trim().regex(/^\w+$/, '应为 q.qq.com 上机器人的 AppID，如 102000001').describe('机器人的 AppID'),
  app_secret: secret.min(1, '不能为空').describe('机器人的 AppSecret'),
  api_url: webAddress.optional().describe(`接口地址；默认 ${TENCENT_API}`),
  token_url: webAddress
    .optional()
    .describe(`取令牌的地址；默认是腾讯的，api_url 不是腾讯的地址时是它下面的 ${TOKEN_PATH}`),
  timeout_ms: timeoutMs.optional().describe('单次调用的超时；默认 10000，传文件不受它限制'),
  listen: listenAddress
    .optional()
    .describe('改用 Webhook 接收事件时的监听地址，前面需要一个 HTTPS 反向代理；不填就用 WebSocket，不需要公网地址'),
})

export type OfficialEntry = z.output<typeof entry>

export const officialSettings = defineSettings({
  root: {
    qq_official: z
      .array(entry)
      .refine((all) => new Set(all.map(({ app_id }) => app_id)).size === all.length, '同一个 AppID 只能写一条')
      .default([])
      .describe('QQ 官方机器人，每个一条'),
  },
})

export const apiUrlOf = ({ api_url = TENCENT_API }: OfficialEntry): string => api_url.replace(/\/+$/, '')

export function tokenUrlOf(entry: OfficialEntry): string {
  // Tencent's older hosts take calls, but give no tokens.
  const isTencents = new URL(apiUrlOf(entry)).hostname.endsWith('.qq.com')
  const url = new URL(entry.token_url ?? (isTencents ? TENCENT_API : apiUrlOf(entry)) + TOKEN_PATH)
  if (url.pathname === '/') url.pathname = TOKEN_PATH
  return url.href
}
