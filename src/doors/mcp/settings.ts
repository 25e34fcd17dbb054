import * as z from 'zod'
import { defineSettings, secret } from '../../core/config.ts'
import { toFailure } from '../../core/failure.ts'
import { qqNumber } from '../../core/settings.ts'
import { ROLES } from '../../runtime/roles.ts'
import { parseToolSet } from './tool-set.ts'

const toolSet = z.string().superRefine((text, context) => {
  try {
    parseToolSet(text)
  } catch (error) {
    context.addIssue({ code: 'custom', message: toFailure(error).message })
  }
})

const mcpToken = z.object({
  name: z.string().min(1).describe('写进调用记录的名字'),
  token: secret.min(1).describe('客户端在 Authorization: Bearer 后面带上的令牌'),
  role: z.enum(ROLES).default('member').describe('以什么身份调用'),
  read_only: z.boolean().default(true).describe('只允许只读工具'),
  tools: toolSet.default('compact').describe('工具集：compact、onebot、all，或逗号连接的类别'),
  groups: z.array(qqNumber).optional().describe('只能访问这些群'),
  account: qqNumber.optional().describe('用哪个 QQ 账号；默认第一个'),
})

export type McpToken = z.output<typeof mcpToken>

const differIn = (key: 'name' | 'token') => (tokens: McpToken[]) =>
  new Set(tokens.map((token) => token[key])).size === tokens.length

export const mcpSettings = defineSettings({
  root: {
    mcp_tokens: z
      .array(mcpToken)
      .refine(differIn('token'), '有两条用了同一个令牌')
      // Reminders and tasks belong to a name, so a namesake would keep a revoked token's jobs alive.
      .refine(differIn('name'), '有两条用了同一个名字')
      .default([])
      .describe('访问 /mcp 的 Bearer 令牌'),
  },
})
