import type { Agent, ClientRequest, IncomingMessage, request as sendRequest } from 'node:http'
import { type ChannelFailure, connectFailure, displayUrl, MAX_REPLY_BYTES, timeoutFailure } from './failures.ts'

/** Under the 5 s after which Node's servers close an idle connection, so that a write never meets a closing one. */
const IDLE_MS = 4000

interface HttpModule {
  Agent: typeof Agent
  request: typeof sendRequest
}

export interface Reply {
  status: number
  body: string
}

export async function openPoster(url: string, token: string | undefined): Promise<Poster> {
  const client = await (new URL(url).protocol === 'https:' ? import('node:https') : import('node:http'))
  return new Poster(url, token, client)
}

/** Posts JSON, on Node's own client. undici makes a call a fifth quicker, but compiling its parser slows every start. */
export class Poster {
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

  /** `path` is below the address. Rejects with a `ChannelFailure` when no whole reply comes. */
  post(path: string, params: object, timeoutMs: number): Promise<Reply> {
    return new Promise((resolve, reject) => {
      const request = this.#send(path, JSON.stringify(params))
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
          resolve({ status: response.statusCode ?? 0, body: Buffer.concat(chunks).toString() })
        })
      })
    })
  }

  close(): void {
    this.#agent.destroy()
  }

  #send(path: string, body: string): ClientRequest {
    const { hostname, port, pathname, search } = this.#url
    return this.#client
      .request({
        agent: this.#agent,
        method: 'POST',
        hostname: hostname.replace(/[[\]]/g, ''),
        port,
        path: `${pathname.replace(/\/$/, '')}/${path}${search}`,
        headers: [...this.#headers, 'content-length', String(Buffer.byteLength(body))],
      })
      .end(body)
  }
}
