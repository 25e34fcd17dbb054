import * as z from 'zod'
import { defineTool } from '../../runtime/tool.ts'

export const getLoginInfo = defineTool({
  name: 'get_login_info',
  category: 'bot',
  description: '查机器人登录的 QQ 号和昵称',
  effect: 'read',
  role: 'member',
  traits: ['frequent'],
  input: z.object({}),
  run: (_args, { qq }) => qq.api.getLogin(),
})

export const getBotStatus = defineTool({
  name: 'get_bot_status',
  category: 'bot',
  description: '查协议端是否在线及收发统计',
  effect: 'read',
  role: 'member',
  input: z.object({}),
  aliases: { get_status: {} },
  run: (_args, { qq }) => qq.api.getStatus(),
})

export const getVersionInfo = defineTool({
  name: 'get_version_info',
  category: 'bot',
  description: '查协议端的名称和版本',
  effect: 'read',
  role: 'member',
  input: z.object({}),
  run: (_args, { qq }) => qq.api.getVersion(),
})
