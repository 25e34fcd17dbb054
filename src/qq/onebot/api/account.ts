import type { QQ } from '../../qq.ts'
import { asFields, asNumber, asText } from '../../values.ts'

export async function getLogin(qq: QQ) {
  const login = await qq.readFields('get_login_info')
  return { user_id: asNumber(login.user_id), nickname: asText(login.nickname) }
}

export async function getStatus(qq: QQ) {
  const { online, good, stat } = await qq.readFields('get_status')
  const flag = (value: unknown) => (typeof value === 'boolean' ? value : undefined)
  return { online: flag(online), good: flag(good), ...asFields(stat) }
}

export async function getVersion(qq: QQ) {
  const { app_name, app_version, protocol_version } = await qq.readFields('get_version_info')
  return { app_name: asText(app_name), app_version: asText(app_version), protocol_version: asText(protocol_version) }
}

/** Only SnowLuma has a default domain, so ours is always sent. */
export async function getCookies(qq: QQ, domain = 'qun.qq.com'): Promise<string> {
  return asText((await qq.readFields('get_cookies', { domain })).cookies)
}

export async function getCsrfToken(qq: QQ): Promise<number> {
  return asNumber((await qq.readFields('get_csrf_token')).token)
}
