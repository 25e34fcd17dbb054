import { setTimeout as sleep } from 'node:timers/promises'
import PQueue from 'p-queue'
import { configuration } from '../../core/config.ts'
import { Failure, toFailure } from '../../core/failure.ts'
import { jsonIn } from '../../core/json.ts'
import { isRecord } from '../../core/json-schema.ts'
import { logger } from '../../core/log.ts'
import { type Scope, sharedService } from '../../core/scope.ts'
import { maskSecrets } from '../../core/secrets.ts'
import { clip } from '../../core/text.ts'
import { MINUTE, SECOND } from '../../core/time.ts'
import { serviceOutcomes, WEBHOOK } from '../../net/service-outcomes.ts'
import { alertSettings } from './settings.ts'
import { DINGTALK_HOST, FEISHU_HOSTS, requestFor } from './signing.ts'

export interface Alert {
  kind: 'offline' | 'model' | 'disk' | 'switch'
  state: 'firing' | 'recovered'
  message: string
}

/** The network that took the account offline may be ours, so the tries span about half an hour. */
const RETRY_DELAYS = [SECOND, 10 * SECOND, MINUTE, 5 * MINUTE, 25 * MINUTE]
const MOST_WAITING = 50
/** "Busy" and "too fast": DingTalk's and WeCom's -1, DingTalk's two, WeCom's and Feishu's. */
const PASSING_CODES: unknown[] = [-1, 130101, 410100, 45009, 11232]
/** DingTalk's 660026 and Feishu's 9499 say this, but the latter also stands for a bad request. */
const TOO_MANY = /too many (request|message)/i
/** A missing keyword or signature: DingTalk's code, and Feishu's two. */
const SECURITY_CODES: unknown[] = [310000, 19021, 19024]
/** WeCom takes 2,048 bytes. */
const LONGEST_MESSAGE = 600

/** Chat services take only their own shape. */
export function payloadFor(url: string, alert: Alert, time: Date): object {
  const message = clip(maskSecrets(alert.message), LONGEST_MESSAGE)
  const text = `baibao：${message}`
  const { hostname } = new URL(url)
  if ([DINGTALK_HOST, 'qyapi.weixin.qq.com'].includes(hostname)) return { msgtype: 'text', text: { content: text } }
  if (FEISHU_HOSTS.includes(hostname)) return { msg_type: 'text', content: { text } }
  return { kind: alert.kind, state: alert.state, text, time: time.toISOString() }
}

/** Delivers alerts one at a time, so that a recovery never overtakes its incident. */
export class Webhook {
  readonly #scope: Scope
  readonly #closing = new AbortController()
  readonly #queue = new PQueue({ concurrency: 1 })

  constructor(scope: Scope) {
    this.#scope = scope
    scope.onClose(() => this.#closing.abort())
  }

  /** Resolves once the alert is delivered or given up, and never rejects. */
  tell(alert: Alert): Promise<void> {
    if (!this.#url || this.#queue.size + this.#queue.pending >= MOST_WAITING) return Promise.resolve()
    const time = new Date()
    return this.#queue.add(() => this.#deliver(alert, time))
  }

  get #url(): string | undefined {
    return this.#scope.use(configuration).read(alertSettings).alerts.webhook
  }

  async #deliver(alert: Alert, time: Date): Promise<void> {
    const { signal } = this.#closing
    for (let tries = 0; this.#url && !signal.aborted; tries++) {
      const delay = RETRY_DELAYS[tries]
      try {
        await this.#post(this.#url, payloadFor(this.#url, alert, time))
        return this.#scope.use(serviceOutcomes).note(WEBHOOK)
      } catch (error) {
        if (signal.aborted) return
        this.#scope.use(serviceOutcomes).note(WEBHOOK, toFailure(error))
        const willRetry = delay !== undefined && !(error instanceof Failure && error.kind === 'config')
        this.#scope.use(logger).warn(`告警没能发到 alerts.webhook${willRetry ? '，稍后重试' : ''}`, error)
        if (!willRetry) return
        await sleep(delay, undefined, { signal, ref: false }).catch(() => {})
      }
    }
  }

  /** Throws `config` for a refusal that trying again would not change. */
  async #post(address: string, payload: object): Promise<void> {
    const { trustedHttp } = await import('../../net/trusted.ts')
    const { signal } = this.#closing
    signal.throwIfAborted()
    const { secret } = this.#scope.use(configuration).read(alertSettings).alerts
    const { url, ...signed } = requestFor(address, payload, secret)
    const send = (redirect: 'follow' | 'manual') =>
      this.#scope.use(trustedHttp).request(url, {
        method: 'POST',
        ...signed,
        redirect,
        signal,
        timeoutMs: 15 * SECOND,
        maxBytes: 4096,
        truncate: true,
      })
    // Any other redirect turns the POST into a GET, whose success would hide that the alert was dropped.
    const first = await send('manual')
    const { status, bytes } = [307, 308].includes(first.status) ? await send('follow') : first
    // Chat services refuse with status 200 and a code.
    const reply = jsonIn(bytes.toString())
    const code = isRecord(reply) ? (reply.errcode ?? reply.code) : undefined
    if (status < 300 && (code === undefined || code === 0 || code === 200)) return
    const said = bytes.toString().slice(0, 200)
    const isPassing =
      status >= 500 || status === 429 || status === 408 || PASSING_CODES.includes(code) || TOO_MANY.test(said)
    throw new Failure(isPassing ? 'service' : 'config', `对方回答 HTTP ${status}：${said}`, {
      hint: hintFor(status, code),
    })
  }
}

function hintFor(status: number, code: unknown): string | undefined {
  if (status >= 300 && status < 400) return '把 alerts.webhook 改成它跳转到的地址'
  return SECURITY_CODES.includes(code)
    ? '把机器人的签名密钥写进 alerts.secret，或在它的安全设置里用关键词 baibao'
    : undefined
}

export const webhook = sharedService('webhook', (scope) => new Webhook(scope))
