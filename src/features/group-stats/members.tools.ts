import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { DAY } from '../../core/time.ts'
import type { Member } from '../../qq/roster.ts'
import { groupId } from '../../runtime/fields/chats.ts'
import { defineTool } from '../../runtime/tool.ts'
import { page, paging } from '../../runtime/values.ts'
import { memberRow } from '../members/member-rows.ts'
import { drawMembers, EVERY_ROLE } from '../members/random-members.ts'

const ROWS_SHOWN = 50
const needs = { qq: 'listMembers' } as const

const days = z.number().min(0).max(36_500)
const isWithin = (time: Date | undefined, count: number) => Number(time) > Date.now() - count * DAY

/** QQ starts a member's last message at the moment of joining. */
const lastSpoke = ({ lastSentTime, joinTime }: Member) =>
  lastSentTime && +lastSentTime > Number(joinTime ?? 0) ? lastSentTime : undefined

export const getInactiveMembers = defineTool({
  name: 'get_inactive_members',
  category: 'groupStats',
  description: '列出很久没发言的成员，最久的在前',
  effect: 'read',
  role: 'member',
  needs,
  input: z.object({ group_id: groupId, days: days.default(30).describe('0 为从未发言'), ...paging }),
  async run({ group_id, days, offset, limit = ROWS_SHOWN }, { qq }) {
    const [members, selfId] = await Promise.all([qq.api.listMembers(group_id), qq.selfId()])
    // Such a list is often a list to kick, so it must not name everyone for want of data.
    if (!members.some(({ lastSentTime }) => lastSentTime)) {
      throw new Failure('unsupported', '协议端没有给出成员的最后发言时间', { hint: '用 get_speak_rank 看谁说过话' })
    }
    const silentSince = (member: Member) => lastSpoke(member) ?? member.joinTime
    const inactive = members
      .filter(
        (member) =>
          member.userId !== selfId && (days === 0 ? !lastSpoke(member) : !isWithin(silentSince(member), days)),
      )
      .sort((a, b) => Number(silentSince(a) ?? 0) - Number(silentSince(b) ?? 0))
    return page(inactive, { offset, limit }).map((member) => ({
      ...memberRow(member),
      last_sent_time: lastSpoke(member) ?? '从未',
      join_time: lastSpoke(member) ? undefined : member.joinTime,
    }))
  },
})

export const getRecentJoinMembers = defineTool({
  name: 'get_recent_join_members',
  category: 'groupStats',
  description: '列出最近入群的成员，最新的在前',
  effect: 'read',
  role: 'member',
  needs,
  input: z.object({ group_id: groupId, days: days.default(7), ...paging }),
  async run({ group_id, days, offset, limit = ROWS_SHOWN }, { qq }) {
    const recent = (await qq.api.listMembers(group_id))
      .filter(({ joinTime }) => isWithin(joinTime, days))
      .sort((a, b) => Number(b.joinTime) - Number(a.joinTime))
    return page(recent, { offset, limit }).map((member) => memberRow(member, ['join_time']))
  },
})

export const getGroupStat = defineTool({
  name: 'get_group_stat',
  category: 'groupStats',
  description: '群成员概况：人数、管理员数、男女比例、近期发言和入群人数',
  effect: 'read',
  role: 'member',
  needs,
  input: z.object({ group_id: groupId }),
  async run({ group_id }, { qq }) {
    const [group, members] = await Promise.all([qq.api.getGroup(group_id), qq.api.listMembers(group_id)])
    const count = (holds: (member: Member) => boolean) => members.filter(holds).length
    return {
      ...group,
      member_count: members.length,
      owners: count(({ role }) => role === 'owner'),
      admins: count(({ role }) => role === 'admin'),
      male: count(({ sex }) => sex === 'male'),
      female: count(({ sex }) => sex === 'female'),
      sex_unknown: count(({ sex }) => !sex),
      spoke_in_7_days: count((member) => isWithin(lastSpoke(member), 7)),
      spoke_in_30_days: count((member) => isWithin(lastSpoke(member), 30)),
      joined_in_7_days: count(({ joinTime }) => isWithin(joinTime, 7)),
    }
  },
})

export const getRandomGroupMember = defineTool({
  name: 'get_random_group_member',
  category: 'groupStats',
  description: '随机抽几个群成员，不 @ 他们',
  effect: 'read',
  role: 'member',
  needs,
  input: z.object({
    group_id: groupId,
    count: z.int().min(1).max(ROWS_SHOWN).default(1),
    exclude_bot: z.boolean().default(true),
    exclude_admin: z.boolean().optional().describe('含群主'),
    role_filter: z.enum(['all', 'member', 'admin', 'owner']).default('all'),
  }),
  async run({ count, exclude_admin, role_filter, ...pool }, context) {
    const roles = EVERY_ROLE.filter(
      (role) => ['all', role].includes(role_filter) && (role === 'member' || !exclude_admin),
    )
    return (await drawMembers({ ...pool, roles }, count, context)).map((member) => memberRow(member))
  },
})
