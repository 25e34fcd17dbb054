import * as z from 'zod'
import { defineSettings } from '../core/config.ts'

export const historySettings = defineSettings({
  root: {
    history: z
      .object({
        keep_days: z.int().positive().default(180).describe('聊天记录和加群、加好友申请保留多少天'),
        max_messages: z.int().positive().default(2_000_000).describe('所有会话合计最多保留多少条消息'),
      })
      .prefault({})
      .describe('聊天记录'),
  },
})
