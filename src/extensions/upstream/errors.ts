import {
  InsufficientScopeError,
  ProtocolError,
  ProtocolErrorCode,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  SseError,
} from '@modelcontextprotocol/client'
import { codeOf, Failure, messageOf } from '../../core/failure.ts'

// What an error from a service says about the call, and how to put it.

const HEADER_MISMATCH = -32020
/** What we believe of the service's tools or revision is out of date. */
const OUTDATED = [HEADER_MISMATCH, ProtocolErrorCode.UnsupportedProtocolVersion]
const WANTS_INPUT = [ProtocolErrorCode.MissingRequiredClientCapability, ProtocolErrorCode.UrlElicitationRequired]
/** Any other code, such as an internal error or a gateway's timeout, can come after the tool has acted. */
const BEFORE_RUNNING = [
  ProtocolErrorCode.ParseError,
  ProtocolErrorCode.InvalidRequest,
  ProtocolErrorCode.MethodNotFound,
  ProtocolErrorCode.InvalidParams,
  ...OUTDATED,
]
/** The older transport gives the status of a POST only in words. */
const POST_FAILED = /^Error POSTing to endpoint(?: \(HTTP (\d+)\))?: /

const hasCode = (error: unknown, codes: number[]) => error instanceof ProtocolError && codes.includes(error.code)
const sdkCodeOf = (error: unknown) => (error instanceof SdkError ? error.code : undefined)
const wantsInput = (error: unknown) =>
  hasCode(error, WANTS_INPUT) || sdkCodeOf(error) === SdkErrorCode.CapabilityNotSupported

export function statusOf(error: unknown): number | undefined {
  if (error instanceof SdkHttpError) return error.status
  if (error instanceof SseError) return error.code
  if (error instanceof InsufficientScopeError) return 403
  return error instanceof ProtocolError ? undefined : Number(POST_FAILED.exec(messageOf(error))?.[1]) || undefined
}

/** No tool saw the request, and a new connection may take it. Servers answer a stale session with 404, or with 400. */
export function neverRan(error: unknown): boolean {
  const status = statusOf(error)
  const isStale = status === 404 || (status === 400 && /session|protocol version/i.test(messageOf(error)))
  return isStale || hasCode(error, OUTDATED) || (error instanceof Failure && codeOf(error.cause) === 'ECONNREFUSED')
}

/** The service itself turned the call down. */
export const wasRefused = (error: unknown) =>
  hasCode(error, BEFORE_RUNNING) || wantsInput(error) || (statusOf(error) ?? 500) < 500

export function explain(error: unknown): Failure {
  if (error instanceof Failure) return error
  const status = statusOf(error)
  const words = messageOf(error).replace(POST_FAILED, '').slice(0, 1000)
  if (status) {
    const hint = status === 401 || status === 403 ? '核对 headers 里的凭据；baibao 不支持 OAuth 登录' : undefined
    return new Failure('service', `对方回答 HTTP ${status}：${words.slice(0, 200)}`, { hint })
  }
  if (wantsInput(error)) {
    return new Failure('service', `对方要向用户追问、借用模型或读取目录，baibao 不支持：${words.slice(0, 200)}`)
  }
  if (sdkCodeOf(error) === SdkErrorCode.RequestTimeout) return new Failure('timeout', '对方没有及时回答')
  const isCut = sdkCodeOf(error) === SdkErrorCode.ConnectionClosed
  return new Failure('service', isCut ? '连接断开了' : words, { cause: error })
}
