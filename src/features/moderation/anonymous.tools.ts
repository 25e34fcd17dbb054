import * as z from 'zod'
import { switching } from '../../runtime/asking/grammar.ts'
import { groupId } from '../../runtime/fields/chats.ts'
import { defineTool } from '../../runtime/tool.ts'
import { muteSeconds } from './targets.ts'

export const setGroupAnonymous = defineTool({
  name: 'set_group_anonymous',
  category: 'admin',
  description: '开关群里的匿名聊天',
  effect: 'write',
  role: 'manager',
  needs: { botRole: 'admin', qq: 'allowAnonymous' },
  alternative: '要限制发言，用 set_group_whole_ban',
  input: z.object({ group_id: groupId, enable: z.boolean() }),
  summary: ({ enable }) => (enable ? '允许匿名聊天' : '禁止匿名聊天'),
  isRequested: ({ enable }, words) => words.orders(switching(/匿名(?:聊天)?/, enable)).length > 0,
  async run({ group_id, enable }, { qq }) {
    await qq.api.allowAnonymous(group_id, enable)
    return { anonymous: enable }
  },
})

export const setGroupAnonymousBan = defineTool({
  name: 'set_group_anonymous_ban',
  category: 'admin',
  description: '禁言匿名发言的人',
  effect: 'write',
  role: 'manager',
  needs: { botRole: 'admin', qq: 'muteAnonymous' },
  alternative: '禁言实名成员用 mute_member',
  input: z.object({
    group_id: groupId,
    anonymous_flag: z.string().min(1).max(500).describe('来自匿名消息'),
    duration: muteSeconds.describe('秒'),
  }),
  summary: (args, { duration }) => `把一位匿名发言的人禁言 ${duration(args.duration)}`,
  async run({ group_id, anonymous_flag, duration }, { qq }) {
    await qq.api.muteAnonymous(group_id, anonymous_flag, duration)
    return { muted_seconds: duration }
  },
})
