import * as z from 'zod'
import { mediaSource } from '../../runtime/fields/media.ts'
import { inlineImage } from '../../runtime/fields/segments.ts'
import { defineTool } from '../../runtime/tool.ts'

export const setQqAvatar = defineTool({
  name: 'set_qq_avatar',
  category: 'bot',
  description: '换机器人自己的 QQ 头像',
  effect: 'write',
  role: 'owner',
  needs: { qq: 'setAvatar' },
  alternative: '在 QQ 里更换',
  input: z.object({ file: mediaSource }),
  summary: ({ file }, { quote }) => `把我的头像换成${quote(file)}`,
  async run({ file }, context) {
    await context.qq.api.setAvatar(await inlineImage(file, context))
    return '头像已更换'
  },
})

export const getOnlineClients = defineTool({
  name: 'get_online_clients',
  category: 'bot',
  description: '列出这个账号正在登录的其他设备',
  effect: 'read',
  role: 'owner',
  needs: { qq: 'listOnlineClients' },
  alternative: '账号是否在线用 get_bot_status',
  input: z.object({}),
  run: (_args, { qq }) => qq.api.listOnlineClients(),
})

export const getModelShow = defineTool({
  name: 'get_model_show',
  category: 'bot',
  description: '列出在线状态里可以显示的机型名',
  effect: 'read',
  role: 'owner',
  needs: { qq: 'listModelNames' },
  alternative: '协议端的名称和版本用 get_version_info',
  input: z.object({ model: z.string().max(100).optional() }),
  run: ({ model }, { qq }) => qq.api.listModelNames(model),
})
