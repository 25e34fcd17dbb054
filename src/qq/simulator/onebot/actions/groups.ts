import type { Group, Member } from '../../world.ts'
import { inSeconds } from '../../world.ts'
import type { Qq } from '../qq.ts'
import { Refusal } from '../refusal.ts'
import type { Actions } from './action.ts'
import { groupOf, memberOf } from './lookups.ts'

const BLANK_MEMBER = {
  nickname: '',
  card: '',
  role: 'member',
  title: '',
  mutedUntil: 0,
  joinTime: 0,
  lastSentTime: 0,
} as const

function groupRecord(qq: Qq, { id, name, members, wholeMuted }: Group): object {
  return {
    ...(qq.is('napcat') && { group_all_shut: wholeMuted ? -1 : 0, group_remark: '' }),
    ...(qq.is('llonebot') && { shut_up_all_timestamp: wholeMuted ? 0xffffffff : 0 }),
    group_id: id,
    group_name: name,
    member_count: members.size,
    max_member_count: [200, 500, 2000].find((size) => size >= members.size) ?? members.size,
  }
}

function memberRecord(qq: Qq, groupId: number, member: Member, level = '3'): object {
  const record = {
    group_id: groupId,
    user_id: member.userId,
    nickname: member.nickname,
    card: member.card,
    sex: 'unknown',
    age: 0,
    join_time: inSeconds(member.joinTime),
    last_sent_time: inSeconds(member.lastSentTime),
    level,
    role: member.role,
    title: member.title,
  }
  if (qq.is('snowluma')) return record
  if (qq.is('napuketto')) {
    const { sex, age, level, card, title, ...known } = record
    return { ...known, card: card || undefined, shut_up_timestamp: member.mutedUntil || undefined }
  }
  return {
    ...record,
    area: '',
    title_expire_time: 0,
    unfriendly: false,
    card_changeable: true,
    ...(!qq.is('lagrange') && { shut_up_timestamp: inSeconds(member.mutedUntil) }),
    ...(qq.is('napcat', 'llonebot') && { qq_level: 0, is_robot: false }),
  }
}

// Where the others refuse an unknown group or member, SnowLuma answers ok with a blank record.
export const groupActions: Actions = {
  get_group_list: (_params, qq) => Array.from(qq.world.groups.values(), (group) => groupRecord(qq, group)),

  get_group_info(params, qq) {
    const id = params.number('group_id')
    if (qq.is('snowluma') && !qq.world.group(id))
      return { group_id: id, group_name: '', member_count: 0, max_member_count: 0 }
    return groupRecord(qq, groupOf(params, qq))
  },

  get_group_member_list(params, qq) {
    const id = params.number('group_id')
    if (qq.is('snowluma') && !qq.world.group(id)) return []
    const { members } = groupOf(params, qq, { napcat: `Failed to get group member list for group ${id}` })
    return Array.from(members.values(), (member) => memberRecord(qq, id, member))
  },

  get_group_member_info(params, qq) {
    const [groupId, userId] = [params.number('group_id'), params.number('user_id')]
    if (qq.is('snowluma') && !qq.world.member(groupId, userId))
      return memberRecord(qq, groupId, { ...BLANK_MEMBER, userId }, '0')
    if (qq.is('lagrange') && !qq.world.member(groupId, userId)) throw new Refusal('failed', '', -1)
    const member = memberOf(params, qq, {
      napcat: `群(${groupId})成员${userId}不存在`,
      napuketto: `成员 ${userId} 不在群 ${groupId}`,
    })
    const omitsMute = qq.is('go-cqhttp') && params.flag('no_cache')
    return memberRecord(qq, groupId, omitsMute ? { ...member, mutedUntil: 0 } : member)
  },

  get_group_shut_list: (params, qq) =>
    [...groupOf(params, qq).members.values()]
      .filter(({ mutedUntil }) => mutedUntil > Date.now())
      .map(({ userId, nickname, mutedUntil }) =>
        qq.is('snowluma', 'napuketto')
          ? { user_id: userId, nickname, shut_up_time: inSeconds(mutedUntil) }
          : { uin: String(userId), nick: nickname, shutUpTime: inSeconds(mutedUntil) },
      ),
}
