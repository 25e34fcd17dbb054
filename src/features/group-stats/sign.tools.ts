import * as z from 'zod'
import { groupId } from '../../runtime/fields/chats.ts'
import { defineTool } from '../../runtime/tool.ts'

export const setGroupSign = defineTool({
  name: 'set_group_sign',
  category: 'groupStats',
  description: '群打卡，改变机器人自己的签到记录',
  effect: 'write',
  role: 'member',
  needs: { qq: 'signIn' },
  input: z.object({ group_id: groupId }),
  summary: '让我打卡',
  run: ({ group_id }, { qq }) => qq.api.signIn(group_id),
})
