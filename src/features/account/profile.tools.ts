import * as z from 'zod'
import { listModelNames, listOnlineClients, setAvatar } from '../../qq/onebot/api/profiles.ts'
import { mediaSource } from '../../runtime/fields/media.ts'
import { inlineImage } from '../../runtime/fields/segments.ts'
import { defineTool } from '../../runtime/tool.ts'

export const setQqAvatar = defineTool({
  name: 'set_qq_avatar',
  category: 'bot',
  description: '换机器人自己的 QQ 头像',
  effect: 'write',
  role: 'owner',
  needs: { action: 'set_qq_avatar' },
  alternative: '在 QQ 里更换',
  input: z.object({ file: mediaSource }),
  async run({ file }, context) {
    await setAvatar(context.qq, await inlineImage(file, context))
    return '头像已更换'
  },
})

export const getOnlineClients = defineTool({
  name: 'get_online_clients',
  category: 'bot',
  description: '列出这个账号正在登录的其他设备',
  effect: 'read',
  role: 'owner',
  needs: { action: 'get_online_clients' },
  alternative: '账号是否在线用 get_bot_status',
  input: z.object({}),
  run: (_args, { qq }) => listOnlineClients(qq),
})

export const getModelShow = defineTool({
  name: 'get_model_show',
  category: 'bot',
  description: '列出在线状态里可以显示的机型名',
  effect: 'read',
  role: 'owner',
  needs: { action: '_get_model_show' },
  alternative: '协议端的名称和版本用 get_version_info',
  input: z.object({ model: z.string().max(100).optional() }),
  run: ({ model }, { qq }) => listModelNames(qq, model),
})
