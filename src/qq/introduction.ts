import { configuration } from '../core/config.ts'
import { Failure } from '../core/failure.ts'
import { Scope } from '../core/scope.ts'
import { QQAccount } from './account.ts'
import type { Connection } from './backend.ts'
import { sendingSettings } from './outbox/settings.ts'
import { QQ } from './qq.ts'

/** Tests a connection, and names the implementation and the account behind it. */
export async function introduce({ api }: QQ): Promise<string> {
  const [login, version, status] = await Promise.all([api.getLogin(), api.getVersion(), api.getStatus()])
  if (status.online === false) throw new Failure('onebot', '协议端在运行，但 QQ 未登录', { hint: '到协议端重新登录' })
  return `${version.app_name} ${version.app_version}，账号 ${login.nickname}（${login.user_id}）`
}

/** The same for a connection that no account has open. */
export async function testConnection(root: Scope, connection: Connection): Promise<string> {
  const scope = new Scope(root)
  const account = new QQAccount(scope, {
    connection,
    pace: () => root.use(configuration).read(sendingSettings).sending,
  })
  scope.onClose(() => account.close())
  try {
    return await introduce(new QQ(account))
  } finally {
    await scope.close()
  }
}
