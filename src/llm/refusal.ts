import { Failure } from '../core/failure.ts'
import { isRecord } from '../core/json-schema.ts'
import { SECOND } from '../core/time.ts'
import type { TokenCount } from './messages.ts'

/** Why a request failed, which decides what is tried next. Only `transient` is worth repeating. */
export type Reason = 'transient' | 'slow' | 'key' | 'balance' | 'region' | 'missing' | 'rejected'

const HINTS: Record<Reason, string> = {
  transient: '稍后再试；一直如此就检查 base_url 和网络',
  slow: '稍后再试，或调大 models.timeout_seconds',
  key: '检查 models.providers 里的 api_key',
  balance: '给这个服务商充值，或在模型列表里加一个备用模型',
  region: '用 HTTPS_PROXY 从它支持的地区访问，或换一个服务商',
  missing: '检查模型名和 base_url（兼容 OpenAI 的地址通常以 /v1 结尾）',
  rejected: '看看服务商的原话；每次都这样就检查模型名和 options',
}

export const OVERLONG =
  /request too large|context_length_exceeded|maximum context length|context window exceeds|exceeds? the (available )?context|prompt is too long/i

/** Words that say more than the status does. The first match decides. */
const WORDINGS: [Reason, RegExp][] = [
  // Gateways send these with 403, 429 or 500. Taken for anything else, they would recur for as long as the history lasts.
  ['rejected', /input was flagged|sensitive[ _]words[ _]detected|data_?inspection_?failed/i],
  ['rejected', /(input|output)[ _]\w*sensitive|content exists risk|considered high risk|敏感/i],
  ['rejected', OVERLONG],
  ['rejected', /no user query found/],
  ['balance', /AllocationQuota\.FreeTierOnly|free allocated quota exceeded/i],
  // Qwen reports its limit on tokens a minute in OpenAI's words for an empty balance.
  ['transient', /error-code#token-limit|allocated quota exceeded/i],
  ['balance', /insufficient[ _](user_)?(quota|balance)|balance is insufficient|credit balance|billing_error/i],
  ['balance', /specified API usage limits|arrearage|exceeded_current_quota|余额不足|欠费/i],
  ['region', /location is not supported|unsupported_country/i],
  ['key', /api[ _-]?key[ _](not valid|invalid|expired)|(invalid|incorrect)[ _]api[ _-]?key/i],
]
/** Gemini names its delay in the body, and sends no header. */
const RETRY_DELAY = /"retryDelay":\s*"([\d.]+)s"/
const WEB_PAGE = /^\s*<(!doctype|html|head|body|meta|title|script|div)/i
export const NOT_AN_API = '回来的是网页，不是模型接口的回复：base_url 多半少了 /v1'
const THROTTLED = /rate.?limit|too many requests|\b[TR]PM\b|限流|频繁|频率/i
const QUOTED_LENGTH = 500

export class ModelFailure extends Failure {
  readonly reason: Reason
  /** How long the provider asked us to wait, in milliseconds. */
  readonly retryAfter: number | undefined
  /** What the provider bills for a reply that was no answer. */
  tokens: TokenCount | undefined
  /** The provider's answer may be about what the request holds. A content filter comes with any status and wording. */
  mayBeContent: boolean

  constructor(reason: Reason, message: string, retryAfter?: number) {
    super('service', message, { hint: HINTS[reason] })
    this.reason = reason
    this.retryAfter = retryAfter
    this.mayBeContent = reason === 'rejected'
  }
}

/** The provider works, and will not take this request. */
export function isRejection(error: unknown): error is ModelFailure {
  return error instanceof ModelFailure && error.reason === 'rejected'
}

/** Reads an HTTP error the way providers mean it: several report a bad key or an empty balance as 400 or 429. */
export function refusalOf({ status, headers }: { status: number; headers: Record<string, string> }, body: string) {
  const message = `HTTP ${status} ${body.slice(0, QUOTED_LENGTH)}`
  const delay = delayOf(headers, body)
  const known = reasonInWords(body)
  if (known) return new ModelFailure(known, message, delay)
  if ([404, 405].includes(status) && WEB_PAGE.test(body))
    return new ModelFailure('missing', `HTTP ${status} ${NOT_AN_API}`)
  const failure = new ModelFailure(reasonOfStatus(status), message, delay)
  failure.mayBeContent ||= ![401, 402, 404].includes(status) && !delay && !THROTTLED.test(body)
  return failure
}

/** A reply with status 200 that lacks `what`. MiniMax, OpenRouter and other gateways report errors this way. */
export function missingFrom(body: unknown, what: string, otherwise: Reason = 'transient'): ModelFailure {
  const text = typeof body === 'string' ? body : String(JSON.stringify(body))
  if (WEB_PAGE.test(text)) return new ModelFailure('missing', NOT_AN_API)
  const code = isRecord(body) && isRecord(body.error) ? Number(body.error.code) : 0
  const known = reasonInWords(text)
  const reason = known ?? (code >= 400 && code < 600 ? reasonOfStatus(code) : otherwise)
  const failure = new ModelFailure(reason, `回复里没有${what}：${text.slice(0, QUOTED_LENGTH)}`)
  failure.mayBeContent ||= !known && !THROTTLED.test(text)
  return failure
}

const reasonInWords = (body: string) => WORDINGS.find(([, wording]) => wording.test(body))?.[0]

function reasonOfStatus(status: number): Reason {
  if (status === 402) return 'balance'
  if (status === 401 || status === 403) return 'key'
  if (status === 404 || status === 405) return 'missing'
  return status >= 500 || [408, 409, 429].includes(status) ? 'transient' : 'rejected'
}

function delayOf(headers: Record<string, string>, body: string): number | undefined {
  if (headers['x-should-retry'] === 'false') return Number.POSITIVE_INFINITY
  const named = headers['retry-after'] ?? RETRY_DELAY.exec(body)?.[1] ?? ''
  const milliseconds = Number.parseFloat(headers['retry-after-ms'] ?? '')
  return [milliseconds, Number.parseFloat(named) * SECOND, Date.parse(named) - Date.now()].find(Number.isFinite)
}
