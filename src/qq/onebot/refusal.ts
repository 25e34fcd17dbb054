import { DO_NOT_REPEAT, Refusal, UNKNOWN_OUTCOME } from '../refusal.ts'
import { asNumber, asText, type Fields } from '../values.ts'
import { classify } from '../wordings.ts'
import type { Quirks } from './dialects/quirks.ts'

export const TOKEN_HINT =
  '核对令牌（ONEBOT_ACCESS_TOKEN 或 access_token）。HTTP 和 WS 是两份独立的令牌，不同时用 ONEBOT_HTTP_ACCESS_TOKEN、ONEBOT_WS_ACCESS_TOKEN 分别设置'
/** How a write is reported whose answer from QQ never came or could not be read. Each is tried on "action: wording". */
const UNANSWERED = [
  // NapCat hides why a forward failed, a timeout included. Without its packet backend it goes on to find no elements.
  /发送转发消息（res_id|_forward_msg: 消息体无法解析/,
  // SnowLuma's pipe to QQ and LLOneBot's connection, closed while a packet was under way.
  /pipe closed|qq_hook client closed|: Disconnected$/,
  /failed: no response|failed to decode SendMessageResponse/,
  // Their own requests to QQ's web pages.
  /socket hang up|ECONNRESET|Unexpected status code: 5|invalid response from qzone|(未返回|响应缺少) ?tid/,
]

/** NapCat waits out a recall that QQ refused and calls it a timeout, with QQ's verdict at the end. */
const NAPCAT_VERDICT = /Timeout: NTEvent .*\n(?=\{\s*"result": -?[1-9])/g

const RETCODE_HINTS: Record<number, string> = {
  400: '协议端不接受这些参数，对照它的原话修改',
  1200: '查看协议端的日志；原样重试多半还是失败',
  1400: '协议端不接受这些参数，对照它的原话修改',
  1403: '通常是权限不足：这个操作需要管理员或群主',
  1404: '目标不存在或协议端没有这个功能；先用 get_group_list 核对群号',
}

/** A reply that is no success, sorted by its wording. */
export class ActionRefusal extends Refusal {
  readonly retcode: number

  constructor(action: string, envelope: Fields, isWrite: boolean, retcodes: Quirks['retcodes'] = {}) {
    const retcode = asNumber(envelope.retcode)
    const wording = wordingOf(envelope)
    const { class: found, label, hint: classHint } = classify(wording, retcodes[retcode]) ?? {}
    const said = `retcode=${retcode}${wording ? `，协议端原话：${wording}` : ''}`
    const isUnanswered = isWrite && UNANSWERED.some((pattern) => pattern.test(`${action}: ${wording}`))
    const outcomeUnknown = isUnanswered || (isWrite && found === 'unknown outcome')
    const cause = isUnanswered || retcodes[retcode] ? '没有得到 QQ 的明确答复' : '在协议端超时'
    const [kind, message, hint] = isTokenRefusal(envelope)
      ? (['auth', `协议端不认这个令牌（${said}）`, TOKEN_HINT] as const)
      : outcomeUnknown
        ? (['timeout', `${action} ${cause}，${UNKNOWN_OUTCOME}（${said}）`, DO_NOT_REPEAT] as const)
        : ([
            'onebot',
            `${action} 失败${label ? `：${label}` : ''}（${said}）`,
            classHint ?? RETCODE_HINTS[retcode] ?? '看协议端的原话：多半是机器人身份不够或对象不对',
          ] as const)
    super(kind, message, { hint, class: outcomeUnknown ? 'unknown outcome' : found })
    this.retcode = retcode
  }
}

export function isSuccess(envelope: Fields): boolean {
  return envelope.status === 'ok' && envelope.retcode === 0
}

function isTokenRefusal(envelope: Fields): boolean {
  return envelope.retcode === 1401 || (envelope.retcode === 1403 && /token/i.test(wordingOf(envelope)))
}

export function wordingOf({ wording, message, msg, status }: Fields): string {
  // Lagrange puts some error texts in `status`; NapCat may append a stack trace with its host's paths.
  const texts = [wording, message, msg, status === 'failed' || status === 'ok' ? '' : status].map(asText)
  return [...new Set(texts.filter(Boolean))]
    .join(' ')
    .replace(/\n\s+at [\s\S]*/, '')
    .replace(NAPCAT_VERDICT, '')
    .slice(0, 500)
}
