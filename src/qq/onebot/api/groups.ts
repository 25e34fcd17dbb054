import { Failure } from '../../../core/failure.ts'
import type { QQ } from '../../qq.ts'
import { type Member, toMember } from '../../roster.ts'
import { asNumber, asText, type Fields } from '../../values.ts'
import { Refusal } from '../refusal.ts'

export interface Freshness {
  /** Asks QQ rather than any cache. */
  no_cache?: boolean
}

const toGroup = (group: Fields) => ({
  group_id: asNumber(group.group_id),
  group_name: asText(group.group_name),
  member_count: asNumber(group.member_count),
  max_member_count: asNumber(group.max_member_count),
})

export function noSuchGroup(groupId: number): Failure {
  return new Failure('onebot', `目标不存在：机器人不在群 ${groupId} 里，或没有这个群`, {
    hint: '用 get_group_list 核对群号',
  })
}

export function noSuchMember(groupId: number, userId: number): Failure {
  return new Failure('onebot', `目标不存在：${userId} 不在群 ${groupId} 里`, { hint: '核对群号和 QQ 号' })
}

export async function listGroups(qq: QQ, { no_cache }: Freshness = {}) {
  return (await qq.readRows('get_group_list', { no_cache })).map(toGroup)
}

export async function getGroup(qq: QQ, groupId: number, { no_cache }: Freshness = {}) {
  const group = toGroup(await qq.readFields('get_group_info', { group_id: groupId, no_cache }))
  // SnowLuma answers for an unknown group with a blank record.
  if (!group.group_name && group.member_count === 0) throw noSuchGroup(groupId)
  return group
}

export async function listMembers(qq: QQ, groupId: number, { no_cache }: Freshness = {}): Promise<Member[]> {
  if (no_cache) qq.client.roster.forget(groupId)
  const members = await qq.client.roster.members(groupId, async () => {
    const rows = await qq.readRows('get_group_member_list', { group_id: groupId, no_cache })
    if (rows.length === 0) throw noSuchGroup(groupId)
    return rows.map(toMember)
  })
  return [...members.values()]
}

export async function getMember(
  qq: QQ,
  groupId: number,
  userId: number,
  { no_cache }: Freshness = {},
): Promise<Member> {
  const params = { group_id: groupId, user_id: userId, no_cache }
  const fields = await qq.readFields('get_group_member_info', params).catch(async (error: unknown) => {
    const isStranger = error instanceof Refusal && error.retcode === (await qq.quirks()).strangerRetcode
    throw isStranger ? noSuchMember(groupId, userId) : error
  })
  const member = toMember(fields)
  // SnowLuma answers for a stranger with a blank record.
  if (!member.nickname && !member.card && !member.joinTime && member.role === 'member')
    throw noSuchMember(groupId, userId)
  return member
}

/** The member as they are now, or undefined if they are not in the group. */
export async function findMember(qq: QQ, groupId: number, userId: number): Promise<Member | undefined> {
  try {
    const member = await getMember(qq, groupId, userId, { no_cache: true })
    // SnowLuma's answer can be a minute older than its notice.
    const { heard, link } = qq.client
    const isDemoted = member.role === 'admin' && link.hearsEvents && heard.get('admin', [groupId, userId]) === false
    return isDemoted ? { ...member, role: 'member' } : member
  } catch (error) {
    const isAbsent =
      error instanceof Refusal ? error.class === 'missing' : error instanceof Failure && error.kind === 'onebot'
    if (isAbsent) return undefined
    throw error
  }
}

export async function signIn(qq: QQ, groupId: number): Promise<void> {
  await qq.write((await qq.dialect()).pick('set_group_sign', 'send_group_sign'), { group_id: groupId })
}
