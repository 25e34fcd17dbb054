import { codeOf, Failure, type FailureKind, messageOf } from '../../core/failure.ts'
import { DO_NOT_REPEAT, UNKNOWN_OUTCOME } from '../refusal.ts'

export const MAX_REPLY_BYTES = 64 * 1024 * 1024

/** No envelope came back. `left` is false only when the request provably never went out. */
export class ChannelFailure extends Failure {
  readonly left: boolean

  constructor(kind: FailureKind, message: string, hint: string, left: boolean) {
    super(kind, message, { hint })
    this.left = left
  }
}

/** An address without the parts that may hold a credential. */
export function displayUrl(url: string): string {
  const { protocol, host, pathname } = new URL(url)
  return `${protocol}//${host}${pathname === '/' ? '' : pathname}`
}

export function connectFailure(where: string, error: unknown, left: boolean): ChannelFailure {
  const cause = codeOf(error) ?? messageOf(error)
  const message = left ? `与 ${where} 的连接中断（${cause}）` : `连不上 ${where}（${cause}）`
  return new ChannelFailure('connect', message, '确认协议端在运行、对应的服务已开启，地址和端口没写错', left)
}

export function timeoutFailure(where: string, timeoutMs: number, left: boolean): ChannelFailure {
  const hint = '确认协议端没有卡住，或调大 config.yaml 里的 timeout_ms（OneBot 也可以用 ONEBOT_TIMEOUT_MS）'
  return new ChannelFailure('timeout', `${where} 在 ${timeoutMs} 毫秒内没有回应`, hint, left)
}

/** For a write that left, and to which no answer came. */
export function unknownOutcome(action: string, failure: ChannelFailure): Failure {
  const hint = `${DO_NOT_REPEAT}。${failure.hint}`
  return new Failure(failure.kind, `${action} 已发出，但${failure.message}，${UNKNOWN_OUTCOME}`, {
    hint,
    outcomeUnknown: true,
  })
}
