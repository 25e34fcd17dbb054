import * as z from 'zod'
import { defineSettings, secret } from '../../core/config.ts'

export const panelSettings = defineSettings({
  root: {
    panel: z
      .object({
        host: z
          .string()
          .min(1)
          .refine((host) => !/^[^:]*:\d*$|[/[\s]/.test(host), '只写地址，如 127.0.0.1；端口写在 port')
          .default('127.0.0.1')
          .describe('面板和 /mcp 的监听地址'),
        port: z.int().min(0).max(65535).default(7280).describe('监听端口；0 为任选一个空闲端口'),
        token: secret.min(1).optional().describe('面板的令牌，首次启动时生成'),
        public_url: z
          .url({ protocol: /^https?$/ })
          .optional()
          .describe('经反向代理访问时的外部地址'),
      })
      .prefault({})
      .describe('面板'),
  },
})
