import { codeOf, Failure, type FailureKind, messageOf } from '../../../core/failure.ts'
import type { Fields } from '../../values.ts'

export const MAX_REPLY_BYTES = 64 * 1024 * 1024

/** One way of reaching the implementation. It returns the reply's envelope without judging it. */
export interface Channel {
  request(action: string, params: object, timeoutMs: number): Promise<Fields>
  close(): unknown
}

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
  const hint = '确认协议端没有卡住，或调大 ONEBOT_TIMEOUT_MS（config.yaml 里是 timeout_ms）'
  return new ChannelFailure('timeout', `${where} 在 ${timeoutMs} 毫秒内没有回应`, hint, left)
}

export function addressFailure(where: string, observed: string, left: boolean): ChannelFailure {
  const hint = '核对地址的路径与协议端的设置一致，HTTP 和 WS 的端口没有填反'
  return new ChannelFailure('address', `${where} 不是 OneBot 接口（${observed}）`, hint, left)
}

export function parseFields(text: string): Fields | undefined {
  try {
    const value: unknown = JSON.parse(text)
    return typeof value === 'object' && value !== null ? (value as Fields) : undefined
  } catch {
    return undefined
  }
}
