import * as z from 'zod'
import { defineSettings } from '../../core/config.ts'

export const turnSettings = defineSettings({
  root: {
    turns: z
      .object({ keep_days: z.int().positive().default(7).describe('每一轮的经过保留多少天') })
      .prefault({})
      .describe('对话记录'),
  },
})
