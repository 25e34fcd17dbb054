import { Failure } from '../../../core/failure.ts'
import type { QQ } from '../../qq.ts'
import { getLogin, getStatus, getVersion } from './account.ts'

/** Tests a connection, and names the implementation and the account behind it. */
export async function introduce(qq: QQ): Promise<string> {
  const [login, version, status] = await Promise.all([getLogin(qq), getVersion(qq), getStatus(qq)])
  if (status.online === false) throw new Failure('onebot', '协议端在运行，但 QQ 未登录', { hint: '到协议端重新登录' })
  return `${version.app_name} ${version.app_version}，账号 ${login.nickname}（${login.user_id}）`
}
