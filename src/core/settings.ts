import * as z from 'zod'
import { defineSettings } from './config.ts'
import { isTimeZone } from './time.ts'

const DEFAULT_ZONE = 'Asia/Shanghai'

/** A QQ account or group number, or a short id. `conform` reads an OpenID as the latter. */
export const qqNumber = z.int().positive()

/** The same, as the key of a map. */
export const qqNumberKey = z.string().regex(/^[1-9]\d{0,14}$/, '应为 QQ 号、群号或 OpenID')

export const coreSettings = defineSettings({
  root: {
    timezone: z
      .string()
      // Loading the zone database costs more than the rest of the config together.
      .refine((zone) => zone === DEFAULT_ZONE || isTimeZone(zone), '不是有效的时区，应形如 Asia/Shanghai')
      .default(DEFAULT_ZONE)
      .describe('解析、触发和显示时间所用的时区'),
    owners: z.array(qqNumber).default([]).describe('主人的 QQ 号，可以做任何事'),
    admins: z.array(qqNumber).default([]).describe('管理员的 QQ 号，可以跨群操作和改设置'),
    blocked: z.array(qqNumber).default([]).describe('不予理会的 QQ 号'),
  },
})
