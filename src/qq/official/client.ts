import { codeOf, Failure } from '../../core/failure.ts'
import type { Scope } from '../../core/scope.ts'
import { SECOND } from '../../core/time.ts'
import { trustedHttp } from '../../net/trusted.ts'
import type { Cancellation } from '../backend.ts'
import { DO_NOT_REPEAT, UNKNOWN_OUTCOME } from '../refusal.ts'
import { DEFAULT_TIMEOUT } from '../transport/settings.ts'
import { asNumber, asText, type Fields, parseFields } from '../values.ts'
import { reasonOf, refusalIn } from './refusal.ts'
import { apiUrlOf, type OfficialEntry, tokenUrlOf } from './settings.ts'

/** QQ gives the same token until its last minute. */
const RENEW_BEFORE = 50 * SECOND
const USUAL_LIFETIME_SECONDS = 7200
/** Errors from before a connection stood, so the request provably never left. */
const NEVER_LEFT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|ABORT_ERR|UND_ERR_CONNECT_TIMEOUT)$|CERT/

export interface CallOptions {
  cancellation?: Cancellation
  timeoutMs?: number
  /** Repeating it can do no harm, although it is no GET. */
  isHarmless?: boolean
}

interface Token {
  value: string
  renewAt: number
  endsAt: number
}

/** One JSON request to an address that the operator configured. */
export async function exchange(
  scope: Scope,
  method: string,
  url: string,
  body: object | undefined,
  { authorization = '', timeoutMs = DEFAULT_TIMEOUT, isWrite = false } = {},
): Promise<Fields> {
  const headers = { 'content-type': 'application/json', accept: 'application/json' }
  const { status, bytes } = await scope
    .use(trustedHttp)
    .request(url, {
      method,
      headers: authorization ? { ...headers, authorization } : headers,
      body: body && JSON.stringify(body),
      redirect: 'manual',
      timeoutMs,
    })
    .catch((error: unknown) => {
      if (!(error instanceof Failure)) throw error
      const kind = error.kind === 'timeout' ? 'timeout' : 'connect'
      if (!isWrite || NEVER_LEFT.test(codeOf(error.cause) ?? ''))
        throw new Failure(kind, `连不上 QQ 开放平台：${error.message}`, { hint: '检查本机的网络和代理设置' })
      throw new Failure(kind, `${error.message}，${UNKNOWN_OUTCOME}`, { hint: DO_NOT_REPEAT, outcomeUnknown: true })
    })
  const fields = parseFields(bytes.toString())
  const refusal = refusalIn(status, fields, isWrite)
  if (refusal) throw refusal
  return fields
}

/** Calls Tencent's HTTP API as one bot, and keeps its token fresh. */
export class Client {
  readonly url: string
  readonly #entry: OfficialEntry
  readonly #scope: Scope
  #token: Token | undefined
  #renewing: Promise<Token> | undefined

  constructor(entry: OfficialEntry, scope: Scope) {
    this.url = apiUrlOf(entry)
    this.#entry = entry
    this.#scope = scope
  }

  /** Throws an `ApiRefusal` when QQ says no. Only a call that was refused for its token is made again. */
  async call(method: string, path: string, body?: object, options: CallOptions = {}): Promise<Fields> {
    const { cancellation, timeoutMs = this.#entry.timeout_ms, isHarmless = method === 'GET' } = options
    for (let isRetry = false; ; isRetry = true) {
      const authorization = await this.authorization()
      cancellation?.throwIfAborted()
      try {
        return await exchange(this.#scope, method, this.url + path, body, {
          authorization,
          timeoutMs,
          isWrite: !isHarmless,
        })
      } catch (error) {
        if (isRetry || reasonOf(error) !== 'token') throw error
        this.discard(authorization)
      }
    }
  }

  /** `QQBot <token>`, as a header and the gateway both take it. */
  async authorization(): Promise<string> {
    const old = this.#token
    if (old && Date.now() < old.renewAt) return old.value
    this.#renewing ??= this.#renew().finally(() => (this.#renewing = undefined))
    try {
      return (await this.#renewing).value
    } catch (error) {
      if (old && Date.now() < old.endsAt) return old.value
      throw error
    }
  }

  /** For an authorization that QQ has refused. */
  discard(authorization: string): void {
    if (this.#token?.value === authorization) this.#token = undefined
  }

  async #renew(): Promise<Token> {
    const { app_id: appId, app_secret: clientSecret, timeout_ms: timeoutMs } = this.#entry
    const askedAt = Date.now()
    const url = tokenUrlOf(this.#entry)
    const reply = await exchange(this.#scope, 'POST', url, { appId, clientSecret }, { timeoutMs }).catch(
      (error: unknown): Fields => {
        if (reasonOf(error) === 'unoffered') return {}
        throw error
      },
    )
    const token = asText(reply.access_token)
    if (!token) throw new Failure('address', `${new URL(url).host} 没有给出令牌`, { hint: '核对 api_url 和 token_url' })
    const lifetime = (asNumber(reply.expires_in) || USUAL_LIFETIME_SECONDS) * SECOND
    const renewAt = askedAt + Math.max(lifetime - RENEW_BEFORE, lifetime / 2)
    this.#token = { value: `QQBot ${token}`, renewAt, endsAt: askedAt + lifetime }
    return this.#token
  }
}
