import { asNumber, asText, malformedReply } from '../../values.ts'
import type { Milky } from '../calls.ts'
import { isRefusal } from '../replies.ts'

export async function getLogin(bot: Milky) {
  const { uin, nickname } = await bot.read('get_login_info', {})
  if (!asNumber(uin)) throw malformedReply('get_login_info')
  return { user_id: asNumber(uin), nickname: asText(nickname) }
}

/** Milky has no status call, so both the API and the event socket are tried. */
export async function getStatus(bot: Milky) {
  try {
    await getLogin(bot)
  } catch (error) {
    if (!isRefusal(error, 'offline')) throw error
  }
  await bot.link.testSocket()
  const online = !bot.link.isLoggedOut
  return { online, good: online }
}

export async function getVersion(bot: Milky) {
  const info = await bot.read('get_impl_info', {})
  return {
    app_name: asText(info.impl_name),
    app_version: asText(info.impl_version),
    protocol_version: `Milky ${asText(info.milky_version)}`,
  }
}

/** Every implementation sends both kinds, as long as it is logged in. */
export async function canSend(bot: Milky): Promise<boolean> {
  await getLogin(bot)
  return !bot.link.isLoggedOut
}

export async function getCookies(bot: Milky, domain = 'qun.qq.com'): Promise<string> {
  return asText((await bot.read('get_cookies', { domain })).cookies)
}

export async function getCsrfToken(bot: Milky): Promise<number> {
  return asNumber((await bot.read('get_csrf_token', {})).csrf_token)
}

export async function setAvatar(bot: Milky, file: string): Promise<void> {
  await bot.write('set_avatar', { uri: file }, file.length)
}

export async function setSignature(bot: Milky, text: string): Promise<void> {
  await bot.write('set_bio', { new_bio: text })
}
