import type { Freshness, Group, Profile } from '../../operations/members.ts'
import { noSuchGroup, noSuchMember } from '../../refusal.ts'
import type { Member } from '../../roster.ts'
import { asDate, asNumber, asRole, asText, type Fields, malformedReply } from '../../values.ts'
import type { Milky } from '../calls.ts'
import { isRefusal } from '../replies.ts'

const sexOf = ({ sex }: Fields) => (sex === 'unknown' ? '' : asText(sex))

const toGroup = (group: Fields): Group => ({
  group_id: asNumber(group.group_id),
  group_name: asText(group.group_name),
  member_count: asNumber(group.member_count),
  max_member_count: asNumber(group.max_member_count),
})

const toMember = (member: Fields): Member => ({
  userId: asNumber(member.user_id),
  nickname: asText(member.nickname),
  card: asText(member.card),
  role: asRole(member.role),
  title: asText(member.title),
  level: asNumber(member.level),
  sex: sexOf(member),
  age: 0,
  joinTime: asDate(member.join_time),
  lastSentTime: asDate(member.last_sent_time),
  mutedUntil: asDate(member.shut_up_end_time),
  isRobot: false,
})

export async function listGroups(bot: Milky, { no_cache }: Freshness = {}): Promise<Group[]> {
  return (await bot.readRows('get_group_list', { no_cache }, 'groups')).map(toGroup)
}

export async function getGroup(bot: Milky, groupId: number, { no_cache }: Freshness = {}): Promise<Group> {
  return toGroup(await bot.readRecord('get_group_info', { group_id: groupId, no_cache }, 'group'))
}

export async function listMembers(bot: Milky, groupId: number, { no_cache }: Freshness = {}): Promise<Member[]> {
  if (no_cache) bot.account.roster.forget(groupId)
  const members = await bot.account.roster.members(groupId, async () => {
    const rows = await bot.readRows('get_group_member_list', { group_id: groupId, no_cache }, 'members')
    if (rows.length === 0) throw noSuchGroup(groupId)
    return rows.map(toMember)
  })
  return [...members.values()]
}

async function lookUp(bot: Milky, groupId: number, userId: number, no_cache?: boolean): Promise<Member | undefined> {
  try {
    const params = { group_id: groupId, user_id: userId, no_cache }
    const member = toMember(await bot.readRecord('get_group_member_info', params, 'member'))
    if (member.userId !== userId) throw malformedReply('get_group_member_info')
    return member
  } catch (error) {
    if (isRefusal(error, 'missing')) return undefined
    throw error
  }
}

export async function getMember(bot: Milky, groupId: number, userId: number, { no_cache }: Freshness = {}) {
  const member = await lookUp(bot, groupId, userId, no_cache)
  if (!member) throw noSuchMember(groupId, userId)
  return member
}

export function findMember(bot: Milky, groupId: number, userId: number): Promise<Member | undefined> {
  return lookUp(bot, groupId, userId, true)
}

export async function getProfile(bot: Milky, userId: number): Promise<Profile> {
  const profile = await bot.read('get_user_profile', { user_id: userId })
  return {
    user_id: userId,
    nickname: asText(profile.nickname),
    sex: sexOf(profile),
    age: asNumber(profile.age) || undefined,
    level: asNumber(profile.level) || undefined,
    signature: asText(profile.bio),
    registered: undefined,
  }
}

export async function listFriends(bot: Milky) {
  return (await bot.readRows('get_friend_list', {}, 'friends')).map((friend) => ({
    user_id: asNumber(friend.user_id),
    nickname: asText(friend.nickname),
    remark: asText(friend.remark),
  }))
}

export async function deleteFriend(bot: Milky, userId: number): Promise<void> {
  await bot.write('delete_friend', { user_id: userId })
  bot.heard.friends.delete(userId)
}

export async function sendLike(bot: Milky, userId: number, times: number): Promise<void> {
  await bot.write('send_profile_like', { user_id: userId, count: times })
}
