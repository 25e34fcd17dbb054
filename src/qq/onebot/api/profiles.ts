import { Failure } from '../../../core/failure.ts'
import type { Freshness } from '../../operations/members.ts'
import { asDate, asFields, asNumber, asRows, asText } from '../../values.ts'
import type { OneBot } from '../calls.ts'
import { ActionRefusal } from '../refusal.ts'
import { writeAndCheck } from './verdict.ts'

/** What anyone could see on the profile card. The bot's own remark for the person is left out. */
export async function getProfile(bot: OneBot, userId: number, { no_cache }: Freshness = {}) {
  const profile = await bot.readFields('get_stranger_info', { user_id: userId, no_cache })
  const nickname = asText(profile.nickname)
  if (!nickname) throw new Failure('onebot', `目标不存在：查不到 QQ ${userId} 的资料`, { hint: '核对 QQ 号' })
  return {
    user_id: userId,
    nickname,
    sex: profile.sex === 'unknown' ? '' : asText(profile.sex),
    age: asNumber(profile.age) || undefined,
    level: asNumber(profile.qq_level ?? profile.qqLevel ?? profile.level) || undefined,
    signature: asText(profile.long_nick ?? profile.sign),
    registered: asDate(profile.reg_time),
  }
}

/** `file` is `base64://`. */
export async function setAvatar(bot: OneBot, file: string): Promise<void> {
  await bot.write('set_qq_avatar', { file }, { slow: true }).catch(async (error: unknown) => {
    const hasGoodRetcode = error instanceof ActionRefusal && error.retcode === 0
    if (!hasGoodRetcode || !(await bot.quirks()).omitsStatus.includes('set_qq_avatar')) throw error
  })
}

export async function setSignature(bot: OneBot, text: string): Promise<void> {
  const action = (await bot.dialect()).pick('set_self_longnick', 'set_qq_profile')
  // SnowLuma takes an empty `longNick` for none, and then reads the other spelling.
  const spellings = { longNick: text, ...(!text && { long_nick: text }) }
  await writeAndCheck(bot, action, action === 'set_self_longnick' ? spellings : { personal_note: text })
}

/** Likes that the account has received. */
export async function getReceivedLikes(bot: OneBot, count: number) {
  const reply = await bot.readFields((await bot.quirks()).receivedLikesAction, { count })
  const votes = asFields(reply.voteInfo)
  const figure = (value: unknown) => (value === undefined ? undefined : asNumber(value))
  return {
    total: figure(votes.total_count),
    new: figure(votes.new_count),
    recent: asRows(votes.userInfos ?? reply.users).map((person) => ({
      user_id: asNumber(person.uin),
      nickname: asText(person.nick),
      count: asNumber(person.count),
      time: asDate(person.latestTime),
    })),
  }
}

export async function listOnlineClients(bot: OneBot) {
  const { clients } = await bot.readFields('get_online_clients')
  return asRows(clients).map((client) => ({ device: asText(client.device_name), kind: asText(client.device_kind) }))
}

export async function listModelNames(bot: OneBot, model?: string) {
  const { variants } = await bot.readFields('_get_model_show', { model })
  return asRows(variants).map((variant) => ({ name: asText(variant.model_show), need_pay: variant.need_pay === true }))
}

export async function addFavourite(bot: OneBot, text: string, brief: string): Promise<void> {
  await writeAndCheck(bot, 'create_collection', { rawData: text, brief })
}

export async function listFavourites(bot: OneBot, category: number, count: number) {
  const reply = await bot.readFields('get_collection_list', { category: String(category), count: String(count) })
  return asRows(asFields(reply.collectionSearchList).collectionItemList).map((item) => {
    const summary = asRows(Object.values(asFields(item.summary)))[0] ?? {}
    return {
      time: asDate(asNumber(item.collectTime) / 1000),
      author: asText(asFields(item.author).strId),
      title: asText(summary.title),
      text: asText(summary.brief ?? summary.text),
    }
  })
}
