import { definitionOf } from '../dialect-names.ts'
import { NO_DATA } from '../envelopes.ts'
import type { Qq } from '../qq.ts'
import type { Actions } from './action.ts'
import { personOf } from './lookups.ts'

const CSRF_TOKEN = 123456789
const NAPCAT_PROFILE = {
  birthday_year: 0,
  birthday_month: 0,
  birthday_day: 0,
  age: 0,
  phone_num: '-',
  email: '',
  category_id: 0,
  sex: 'unknown',
  level: 0,
}

const cookiesOf = (qq: Qq) => `uin=o${qq.selfId}; skey=SIMULATED; p_skey=SIMULATED`

export const accountActions: Actions = {
  get_login_info: (_params, qq) => ({ user_id: qq.selfId, nickname: qq.world.self.nickname }),

  get_status: (_params, qq) => (qq.is('snowluma', 'lagrange', 'napuketto') ? qq.status : { ...qq.status, stat: {} }),

  get_version_info: (_params, qq) => ({
    app_name: definitionOf(qq.dialect).appName,
    protocol_version: 'v11',
    ...qq.pick<object>({
      default: { app_version: '1.11.1-node' },
      napcat: { app_version: '4.18.19' },
      llonebot: { app_version: '8.1.7' },
      napuketto: { app_version: '0.0.18' },
      lagrange: { app_version: '0.0.3', nt_protocol: 'Linux' },
      'go-cqhttp': { app_version: '1.2.0', go_cqhttp: true },
    }),
  }),

  set_restart: (_params, qq) => (qq.is('snowluma') ? qq.refuse('not supported') : NO_DATA),

  can_send_image: () => ({ yes: true }),
  can_send_record: () => ({ yes: true }),

  get_friend_list: (_params, qq) =>
    Array.from(qq.world.friends.values(), ({ userId, nickname, remark }) => ({
      user_id: userId,
      nickname,
      remark: qq.is('napuketto') ? undefined : remark,
      ...(qq.is('napcat') && NAPCAT_PROFILE),
    })),

  get_stranger_info(params, qq) {
    const { userId, nickname } = personOf(params, qq)
    return { user_id: userId, nickname, sex: 'unknown', age: 0 }
  },

  get_cookies: (_params, qq) => ({
    cookies: cookiesOf(qq),
    ...(qq.is('napcat', 'llonebot') && { bkn: String(CSRF_TOKEN) }),
  }),

  get_csrf_token: () => ({ token: CSRF_TOKEN }),

  get_credentials: (_params, qq) => ({
    cookies: cookiesOf(qq),
    ...(qq.is('snowluma', 'napcat') && { token: CSRF_TOKEN }),
    ...(!qq.is('napcat') && { csrf_token: CSRF_TOKEN }),
  }),
}
