import * as z from 'zod'
import { defineSettings } from '../core/config.ts'
import { qqNumber } from '../core/settings.ts'

const CLOCK = '(?:[01]?\\d|2[0-3]):[0-5]\\d'

const quietHours = z
  .string()
  .overwrite((text) =>
    text
      .normalize('NFKC')
      .replace(/\s/g, '')
      .replace(/[~–—]+|到/, '-')
      .replace('24:00', '00:00'),
  )
  .regex(new RegExp(`^${CLOCK}-${CLOCK}$`), '应形如 23:00-07:00')

export const conversationSettings = defineSettings({
  root: {
    private_chats: z
      .enum(['owners', 'friends', 'off'])
      .default('owners')
      .describe('回应谁的私聊：主人、所有好友或都不'),
    chat: z
      .object({
        burst_ms: z
          .int()
          .min(0)
          .max(10_000)
          .default(1000)
          .describe('一个人停顿多少毫秒算是说完了')
          .meta({ chat: true }),
        max_steps: z.int().min(1).max(64).default(16).describe('一轮里最多请求模型几次').meta({ chat: true }),
        turn_seconds: z
          .number()
          .positive()
          .max(3600)
          .default(300)
          .describe('一轮最多用多久，不含等待确认的时间')
          .meta({ chat: true }),
        confirm_seconds: z.number().positive().max(3600).default(120).describe('“确认”要在多久之内回复'),
        history_tokens: z.int().min(0).default(16_000).describe('模型记得的对话最多占多少 token').meta({ chat: true }),
        history_days: z.int().positive().default(7).describe('模型记得的对话最多保留几天'),
        bots: z.array(qqNumber).default([]).describe('其他机器人的 QQ 号，它们的消息不会唤醒对话').meta({ chat: true }),
      })
      .prefault({})
      .describe('对话'),
  },
  group: {
    wake: z
      .object({
        by_name: z.boolean().default(true).describe('被叫到名字或别名时回应').meta({ chat: true }),
        names: z
          .array(z.string().trim().min(1))
          .default([])
          .describe('除了角色的名字，在本群还应哪些称呼')
          .meta({ chat: true }),
        follow_up_seconds: z
          .int()
          .min(0)
          .default(120)
          .describe('刚回答过的人在多久之内不必再 @；0 为关闭')
          .meta({ chat: true }),
        ambient: z
          .enum(['off', 'quiet', 'moderate', 'active'])
          .default('off')
          .describe('没人叫时主动搭话的频率：不搭话、很少、适中、活跃')
          .meta({ chat: true, labels: { off: '不搭话', quiet: '很少', moderate: '适中', active: '活跃' } }),
        quiet_hours: quietHours.optional().describe('这段时间里只回应 @ 和回复，例如 23:00-07:00').meta({ chat: true }),
      })
      .prefault({})
      .describe('什么时候开口'),
    hourly_messages: z
      .int()
      .positive()
      .default(120)
      .describe('每小时最多在本群发多少条消息；主人的请求不受限')
      .meta({ chat: true }),
  },
})
