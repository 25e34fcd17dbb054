import type { MutedMember } from '../../operations/moderation.ts'
import { displayName } from '../../roster.ts'
import { asDate, asNumber, asText } from '../../values.ts'
import type { OneBot } from '../calls.ts'
import { findMember, getMember, listMembers } from './groups.ts'

export async function listMuted(bot: OneBot, groupId: number): Promise<MutedMember[]> {
  const source = (await bot.dialect()).pick('get_group_shut_list', 'mutes in member records')
  const rows =
    source === 'get_group_shut_list'
      ? (await bot.readRows('get_group_shut_list', { group_id: groupId })).map((row) => ({
          user_id: asNumber(row.user_id ?? row.uin),
          name: asText(row.cardName) || asText(row.nickname ?? row.nick),
          until: asDate(row.shut_up_time ?? row.shutUpTime),
        }))
      : await mutedAmongMembers(bot, groupId)
  return rows.flatMap(({ until, ...row }) => (until && +until > Date.now() ? { ...row, until } : []))
}

async function mutedAmongMembers(bot: OneBot, groupId: number) {
  const members = await listMembers(bot, groupId)
  return members.map((member) => ({ user_id: member.userId, name: displayName(member), until: member.mutedUntil }))
}

/** When a member's mute ends, in epoch milliseconds: 0 if there is none, undefined if the implementation cannot say. */
export async function muteEndOf(bot: OneBot, groupId: number, userId: number): Promise<number | undefined> {
  const dialect = await bot.dialect()
  if (dialect.quirks.hasMutesOnlyCached) return Number((await getMember(bot, groupId, userId)).mutedUntil ?? 0)
  if (dialect.has('mutes in member records')) return Number((await findMember(bot, groupId, userId))?.mutedUntil ?? 0)
  if (!dialect.has('get_group_shut_list')) return undefined
  // The list lags by up to a minute.
  const heard = bot.account.reported.get('mute', [groupId, userId])
  return heard ?? Number((await listMuted(bot, groupId)).find(({ user_id }) => user_id === userId)?.until ?? 0)
}

/** Undefined if the implementation cannot say. */
export async function isEveryoneMuted(bot: OneBot, groupId: number): Promise<boolean | undefined> {
  const { wholeMuteKey } = await bot.quirks()
  if (!wholeMuteKey) return undefined
  const state = (await bot.readFields('get_group_info', { group_id: groupId }))[wholeMuteKey]
  return state === undefined ? undefined : asNumber(state) !== 0
}

export async function getAtAllRemain(bot: OneBot, groupId: number) {
  const quota = await bot.readFields('get_group_at_all_remain', { group_id: groupId })
  return {
    can_at_all: quota.can_at_all === true,
    remain_for_group: asNumber(quota.remain_at_all_count_for_group),
    remain_for_bot: asNumber(quota.remain_at_all_count_for_uin),
  }
}
