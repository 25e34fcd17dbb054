import * as z from 'zod'
import { defineSettings } from '../core/config.ts'

export const auditSettings = defineSettings({
  root: {
    audit: z
      .object({
        keep_days: z.int().positive().default(90).describe('调用记录保留多少天'),
        max_rows: z.int().positive().default(2_000_000).describe('调用记录最多保留多少条'),
      })
      .prefault({})
      .describe('调用记录'),
  },
})
