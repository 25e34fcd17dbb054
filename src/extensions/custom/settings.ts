import * as z from 'zod'
import { defineSettings } from '../../core/config.ts'

export const customToolSettings = defineSettings({
  root: {
    custom_tools: z
      .object({
        timeout_seconds: z
          .number()
          .positive()
          .max(600)
          .default(30)
          .describe('一次调用最多运行多久；工具自己的 timeoutMs 优先'),
        memory_mb: z.int().min(128).max(16_384).default(384).describe('一个工具进程最多占用的内存'),
      })
      .prefault({})
      .describe('data/tools 里的自定义工具'),
  },
})
