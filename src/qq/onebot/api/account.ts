import { asFields, asNumber, asText } from '../../values.ts'
import type { OneBot } from '../calls.ts'

export async function getLogin(bot: OneBot) {
  const login = await bot.readFields('get_login_info')
  return { user_id: asNumber(login.user_id), nickname: asText(login.nickname) }
}

export async function getStatus(bot: OneBot) {
  const { online, good, stat } = await bot.readFields('get_status')
  const flag = (value: unknown) => (typeof value === 'boolean' ? value : undefined)
  return { online: flag(online), good: flag(good), ...asFields(stat) }
}

export async function getVersion(bot: OneBot) {
  const { app_name, app_version, protocol_version } = await bot.readFields('get_version_info')
  return { app_name: asText(app_name), app_version: asText(app_version), protocol_version: asText(protocol_version) }
}

/** Only SnowLuma has a default domain, so ours is always sent. */
export async function getCookies(bot: OneBot, domain = 'qun.qq.com'): Promise<string> {
  return asText((await bot.readFields('get_cookies', { domain })).cookies)
}

export async function getCsrfToken(bot: OneBot): Promise<number> {
  return asNumber((await bot.readFields('get_csrf_token')).token)
}

export async function canSend(bot: OneBot, kind: 'image' | 'record'): Promise<boolean> {
  return (await bot.readFields(`can_send_${kind}`)).yes === true
}
