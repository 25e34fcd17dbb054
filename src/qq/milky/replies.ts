import { DO_NOT_REPEAT, Refusal, type RefusalClass, UNKNOWN_OUTCOME } from '../refusal.ts'
import { ChannelFailure, connectFailure } from '../transport/failures.ts'
import type { Reply } from '../transport/poster.ts'
import { asFields, asNumber, asText, type Fields, parseFields } from '../values.ts'
import { classify } from '../wordings.ts'

const BAD_PARAMETERS = -400
const LONGEST_WORDING = 500

/** Where these are unknown, the address is wrong. */
const ALWAYS_SERVED = ['get_login_info', 'get_impl_info']

/** A word that `classify` knows for each retcode that has a fixed meaning. The last two are Napuketto's. */
const MEANINGS: Record<number, string> = { '-403': '未登录', '-404': '不存在', '-405': '权限', '-504': '超时' }

/** An exception inside the implementation may have come after QQ acted. */
const LOST_CONTACT = /socket hang up|ECONNRESET|disconnected|no response/i

export function tokenRefused(where: string, observed: string, left: boolean): ChannelFailure {
  const hint = '核对 config.yaml 里 milky 的 access_token，要与协议端 Milky 设置里的令牌一致'
  return new ChannelFailure('auth', `${where} 不认这个令牌（${observed}）`, hint, left)
}

export function notMilky(where: string, observed: string, left: boolean): ChannelFailure {
  const hint = '核对端口和路径前缀：url 不带 /api，也不能填 OneBot 或 WebUI 的端口'
  return new ChannelFailure('address', `${where} 不是 Milky 接口（${observed}）`, hint, left)
}

export const isRefusal = (error: unknown, ...classes: RefusalClass[]): error is Refusal =>
  error instanceof Refusal && classes.some((each) => each === error.class)

/** The implementation threw. HTTP 500 is outside the protocol, and says nothing of what QQ did. */
export class Crash extends Refusal {
  constructor(api: string, isWrite: boolean) {
    const said = `${api} 在协议端出错（HTTP 500）`
    if (isWrite) super('onebot', `${said}，${UNKNOWN_OUTCOME}`, { class: 'unknown outcome', hint: DO_NOT_REPEAT })
    else super('onebot', said, { hint: '查看协议端的日志' })
  }
}

/** Returns the reply's `data`. */
export function dataOf({ status, body }: Reply, call: { where: string; api: string; isWrite: boolean }): Fields {
  const { where, api, isWrite } = call
  const envelope = parseFields(body)
  const wording = asText(envelope.message)
    .replace(/\n\s+at [\s\S]*/, '')
    .replace(/base64:\/\/[\w+/=]+/g, 'base64://…')
    .slice(0, LONGEST_WORDING)
  const quoted = wording ? `，协议端原话：${wording}` : ''
  const observed = `HTTP ${status}${quoted}`
  if (status === 401 || status === 403) throw tokenRefused(where, observed, true)
  if (status === 404 && !ALWAYS_SERVED.includes(api)) {
    const hint = '升级协议端；若所有调用都这样，检查 url 是否多写了路径'
    throw new Refusal('unsupported', `协议端没有 ${api}（${observed}）`, { class: 'unsupported', hint })
  }
  if (status === 500) throw new Crash(api, isWrite)
  if (status > 500) throw connectFailure(where, observed, true)
  if (status !== 200 || typeof envelope.retcode !== 'number') throw notMilky(where, observed, true)
  if (envelope.status === 'ok' && envelope.retcode === 0) return asFields(envelope.data)
  const retcode = asNumber(envelope.retcode)
  // OneBot implementations answer a path that they do not know in a like envelope.
  if (retcode > 0 && ALWAYS_SERVED.includes(api) && classify(wording)?.class === 'unsupported') {
    throw notMilky(where, `retcode=${retcode}${quoted}`, true)
  }
  throw refusalOf(api, retcode, wording, `retcode=${retcode}${quoted}`, isWrite)
}

function refusalOf(api: string, retcode: number, wording: string, said: string, isWrite: boolean): Refusal {
  if (retcode === BAD_PARAMETERS) {
    return new Refusal('onebot', `${api} 失败（${said}）`, { hint: '协议端不接受这些参数，对照它的原话修改' })
  }
  const found = classify(MEANINGS[retcode] ?? wording)
  if (isWrite && (found?.class === 'unknown outcome' || LOST_CONTACT.test(wording))) {
    const message = `${api} 没有得到 QQ 的明确答复，${UNKNOWN_OUTCOME}（${said}）`
    return new Refusal('timeout', message, { class: 'unknown outcome', hint: DO_NOT_REPEAT })
  }
  const hint = found?.hint ?? '看协议端的原话：多半是机器人身份不够或对象不对'
  return new Refusal('onebot', `${api} 失败${found ? `：${found.label}` : ''}（${said}）`, {
    class: found?.class,
    hint,
  })
}
