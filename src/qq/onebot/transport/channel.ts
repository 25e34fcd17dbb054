import { ChannelFailure } from '../../transport/failures.ts'
import type { Fields } from '../../values.ts'

/** One way of reaching the implementation. It returns the reply's envelope without judging it. */
export interface Channel {
  request(action: string, params: object, timeoutMs: number): Promise<Fields>
  close(): unknown
}

export function addressFailure(where: string, observed: string, left: boolean): ChannelFailure {
  const hint = '核对地址的路径与协议端的设置一致，HTTP 和 WS 的端口没有填反'
  return new ChannelFailure('address', `${where} 不是 OneBot 接口（${observed}）`, hint, left)
}
