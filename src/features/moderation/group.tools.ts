import * as z from 'zod'
import { MUTE_EVERYONE, UNMUTE_EVERYONE } from '../../runtime/asking/grammar.ts'
import { groupId } from '../../runtime/fields/chats.ts'
import { exactlyOne } from '../../runtime/fields/choice.ts'
import { defineTool } from '../../runtime/tool.ts'
import { RENAME_GROUP } from './orders.ts'
import { GROUP_NAME, WHOLE_MUTE } from './reversible.ts'
import { confirmed } from './targets.ts'
import { undoably } from './undo.ts'

export const setGroupWholeBan = defineTool({
  name: 'set_group_whole_ban',
  category: 'admin',
  description: '开关全员禁言，改变整个群的状态',
  effect: 'write',
  role: 'manager',
  needs: { botRole: 'admin', qq: 'muteEveryone' },
  input: z.object({ group_id: groupId, enable: z.boolean().default(true) }),
  summary: ({ enable }) => (enable ? '开启全员禁言' : '解除全员禁言'),
  isRequested: ({ enable }, words) => words.orders(enable ? MUTE_EVERYONE : UNMUTE_EVERYONE).length > 0,
  async run({ group_id, enable }, context) {
    const write = () => context.qq.api.muteEveryone(group_id, enable)
    await undoably(context, WHOLE_MUTE, (change) => change([group_id], enable, write))
    return { whole_ban: enable }
  },
})

const groupName = z.string().trim().min(1).max(60)

export const setGroupName = defineTool({
  name: 'set_group_name',
  category: 'admin',
  description: '改群名，改变整个群的状态',
  effect: 'write',
  role: 'manager',
  needs: { botRole: 'admin', qq: 'renameGroup' },
  input: z
    .object({ group_id: groupId, name: groupName.optional(), group_name: groupName.optional().describe('同 name') })
    .transform(({ group_id, ...names }, context) => ({ group_id, group_name: exactlyOne(names, context) })),
  summary: ({ group_name }, { quote }) => `把群名改成${quote(group_name)}`,
  isRequested: ({ group_name }, words) => words.orders(RENAME_GROUP).some(({ gives }) => gives(group_name)),
  async run({ group_id, group_name }, context) {
    const write = () => context.qq.api.renameGroup(group_id, group_name)
    await undoably(context, GROUP_NAME, (change) => change([group_id], group_name, write))
    return { group_name }
  },
})

export const setGroupLeave = defineTool({
  name: 'set_group_leave',
  category: 'admin',
  description: '让机器人退群，改变该群的成员，退了要重新加',
  effect: 'destructive',
  role: 'owner',
  needs: { qq: 'leaveGroup' },
  input: z.object({
    group_id: groupId,
    is_dismiss: z.boolean().optional().describe('解散'),
    confirm: confirmed,
  }),
  summary: ({ is_dismiss }) => (is_dismiss ? '把群解散' : '让我退群'),
  async run({ group_id, is_dismiss }, { qq }) {
    await qq.api.leaveGroup(group_id, is_dismiss)
    return { left: group_id }
  },
})
