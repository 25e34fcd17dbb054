import { Failure } from '../../../core/failure.ts'
import type { Freshness } from '../../operations/members.ts'
import { noSuchGroup, noSuchMember, Refusal } from '../../refusal.ts'
import type { Member } from '../../roster.ts'
import { asDate, asNumber, asRole, asText, type Fields } from '../../values.ts'
import type { OneBot } from '../calls.ts'
import { ActionRefusal } from '../refusal.ts'

const toGroup = (group: Fields) => ({
  group_id: asNumber(group.group_id),
  group_name: asText(group.group_name),
  member_count: asNumber(group.member_count),
  max_member_count: asNumber(group.max_member_count),
})

export async function listGroups(bot: OneBot, { no_cache }: Freshness = {}) {
  return (await bot.readRows('get_group_list', { no_cache })).map(toGroup)
}

export async function getGroup(bot: OneBot, groupId: number, { no_cache }: Freshness = {}) {
  const group = toGroup(await bot.readFields('get_group_info', { group_id: groupId, no_cache }))
  // SnowLuma answers for an unknown group with a blank record.
  if (!group.group_name && group.member_count === 0) throw noSuchGroup(groupId)
  return group
}

export async function listMembers(bot: OneBot, groupId: number, { no_cache }: Freshness = {}): Promise<Member[]> {
  if (no_cache) bot.account.roster.forget(groupId)
  const members = await bot.account.roster.members(groupId, async () => {
    const rows = await bot.readRows('get_group_member_list', { group_id: groupId, no_cache })
    if (rows.length === 0) throw noSuchGroup(groupId)
    return rows.map(toMember)
  })
  return [...members.values()]
}

export async function getMember(
  bot: OneBot,
  groupId: number,
  userId: number,
  { no_cache }: Freshness = {},
): Promise<Member> {
  const params = { group_id: groupId, user_id: userId, no_cache }
  const fields = await bot.readFields('get_group_member_info', params).catch(async (error: unknown) => {
    const isStranger = error instanceof ActionRefusal && error.retcode === (await bot.quirks()).strangerRetcode
    throw isStranger ? noSuchMember(groupId, userId) : error
  })
  const member = toMember(fields)
  // SnowLuma answers for a stranger with a blank record.
  if (!member.nickname && !member.card && !member.joinTime && member.role === 'member')
    throw noSuchMember(groupId, userId)
  return member
}

/** The member as they are now, or undefined if they are not in the group. */
export async function findMember(bot: OneBot, groupId: number, userId: number): Promise<Member | undefined> {
  try {
    const member = await getMember(bot, groupId, userId, { no_cache: true })
    // SnowLuma's answer can be a minute older than its notice.
    const { account, link } = bot
    const isDemoted =
      member.role === 'admin' && link.hearsEvents && account.reported.get('admin', [groupId, userId]) === false
    return isDemoted ? { ...member, role: 'member' } : member
  } catch (error) {
    const isAbsent =
      error instanceof Refusal ? error.class === 'missing' : error instanceof Failure && error.kind === 'onebot'
    if (isAbsent) return undefined
    throw error
  }
}

export async function signIn(bot: OneBot, groupId: number): Promise<void> {
  await bot.write((await bot.dialect()).pick('set_group_sign', 'send_group_sign'), { group_id: groupId })
}

export function toMember(fields: Fields): Member {
  const muteEnd = asNumber(fields.shut_up_timestamp)
  return {
    userId: asNumber(fields.user_id),
    nickname: asText(fields.nickname),
    card: asText(fields.card),
    role: asRole(fields.role),
    title: asText(fields.title),
    level: asNumber(fields.level),
    sex: fields.sex === 'unknown' ? '' : asText(fields.sex),
    age: asNumber(fields.age),
    joinTime: asDate(fields.join_time),
    lastSentTime: asDate(fields.last_sent_time),
    // Napuketto's is in milliseconds.
    mutedUntil: asDate(muteEnd > 1e11 ? muteEnd / 1000 : muteEnd),
    isRobot: fields.is_robot === true,
  }
}
