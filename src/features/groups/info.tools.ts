import * as z from 'zod'
import type { Group } from '../../qq/operations/members.ts'
import { groupId, noCache } from '../../runtime/fields/chats.ts'
import { defineTool } from '../../runtime/tool.ts'
import { page, paging } from '../../runtime/values.ts'
import { keyword, matching } from '../members/matching.ts'

const groupRow = ({ max_member_count, ...group }: Group) => group

export const getGroupList = defineTool({
  name: 'get_group_list',
  category: 'group',
  description: '列出机器人加入的群',
  effect: 'read',
  role: 'admin',
  traits: ['frequent'],
  needs: { qq: 'listGroups' },
  input: z.object({ no_cache: noCache, ...paging }),
  run: async (args, { qq }) => page(await qq.api.listGroups(args), args).map(groupRow),
})

export const searchGroup = defineTool({
  name: 'search_group',
  category: 'group',
  description: '按群名或群号的一部分，在已加入的群里找群',
  effect: 'read',
  role: 'admin',
  needs: { qq: 'listGroups' },
  input: z.object({ keyword, ...paging }),
  async run(args, { qq }) {
    const groups = await qq.api.listGroups()
    return matching(groups, args, ({ group_name, group_id }) => [group_id, group_name]).map(groupRow)
  },
})

export const getGroupInfo = defineTool({
  name: 'get_group_info',
  category: 'group',
  description: '查群名和人数',
  effect: 'read',
  role: 'member',
  needs: { qq: 'getGroup' },
  input: z.object({ group_id: groupId, no_cache: noCache }),
  aliases: { get_current_group: { description: '查当前群的群名和人数' } },
  run: (args, { qq }) => qq.api.getGroup(args.group_id, args),
})
