import * as z from 'zod'
import { defineSettings } from '../../core/config.ts'

export const scheduleSettings = defineSettings({
  root: {
    reminders: z
      .object({
        max_pending: z.int().positive().default(50).describe('每人最多有多少个未到期的提醒和定时任务；主人不受限'),
        shortest_repeat_minutes: z.number().positive().default(5).describe('重复的间隔至少几分钟；主人不受限'),
        keep_days: z.int().positive().default(30).describe('已结束的提醒保留多少天'),
      })
      .prefault({})
      .describe('提醒和定时任务'),
  },
})
