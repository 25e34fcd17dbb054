import * as z from 'zod'
import { defineSettings } from '../../core/config.ts'

export const sendingSettings = defineSettings({
  root: {
    sending: z
      .object({
        chat_interval_ms: z.int().min(0).default(800).describe('同一会话两条消息的最小间隔'),
        account_interval_ms: z.int().min(0).default(250).describe('同一账号两条消息的最小间隔'),
        max_queued: z.int().positive().default(100).describe('最多有多少条消息排队等待发送'),
      })
      .prefault({})
      .describe('发消息的节奏'),
  },
})
