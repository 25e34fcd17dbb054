import { Failure } from '../../../core/failure.ts'
import type { MutedMember } from '../../operations/moderation.ts'
import { noSuchMember, Refusal } from '../../refusal.ts'
import { displayName } from '../../roster.ts'
import type { Milky } from '../calls.ts'
import { findMember, listMembers } from './members.ts'

// Every switch and duration is always sent: left out, it means the opposite.

export async function mute(bot: Milky, groupId: number, userId: number, seconds: number): Promise<void> {
  await bot.write('set_group_member_mute', { group_id: groupId, user_id: userId, duration: seconds })
}

export async function muteEveryone(bot: Milky, groupId: number, enable: boolean): Promise<void> {
  await bot.write('set_group_whole_mute', { group_id: groupId, is_mute: enable })
}

export async function listMuted(bot: Milky, groupId: number): Promise<MutedMember[]> {
  return (await listMembers(bot, groupId, { no_cache: true })).flatMap((member) => {
    const until = member.mutedUntil
    return until && +until > Date.now() ? { user_id: member.userId, name: displayName(member), until } : []
  })
}

export async function muteEndOf(bot: Milky, groupId: number, userId: number): Promise<number> {
  return Number((await findMember(bot, groupId, userId))?.mutedUntil ?? 0)
}

export async function kick(bot: Milky, groupId: number, userId: number, rejectRejoin = false): Promise<void> {
  const params = { group_id: groupId, user_id: userId, reject_add_request: rejectRejoin }
  if (!(await bot.dialect()).reversesKick) return void (await bot.write('kick_group_member', params))
  if (!(await findMember(bot, groupId, userId))) throw noSuchMember(groupId, userId)
  await bot.write('kick_group_member', params).catch((error: unknown) => {
    if (!(error instanceof Refusal) || error.class === 'offline') throw error
  })
  await bot.confirm('kick_group_member', async () => !(await findMember(bot, groupId, userId)))
}

export async function setAdmin(bot: Milky, groupId: number, userId: number, enable: boolean): Promise<void> {
  const api = 'set_group_member_admin'
  const isBlind = (await bot.dialect()).blind.includes(api)
  await bot.write(api, { group_id: groupId, user_id: userId, is_set: enable })
  const role = enable ? 'admin' : 'member'
  if (isBlind) await bot.confirm(api, async () => (await findMember(bot, groupId, userId))?.role === role)
}

export async function setCard(bot: Milky, groupId: number, userId: number, card: string): Promise<void> {
  const api = 'set_group_member_card'
  const isBlind = (await bot.dialect()).blind.includes(api)
  await bot.write(api, { group_id: groupId, user_id: userId, card })
  if (!isBlind) return
  await bot.confirm(api, async () => {
    const member = await findMember(bot, groupId, userId)
    // A card that was cleared may be reported as the nickname.
    return member !== undefined && displayName(member) === (card || member.nickname)
  })
}

export async function setTitle(bot: Milky, groupId: number, userId: number, title: string, seconds = 0): Promise<void> {
  if (seconds > 0) throw new Failure('unsupported', 'Milky 只能设置永久头衔', { hint: '去掉 duration' })
  await bot.write('set_group_member_special_title', { group_id: groupId, user_id: userId, special_title: title })
}

export async function renameGroup(bot: Milky, groupId: number, name: string): Promise<void> {
  await bot.write('set_group_name', { group_id: groupId, new_group_name: name })
}

export async function setPortrait(bot: Milky, groupId: number, file: string): Promise<void> {
  await bot.write('set_group_avatar', { group_id: groupId, image_uri: file }, file.length)
}

export async function leaveGroup(bot: Milky, groupId: number, dismiss = false): Promise<void> {
  if (dismiss) throw new Failure('unsupported', 'Milky 不能解散群', { hint: '在 QQ 里解散，或去掉 is_dismiss 只退群' })
  await bot.write('quit_group', { group_id: groupId })
}
