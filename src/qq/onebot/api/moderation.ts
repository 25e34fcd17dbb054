import { Failure } from '../../../core/failure.ts'
import { noSuchGroup, Refusal } from '../../refusal.ts'
import type { OneBot } from '../calls.ts'
import { findMember, getMember } from './groups.ts'

// `duration` and `enable` are always sent: left out, they mean the opposite on some implementations.

export async function mute(bot: OneBot, groupId: number, userId: number, seconds: number): Promise<void> {
  await bot.write('set_group_ban', { group_id: groupId, user_id: userId, duration: seconds })
}

export async function muteEveryone(bot: OneBot, groupId: number, enable: boolean): Promise<void> {
  await bot.write('set_group_whole_ban', { group_id: groupId, enable })
}

export async function kick(bot: OneBot, groupId: number, userId: number, rejectRejoin?: boolean): Promise<void> {
  await bot.write('set_group_kick', { group_id: groupId, user_id: userId, reject_add_request: rejectRejoin })
}

/** Where `action` would be answered `ok` for someone who is not in the group, it refuses them, or returns the member. */
async function checkMember(bot: OneBot, action: string, groupId: number, userId: number) {
  if (!(await bot.quirks()).answersBlindly.includes(action)) return undefined
  return getMember(bot, groupId, userId, { no_cache: true }).catch((error: unknown) => {
    if (!(error instanceof Refusal && error.class === 'unsupported')) throw error
  })
}

export async function setAdmin(bot: OneBot, groupId: number, userId: number, enable: boolean): Promise<void> {
  if ((await checkMember(bot, 'set_group_admin', groupId, userId))?.role === 'owner') {
    throw new Failure('param', `${userId} 是群主，不能任免`)
  }
  await bot.write('set_group_admin', { group_id: groupId, user_id: userId, enable })
}

async function checkLength(bot: OneBot, action: string, text: string): Promise<void> {
  const { label, quirks } = await bot.dialect()
  const { bytes = Infinity, characters = Infinity } = quirks.longestText[action] ?? {}
  if (Buffer.byteLength(text) <= bytes && [...text].length <= characters) return
  const most = characters < Infinity ? `${characters} 个字` : `${bytes} 字节（${Math.floor(bytes / 3)} 个汉字）`
  throw new Failure('limit', `太长了：${label} 最多接受 ${most}`, { hint: '改短一些' })
}

export async function setCard(bot: OneBot, groupId: number, userId: number, card: string): Promise<void> {
  await checkLength(bot, 'set_group_card', card)
  const { label, quirks } = await bot.dialect()
  const isOwner = (await checkMember(bot, 'set_group_card', groupId, userId))?.role === 'owner'
  if (isOwner && quirks.skipsForOwner.includes('set_group_card') && userId !== (await bot.selfId())) {
    throw new Failure('unsupported', `${label} 不能改群主的名片`)
  }
  await bot.write('set_group_card', { group_id: groupId, user_id: userId, card })
}

/** No implementation lets a title expire. Lagrange takes a duration, and ignores it. */
export async function setTitle(
  bot: OneBot,
  groupId: number,
  userId: number,
  title: string,
  seconds = 0,
): Promise<void> {
  if (seconds > 0) {
    throw new Failure('unsupported', '这个协议端只能设置永久头衔', { hint: '去掉 duration' })
  }
  await checkLength(bot, 'set_group_special_title', title)
  await checkMember(bot, 'set_group_special_title', groupId, userId)
  await bot.write('set_group_special_title', { group_id: groupId, user_id: userId, special_title: title })
}

export async function renameGroup(bot: OneBot, groupId: number, name: string): Promise<void> {
  await checkLength(bot, 'set_group_name', name)
  await bot.write('set_group_name', { group_id: groupId, group_name: name })
}

/** No implementation disbands. NapCat and Lagrange take `is_dismiss`, and only leave. */
export async function leaveGroup(bot: OneBot, groupId: number, dismiss = false): Promise<void> {
  if (dismiss) {
    throw new Failure('unsupported', '这个协议端不能解散群', { hint: '在 QQ 里解散，或去掉 is_dismiss 只退群' })
  }
  const { label, quirks } = await bot.dialect()
  if (quirks.answersBlindly.includes('set_group_leave')) {
    const self = await findMember(bot, groupId, await bot.selfId())
    if (!self) throw noSuchGroup(groupId)
    if (self.role === 'owner' && quirks.skipsForOwner.includes('set_group_leave')) {
      throw new Failure('unsupported', `机器人是群主，${label} 不能让群主退群`, { hint: '先在 QQ 里转让或解散这个群' })
    }
  }
  await bot.write('set_group_leave', { group_id: groupId })
}

/** `file` is `base64://`. */
export async function setPortrait(bot: OneBot, groupId: number, file: string): Promise<void> {
  await bot.write('set_group_portrait', { group_id: groupId, file }, { slow: true })
}

export async function allowAnonymous(bot: OneBot, groupId: number, enable: boolean): Promise<void> {
  await bot.write('set_group_anonymous', { group_id: groupId, enable })
}

export async function muteAnonymous(bot: OneBot, groupId: number, flag: string, seconds: number): Promise<void> {
  await bot.write('set_group_anonymous_ban', { group_id: groupId, anonymous_flag: flag, duration: seconds })
}
