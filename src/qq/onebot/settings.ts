import * as z from 'zod'
import { defineSettings } from '../../core/config.ts'
import { accessToken, address, listenAddress, timeoutMs } from '../transport/settings.ts'

export const httpUrl = address(['http:', 'https:'], 'http://127.0.0.1:3000')
export const wsUrl = address(['ws:', 'wss:'], 'ws://127.0.0.1:3001')
export const transport = z.enum(['auto', 'http', 'ws'])

const connection = z
  .object({
    http_url: httpUrl.optional().describe('协议端的 HTTP 地址'),
    ws_url: wsUrl.optional().describe('协议端的正向 WebSocket 地址'),
    listen: listenAddress.optional().describe('接收反向 WebSocket 和 HTTP POST 事件的监听地址'),
    access_token: accessToken.optional().describe('协议端的令牌；和协议端里设的一样，反向连接必须有'),
    http_access_token: accessToken.optional().describe('HTTP 单独使用的令牌'),
    ws_access_token: accessToken.optional().describe('正向 WebSocket 单独使用的令牌'),
    transport: transport.optional().describe('调用走哪条通道；默认 auto，先 HTTP 后 WebSocket'),
    timeout_ms: timeoutMs.optional().describe('单次调用的超时；默认 10000，发消息和传文件默认 90000'),
  })
  .refine((entry) => entry.http_url || entry.ws_url || entry.listen, '至少要有 http_url、ws_url、listen 之一')
  .refine((entry) => !entry.listen || entry.access_token, {
    path: ['access_token'],
    error: '配了 listen 就必须有令牌，否则任何程序都能伪造主人的消息',
  })

export type OneBotEntry = z.output<typeof connection>

export const onebotSettings = defineSettings({
  root: {
    onebot: z.array(connection).default([]).describe('协议端连接，每个 QQ 账号一条；没有时用模拟器'),
  },
})
