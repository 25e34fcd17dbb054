import { Readable } from 'node:stream'
import type { Dispatcher } from 'undici'
import { codeOf, Failure, messageOf } from '../core/failure.ts'
import { MEGABYTE } from '../core/size.ts'
import { SECOND } from '../core/time.ts'
import { unlessAborted } from './abort.ts'
import { ACCEPTED_ENCODINGS, capped, decompressed, TooLarge } from './body.ts'
import type { Limits, Reply, ReplyHead, RequestOptions, StreamedReply } from './exchange.ts'
import { fetchThrough } from './fetch.ts'
import type { ConnectionPool } from './pool.ts'
import { type Hop, redirectOf } from './redirects.ts'
import { parseHttpUrl } from './url.ts'

export const BROWSER_USER_AGENT =
  'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36'

const MOST_REDIRECTS = 8
const MANAGED_HEADER = /^(host|connection|keep-alive|upgrade|expect|te|transfer-encoding|content-length|proxy-.*)$/
const NETWORK_ERRORS: Record<string, string> = {
  ENOTFOUND: '找不到这个域名',
  EAI_AGAIN: '域名解析失败',
  ECONNREFUSED: '连接被拒绝',
  ECONNRESET: '连接被重置',
  UND_ERR_SOCKET: '连接中途断开',
  ETIMEDOUT: '连接超时',
  ABORT_ERR: '连接超时',
  Z_DATA_ERROR: '压缩数据已损坏',
}

/** HTTP with limits. `poolFor` decides, hop by hop, whether the address guard applies. */
export class HttpClient {
  readonly #poolFor: (url: URL, first: URL) => ConnectionPool
  readonly #userAgent: string

  constructor(poolFor: (url: URL, first: URL) => ConnectionPool, userAgent = 'baibao') {
    this.#poolFor = poolFor
    this.#userAgent = userAgent
  }

  /** The whole reply. With `truncate`, a body past `maxBytes` is cut instead of refused. */
  async request(url: string | URL, options: RequestOptions & { truncate?: boolean } = {}): Promise<Reply> {
    const { body, setCookies: _, ...head } = await this.#open(url, options)
    const chunks: Buffer[] = []
    try {
      for await (const chunk of body.chunks(options.truncate)) chunks.push(chunk)
      return { ...head, bytes: Buffer.concat(chunks), truncated: false }
    } catch (error) {
      if (options.truncate && error instanceof TooLarge)
        return { ...head, bytes: Buffer.concat(chunks), truncated: true }
      throw error
    }
  }

  /** Resolves once the headers are in. */
  async stream(url: string | URL, options: RequestOptions = {}): Promise<StreamedReply> {
    const { body, ...head } = await this.#open(url, options)
    const chunks = body.chunks()
    const stream = new Readable({
      read() {
        chunks.next().then(
          ({ value, done }) => this.push(done ? null : value),
          (error) => this.destroy(error),
        )
      },
      destroy(error, done) {
        body.release()
        done(error)
      },
    })
    return { ...head, body: stream }
  }

  /** A standard `fetch` within these limits. It rejects with a `Failure`, or with the reason of an abort. */
  fetchWithin(limits: Limits = {}): typeof fetch {
    return (input, init) => fetchThrough((url, options) => this.stream(url, { ...limits, ...options }), input, init)
  }

  async #open(target: string | URL, options: RequestOptions) {
    const { maxBytes = 10 * MEGABYTE, timeoutMs = 30 * SECOND, signal } = options
    signal?.throwIfAborted()
    const first = parseHttpUrl(target)
    let hop = this.#firstHop(first, options)

    const exchange = new AbortController()
    const cancel = () => exchange.abort(signal?.reason)
    const expire = () => exchange.abort(new Failure('timeout', `${hop.url.host} 在 ${timeoutMs / SECOND} 秒内没有答完`))
    const timer = Number.isFinite(timeoutMs) ? setTimeout(expire, timeoutMs).unref() : undefined
    signal?.addEventListener('abort', cancel)
    let reply: Dispatcher.ResponseData | undefined
    const release = () => {
      clearTimeout(timer)
      signal?.removeEventListener('abort', cancel)
      reply?.body.destroy()
    }
    const explain = (error: unknown) =>
      exchange.signal.aborted ? exchange.signal.reason : networkFailure(error, hop.url.host)

    try {
      for (let redirects = 0; ; redirects++) {
        reply = await send(this.#poolFor(hop.url, first), hop, exchange.signal)
        const next = options.redirect === 'manual' ? undefined : redirectOf(hop, reply.statusCode, reply.headers)
        if (!next) break
        reply.body.destroy()
        if (redirects === MOST_REDIRECTS)
          throw new Failure('service', `${first.host} 跳转了 ${MOST_REDIRECTS} 次还没有停`)
        hop = next
      }
    } catch (error) {
      release()
      throw explain(error)
    }

    const headers = Object.fromEntries(
      Object.entries(reply.headers).map(([name, value]) => [name, [value].flat().join(', ')]),
    )
    const decoded = decompressed(reply.body, headers['content-encoding'])
    if (decoded) for (const name of ['content-encoding', 'content-length']) delete headers[name]
    const source = decoded ?? reply.body
    async function* chunks(wantsStart = false): AsyncGenerator<Buffer> {
      try {
        const isAnnouncedTooLarge = hop.method !== 'HEAD' && Number(headers['content-length']) > maxBytes
        if (isAnnouncedTooLarge && !wantsStart) throw new TooLarge(hop.url, maxBytes)
        yield* capped(source, maxBytes, hop.url)
      } catch (error) {
        throw explain(error)
      } finally {
        release()
      }
    }
    const setCookies = [reply.headers['set-cookie'] ?? []].flat()
    return { url: hop.url.href, status: reply.statusCode, headers, setCookies, body: { chunks, release } }
  }

  #firstHop(url: URL, { method = 'GET', headers = {}, body }: RequestOptions): Hop {
    if (url.username || url.password) {
      throw new Failure('denied', '网址里不能带用户名或密码', { hint: '需要认证时改用 Authorization 请求头' })
    }
    const given = Object.entries(headers)
      .map(([name, value]) => [name.toLowerCase(), value] as const)
      .filter(([name]) => !MANAGED_HEADER.test(name))
    const usual = { 'user-agent': this.#userAgent, accept: '*/*' }
    return {
      url,
      method: method.toUpperCase(),
      headers: { ...usual, ...Object.fromEntries(given), 'accept-encoding': ACCEPTED_ENCODINGS },
      body,
    }
  }
}

/** Throws a `service` failure unless the status is 2xx. */
export function expectSuccess<T extends ReplyHead>(reply: T): T {
  if (reply.status >= 200 && reply.status < 300) return reply
  if ('body' in reply && reply.body instanceof Readable) reply.body.destroy()
  throw new Failure('service', `${new URL(reply.url).host} 回答 HTTP ${reply.status}`)
}

async function send(pool: ConnectionPool, { url, ...request }: Hop, signal: AbortSignal) {
  const agent = await pool.agent()
  signal.throwIfAborted()
  const replying = agent.request({
    ...request,
    origin: url.origin,
    path: url.pathname + url.search,
    signal,
    highWaterMark: MEGABYTE,
  })
  // undici notices an abort only once it has a connection.
  const reply = await unlessAborted(replying, signal)
  // Destroying an unread body raises an error, which no reader is there to catch.
  reply.body.on('error', () => {})
  return reply
}

/** What went wrong on the way to `host`, in words. */
export function networkFailure(cause: unknown, host: string): Failure {
  if (cause instanceof Failure) return cause
  const code = codeOf(cause) ?? ''
  if (code === 'UND_ERR_INVALID_ARG') return new Failure('param', `请求无效：${messageOf(cause)}`, { cause })
  const why = /CERT|SIGNATURE/.test(code) ? `证书不可信（${code}）` : NETWORK_ERRORS[code] || code || messageOf(cause)
  return new Failure('service', `访问 ${host} 失败：${why}`, { cause })
}
