import { codeOf, Failure } from '../core/failure.ts'
import { isRecord } from '../core/json-schema.ts'
import { type Scope, sharedService } from '../core/scope.ts'
import { MEGABYTE } from '../core/size.ts'
import { SECOND } from '../core/time.ts'
import { expectSuccess, http } from '../net/http.ts'
import { type Query, urlBelow } from '../net/url.ts'
import type { Operation } from '../qq/capabilities.ts'
import type { QQ } from '../qq/qq.ts'
import { DO_NOT_REPEAT, Refusal, UNKNOWN_OUTCOME } from '../qq/refusal.ts'
import { asNumber, asText, type Fields } from '../qq/values.ts'

/** The only hosts that cookies go to, each with the domain whose cookies it takes. */
const COOKIE_DOMAINS = {
  'qun.qq.com': 'qun.qq.com',
  'qqweb.qq.com': 'qqweb.qq.com',
  'h5.qzone.qq.com': 'qzone.qq.com',
  'up.qzone.qq.com': 'qzone.qq.com',
}

export type WebHost = keyof typeof COOKIE_DOMAINS

/** Where each host is reached. No setting leads here, so nothing but a test can send cookies elsewhere. */
export const webOrigin = sharedService('QQ web origin', () => (host: WebHost) => `https://${host}`)

export interface Credentials {
  uin: number
  skey: string
  pSkey: string
  /** The tokens that QQ's pages derive from `skey` and from `p_skey`. */
  bkn: number
  gTk: number
}

export interface WebRequest {
  path: string
  query?: Query
  headers?: Record<string, string>
  /** Either makes it a POST. */
  json?: object
  form?: Record<string, string | number>
  /** It has an effect, so a lost answer leaves the outcome unknown. */
  isWrite?: boolean
  /** Codes other than 0 that are an answer rather than a failure. */
  tolerate?: number[]
}

const TIMEOUT = 10 * SECOND
const WRITE_TIMEOUT = 30 * SECOND

export function tokenOf(key: string): number {
  let hash = 5381
  for (let index = 0; index < key.length; index++) hash = (hash * 33 + key.charCodeAt(index)) & 0x7fffffff
  return hash
}

/** QQ's own web pages, opened as the account. They are private interfaces and may change without notice. */
export class QqWeb {
  readonly #scope: Scope
  readonly #qq: QQ
  readonly #signal: AbortSignal

  constructor(scope: Scope, qq: QQ, signal: AbortSignal) {
    this.#scope = scope
    this.#qq = qq
    this.#signal = signal
  }

  /** The JSON object in the reply, whatever callback or page is wrapped around it. */
  async ask(host: WebHost, build: (credentials: Credentials) => WebRequest): Promise<Fields> {
    if (!(await this.#qq.has('getCookies'))) {
      throw new Failure('unsupported', `${(await this.#qq.implementation()).label} 不提供登录凭据，打不开 QQ 的网页`)
    }
    const cookie = await this.#qq.api.getCookies(COOKIE_DOMAINS[host])
    const cookieValue = (name: string) => new RegExp(`(?:^|;)\\s*${name}=([^;]+)`).exec(cookie)?.[1]?.trim() ?? ''
    const [skey, pSkey] = [cookieValue('skey'), cookieValue('p_skey')]
    if (!skey && !pSkey)
      throw new Failure('onebot', `协议端没有给出 ${host} 的登录凭据`, { hint: '到协议端重新登录 QQ' })
    const tokens = { bkn: tokenOf(skey || pSkey), gTk: tokenOf(pSkey || skey) }
    const request = build({ uin: await this.#qq.selfId(), skey, pSkey, ...tokens })

    // A page may echo what it was sent.
    const secrets = [skey, pSkey, cookieValue('pt4_token')].filter((secret) => secret.length >= 6)
    const text = secrets.reduce(
      (body, secret) => body.replaceAll(secret, '***'),
      await this.#send(host, cookie, request),
    )
    const reply = objectIn(text)
    if (!reply) throw lost(new Failure('service', `${host} 的回复不是预期的格式，接口可能变了`), request)
    const code = asNumber(reply.retcode) || asNumber(reply.ec) || asNumber(reply.code) || asNumber(reply.ret)
    if (code === 0 || request.tolerate?.includes(code)) return { ...reply, code }
    const said = asText(reply.message ?? reply.msg ?? reply.retmsg ?? reply.em).slice(0, 200)
    throw new Failure('service', `${host} 拒绝了请求（code=${code}${said ? `，原话：${said}` : ''}）`, {
      hint: '多半是机器人没有权限，或登录凭据已过期',
    })
  }

  async #send(host: WebHost, cookie: string, request: WebRequest): Promise<string> {
    const { path, query, headers, json, form, isWrite } = request
    const fields = form && Object.entries(form).map(([key, value]) => [key, String(value)] as [string, string])
    const body = fields ? String(new URLSearchParams(fields)) : json && JSON.stringify(json)
    const type = form ? 'application/x-www-form-urlencoded' : 'application/json'
    const reply = await this.#scope
      .use(http)
      .request(urlBelow(this.#scope.use(webOrigin)(host), path, query), {
        method: body ? 'POST' : 'GET',
        headers: { cookie, referer: `https://${host}/`, ...(body && { 'content-type': type }), ...headers },
        body,
        redirect: 'manual',
        maxBytes: 4 * MEGABYTE,
        timeoutMs: isWrite ? WRITE_TIMEOUT : TIMEOUT,
        signal: this.#signal,
      })
      .catch((error: unknown) => {
        const neverLeft =
          !(error instanceof Failure) || error.kind === 'denied' || NEVER_LEFT.includes(codeOf(error.cause) ?? '')
        throw neverLeft ? error : lost(error, request)
      })
    return expectSuccess(reply).bytes.toString()
  }
}

const NEVER_LEFT = ['ENOTFOUND', 'EAI_AGAIN', 'ECONNREFUSED']

function lost(failure: Failure, { isWrite }: WebRequest): Failure {
  if (!isWrite) return failure
  return new Failure(failure.kind, `${failure.message}，${UNKNOWN_OUTCOME}`, {
    hint: DO_NOT_REPEAT,
    outcomeUnknown: true,
  })
}

function objectIn(text: string): Fields | undefined {
  const wrapped = text.trimStart().startsWith('{') ? text : text.slice(Math.max(0, text.search(/callback\(\s*\{/i)))
  try {
    const value: unknown = JSON.parse(wrapped.slice(wrapped.indexOf('{'), wrapped.lastIndexOf('}') + 1))
    return isRecord(value) ? value : undefined
  } catch {
    return undefined
  }
}

export function unexpectedReply(what: string): Failure {
  return new Failure('service', `QQ 的回复里没有${what}，接口可能变了`)
}

/** An operation where the implementation has one, else the web. A release too old to know it has done nothing. */
export async function directlyOrByWeb<T>(
  qq: QQ,
  operation: Operation,
  directly: () => Promise<T>,
  byWeb: () => Promise<T>,
) {
  if (!(await qq.has(operation))) return byWeb()
  return directly().catch((error: unknown) => {
    if (error instanceof Refusal && error.class === 'unsupported') return byWeb()
    throw error
  })
}
