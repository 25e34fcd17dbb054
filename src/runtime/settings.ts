import * as z from 'zod'
import { defineSettings } from '../core/config.ts'
import { qqNumberKey } from '../core/settings.ts'
import { BUILTIN_CATEGORIES } from './categories.ts'
import { ROLES } from './roles.ts'

const categories = z.array(z.enum(BUILTIN_CATEGORIES))
const names = z.array(z.string()).default([])

export const policySettings = defineSettings({
  root: {
    builtinTools: z
      .object({
        enabled: z.boolean().default(true).describe('内置工具的总开关'),
        enabledCategories: categories.optional().describe('只启用这些类别；不写就是全部'),
        disabledCategories: categories.default([]).describe('停用这些类别'),
        allowedTools: names.describe('只启用这些内置工具；留空就是全部'),
        disabledTools: names.describe('停用这些工具；写任何一个别名都会停用它的所有名字'),
        unlock: names.describe('解锁默认锁定的工具或类别'),
      })
      .prefault({})
      .describe('内置工具的开关'),
    skip_confirmation: names.describe('这些工具在聊天里不必等“确认”'),
  },
  group: {
    tools: z
      .record(z.string(), z.enum([...ROLES, 'off']))
      .default({})
      .describe('在本群使用某个工具或类别所需的身份；off 为停用'),
    grants: z.record(qqNumberKey, z.array(z.string())).default({}).describe('单独准许某人在本群使用的工具或类别'),
  },
})
