import type { Agent, ClientRequest, IncomingMessage, request as sendRequest } from 'node:http'
import type { Fields } from '../../values.ts'
import { TOKEN_HINT, wordingOf } from '../refusal.ts'
import {
  addressFailure,
  type Channel,
  ChannelFailure,
  connectFailure,
  displayUrl,
  MAX_REPLY_BYTES,
  parseFields,
  timeoutFailure,
} from './channel.ts'

/** Under the 5 s after which Node's servers close an idle connection, so that a write never meets a closing one. */
const IDLE_MS = 4000

interface HttpModule {
  Agent: typeof Agent
  request: typeof sendRequest
}

export async function openHttpChannel(url: string, token: string | undefined): Promise<Channel> {
  const client = await (new URL(url).protocol === 'https:' ? import('node:https') : import('node:http'))
  return new HttpChannel(url, token, client)
}

/** On Node's own client. undici makes a call a fifth quicker, but compiling its parser slows every start. */
class HttpChannel implements Channel {
  readonly #client: HttpModule
  readonly #agent: Agent
  readonly #url: URL
  readonly #where: string
  readonly #headers: string[]

  constructor(url: string, token: string | undefined, client: HttpModule) {
    this.#client = client
    this.#agent = new client.Agent({ keepAlive: true, timeout: IDLE_MS })
    this.#url = new URL(url)
    this.#where = displayUrl(url)
    this.#headers = ['host', this.#url.host, 'content-type', 'application/json']
    if (token) this.#headers.push('authorization', `Bearer ${token}`)
  }

  request(action: string, params: object, timeoutMs: number): Promise<Fields> {
    return new Promise((resolve, reject) => {
      const request = this.#post(action, JSON.stringify(params))
      let left = false
      const fail = (failure: ChannelFailure) => {
        clearTimeout(timer)
        reject(failure)
        request.destroy()
      }
      const broke = (error: unknown) => fail(connectFailure(this.#where, error, left))
      // One timer covers connecting, the headers and the body.
      const timer = setTimeout(() => fail(timeoutFailure(this.#where, timeoutMs, left)), timeoutMs)

      request.on('error', broke).on('socket', (socket) => {
        left = !socket.connecting
        if (left) return
        socket.once('encrypted' in socket ? 'secureConnect' : 'connect', () => {
          left = true
        })
      })
      request.on('response', (response: IncomingMessage) => {
        const chunks: Buffer[] = []
        let size = 0
        response.on('error', broke).on('data', (chunk: Buffer) => {
          chunks.push(chunk)
          size += chunk.length
          if (size > MAX_REPLY_BYTES) broke('回复超过 64 MiB')
        })
        response.on('end', () => {
          clearTimeout(timer)
          const reply = this.#interpret(response.statusCode ?? 0, Buffer.concat(chunks).toString())
          if (reply instanceof ChannelFailure) reject(reply)
          else resolve(reply)
        })
      })
    })
  }

  close(): void {
    this.#agent.destroy()
  }

  #post(action: string, body: string): ClientRequest {
    const { hostname, port, pathname, search } = this.#url
    return this.#client
      .request({
        agent: this.#agent,
        method: 'POST',
        hostname: hostname.replace(/[[\]]/g, ''),
        port,
        path: `${pathname.replace(/\/$/, '')}/${encodeURIComponent(action)}${search}`,
        headers: [...this.#headers, 'content-length', String(Buffer.byteLength(body))],
      })
      .end(body)
  }

  #interpret(status: number, body: string): Fields | ChannelFailure {
    const envelope = parseFields(body)
    const hasRetcode = envelope?.retcode !== undefined
    if (status === 200 && hasRetcode) return envelope

    const wording = envelope ? wordingOf(envelope) : ''
    const observed = [
      `HTTP ${status}`,
      hasRetcode && `retcode=${envelope.retcode}`,
      wording && `协议端原话：${wording}`,
    ]
      .filter(Boolean)
      .join('，')
    if (status === 401 || status === 403) {
      return new ChannelFailure('auth', `${this.#where} 不认这个令牌（${observed}）`, TOKEN_HINT, true)
    }
    // LLOneBot answers an unknown action with 404 too, but says so.
    if (hasRetcode && (status !== 404 || /API/i.test(wording))) return envelope
    if (status >= 500) return connectFailure(this.#where, observed, true)
    return addressFailure(this.#where, observed, true)
  }
}
