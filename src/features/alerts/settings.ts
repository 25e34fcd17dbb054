import * as z from 'zod'
import { defineSettings, secret } from '../../core/config.ts'

export const alertSettings = defineSettings({
  root: {
    alerts: z
      .object({
        webhook: secret
          .refine((url) => /^https?:\/\//i.test(url) && URL.canParse(url), '应为以 http:// 或 https:// 开头的地址')
          .meta({ secret: true })
          .optional()
          .describe('出故障和恢复时向这个地址 POST 一条 JSON；钉钉、企业微信和飞书的群机器人地址可以直接填'),
        secret: secret
          .optional()
          .describe('签名用的密钥：钉钉的“加签”、飞书的“签名校验”，或自己的服务用来核对 X-Baibao-Signature'),
        offline_seconds: z.number().min(0).max(86_400).default(30).describe('账号离线超过多少秒才算故障'),
        min_free_mb: z.int().min(0).default(500).describe('数据所在的磁盘剩余不足多少 MB 算故障；0 为不检查'),
      })
      .prefault({})
      .describe('在 QQ 之外通知主人'),
  },
})
