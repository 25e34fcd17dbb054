import { Dialler } from '../../transport/dialler.ts'
import { ChannelFailure, connectFailure, displayUrl } from '../../transport/failures.ts'
import type { Fields } from '../../values.ts'
import { TOKEN_HINT } from '../refusal.ts'
import { addressFailure, type Channel } from './channel.ts'
import { type SocketObserver, SocketSession } from './socket.ts'

/** Calls and events over a WebSocket that we dial. */
export class ForwardSocket extends Dialler<SocketSession> implements Channel {
  constructor(url: string, token: string | undefined, timeoutMs: number, observer: SocketObserver) {
    const where = displayUrl(url)
    super({
      url,
      token,
      timeoutMs,
      explainStatus: (status) => handshakeFailure(where, status),
      onLost: (reason) => observer.onClosed(reason),
      begin: (socket, stream) =>
        new SocketSession(socket, stream, where, {
          onEvent: (event) => observer.onEvent(event),
          onClosed: (reason) => this.lost(reason),
          onReady: () => {
            this.proved()
            observer.onReady()
          },
        }),
    })
  }

  request(action: string, params: object, timeoutMs: number): Promise<Fields> {
    return (
      this.session?.request(action, params, timeoutMs) ??
      this.connect().then((session) => session.request(action, params, timeoutMs))
    )
  }

  drop(why: string): void {
    this.session?.close(why)
  }
}

function handshakeFailure(where: string, status: number): ChannelFailure {
  const observed = `WS 握手得到 HTTP ${status}`
  if (status === 401 || status === 403) {
    return new ChannelFailure('auth', `${where} 不认这个令牌（${observed}）`, TOKEN_HINT, false)
  }
  return status >= 500 ? connectFailure(where, observed, false) : addressFailure(where, observed, false)
}
