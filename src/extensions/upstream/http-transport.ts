import {
  type JSONRPCMessage,
  SdkError,
  SdkErrorCode,
  StreamableHTTPClientTransport,
  type StreamableHTTPClientTransportOptions,
} from '@modelcontextprotocol/client'

type SendOptions = Parameters<StreamableHTTPClientTransport['send']>[1]

/**
 * Ties each tool request to its HTTP exchange. With the client's own transport, a call whose stream is cut waits for
 * its timeout, and one that is cancelled by notification holds its socket for ever, since it is never answered.
 */
export class HttpTransport extends StreamableHTTPClientTransport {
  readonly #unanswered = new Map<string, { hangUp(): void; settle(): void }>()

  constructor(url: URL, options: StreamableHTTPClientTransportOptions) {
    super(url, options)
    // The client keeps a listener that it finds, and calls it before its own.
    this.onmessage = (message) => {
      if (!('method' in message)) this.#unanswered.get(String(message.id))?.settle()
    }
  }

  /** For a tool request, it settles with the answer. The client fails the request if it rejects. */
  override async send(message: JSONRPCMessage, options?: SendOptions): Promise<void> {
    const method = 'method' in message ? message.method : ''
    if (method === 'notifications/cancelled' && 'params' in message) {
      return super.send(message, options).finally(this.#unanswered.get(String(message.params?.requestId))?.hangUp)
    }
    if (!method.startsWith('tools/') || !('id' in message)) return super.send(message, options)

    const exchange = new AbortController()
    const requestSignal = options?.requestSignal ?? exchange.signal
    await new Promise<void>((settle, reject) => {
      this.#unanswered.set(String(message.id), { hangUp: () => exchange.abort(), settle })
      requestSignal.addEventListener('abort', () => settle())
      const onRequestStreamEnd = () => reject(new SdkError(SdkErrorCode.ConnectionClosed, 'Connection closed'))
      super.send(message, { ...options, requestSignal, onRequestStreamEnd }).catch(reject)
    }).finally(() => this.#unanswered.delete(String(message.id)))
  }
}
