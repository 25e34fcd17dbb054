import * as z from 'zod'
import { groupId, noCache } from '../../runtime/fields/chats.ts'
import { memberId } from '../../runtime/fields/members.ts'
import { defineTool } from '../../runtime/tool.ts'
import { page, paging } from '../../runtime/values.ts'
import { keyword, matching } from './matching.ts'
import { EXTRA_COLUMNS, memberDetails, memberRow } from './member-rows.ts'

export const getGroupMemberList = defineTool({
  name: 'get_group_member_list',
  category: 'group',
  description: '列出群成员；role 为空是普通成员，fields 加列',
  effect: 'read',
  role: 'member',
  traits: ['frequent'],
  needs: { qq: 'listMembers' },
  input: z.object({
    group_id: groupId,
    no_cache: noCache,
    fields: z.array(z.enum(EXTRA_COLUMNS)).optional(),
    ...paging,
  }),
  run: async (args, { qq }) =>
    page(await qq.api.listMembers(args.group_id, args), args).map((row) => memberRow(row, args.fields)),
})

export const getGroupMemberInfo = defineTool({
  name: 'get_group_member_info',
  category: 'group',
  description: '查一个群成员的名片、身份、头衔和入群时间',
  effect: 'read',
  role: 'member',
  traits: ['frequent'],
  needs: { qq: 'getMember' },
  input: z.object({ group_id: groupId, user_id: memberId, no_cache: noCache }),
  aliases: {
    member_info: {
      input: z
        .object({ user: memberId, group_id: groupId })
        .transform(({ user, group_id }) => ({ group_id, user_id: user, no_cache: true })),
    },
  },
  run: async (args, { qq }) => memberDetails(await qq.api.getMember(args.group_id, args.user_id, args)),
})

export const searchGroupMember = defineTool({
  name: 'search_group_member',
  category: 'group',
  description: '按名片、昵称或 QQ 号的一部分找群成员',
  effect: 'read',
  role: 'member',
  traits: ['frequent'],
  needs: { qq: 'listMembers' },
  input: z.object({ keyword, group_id: groupId, ...paging }),
  async run(args, { qq }) {
    const members = await qq.api.listMembers(args.group_id)
    return matching(members, args, ({ card, nickname, userId }) => [userId, card, nickname]).map((row) =>
      memberRow(row),
    )
  },
})

export const getGroupAdmins = defineTool({
  name: 'get_group_admins',
  category: 'group',
  description: '列出群主和管理员',
  effect: 'read',
  role: 'member',
  needs: { qq: 'listMembers' },
  input: z.object({ group_id: groupId }),
  async run({ group_id }, { qq }) {
    const members = await qq.api.listMembers(group_id)
    return ['owner', 'admin']
      .flatMap((rank) => members.filter(({ role }) => role === rank))
      .map((row) => memberRow(row))
  },
})

export const checkInGroup = defineTool({
  name: 'check_in_group',
  category: 'group',
  description: '查某人在不在群里',
  effect: 'read',
  role: 'member',
  needs: { qq: 'getMember' },
  input: z.object({ user_id: memberId, group_id: groupId }),
  async run({ user_id, group_id }, { qq }) {
    const member = await qq.api.findMember(group_id, user_id)
    // An unknown group looks just like an absent member.
    if (!member) await qq.api.getGroup(group_id)
    return { in_group: member !== undefined, ...(member ? memberRow(member) : { user_id }) }
  },
})
