import { randomUUID, sign } from 'node:crypto'
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { Failure } from '../../../core/failure.ts'
import { shortIdOf } from '../../../core/open-id.ts'
import type { Disposer } from '../../../core/scope.ts'
import { isSameSecret } from '../../../core/server.ts'
import { groupChat } from '../../chat.ts'
import { officialConnection } from '../../official/protocol.ts'
import { signingKeyOf } from '../../official/webhook.ts'
import { asFields, type Fields, parseFields } from '../../values.ts'
import { MEBIBYTE } from '../bounded.ts'
import { defaultWorld } from '../default-world.ts'
import { type Happening, type PendingRequest, report } from '../happenings.ts'
import { Player, type PlayerOptions } from '../player.ts'
import { JSON_TYPE, listen, readBody, respond, serveMedia, stopServing, targetOf } from '../serving.ts'
import { resolve } from './endpoints.ts'
import { EVENTS, type Event, eventOf } from './events.ts'
import { Gateway } from './gateway.ts'
import { Denial, inBeijing, Platform, type Switches, simulatedOpenId, USUAL_SWITCHES } from './platform.ts'
import { Portal } from './portal.ts'

export interface OfficialOptions extends PlayerOptions {
  /** By default they are as for a new bot: it hears only mentions, and may not speak unprompted. */
  switches?: Partial<Switches>
  heartbeatMs?: number
}

type Outcome = [status: number, body: unknown]

const errorOf = (code: number, message: string) => ({ code, err_code: code, message, trace_id: randomUUID() })

/** Tencent's bot API on one port: tokens, calls, the gateway, media and QR binding. */
export class OfficialPlayer extends Player {
  readonly platform: Platform
  readonly switches: Switches
  readonly gateway: Gateway
  readonly portal: Portal
  readonly #port: number | undefined
  readonly #http: Server
  readonly #webhooks = new Set<string>()

  constructor({ world, selfId, token, httpPort, switches, heartbeatMs = 41_250 }: OfficialOptions) {
    super(world ?? defaultWorld({ selfId }), token || 'simulated-app-secret')
    this.switches = { ...USUAL_SWITCHES, ...switches }
    this.platform = new Platform(this.world, this.cause, this.token, this.switches)
    this.portal = new Portal(this.platform)
    this.#port = httpPort
    this.#http = createServer((request, response) => this.#serve(request, response))
    this.gateway = new Gateway(this.platform, this.#http, heartbeatMs)
  }

  get config() {
    return { qq_official: [this.#entry] }
  }

  get connection() {
    return officialConnection(this.#entry)
  }

  get connections(): number {
    return this.gateway.connections + this.#webhooks.size
  }

  override writtenId(id: number): string {
    return simulatedOpenId(id)
  }

  override shownId(id: number): number {
    return shortIdOf(id === this.selfId ? `bot ${this.platform.appId}` : simulatedOpenId(id))
  }

  /** Takes `{t, d}`, and perhaps an `id`. */
  emit(event: object): void {
    this.gateway.dispatch(event as Event)
    for (const url of this.#webhooks) void this.post(url, { op: 0, ...event }).catch(() => {})
  }

  dropConnections(): void {
    this.gateway.drop()
  }

  /** Turns the switch for unprompted messages, with its event in each group. */
  setProactive(isOn: boolean): void {
    this.switches.proactive = isOn
    for (const id of this.world.groups.keys()) {
      const name = isOn ? 'GROUP_MSG_RECEIVE' : 'GROUP_MSG_REJECT'
      this.emit(eventOf(this.platform, name, { group_openid: simulatedOpenId(id) }, isOn ? groupChat(id) : undefined))
    }
  }

  /** Someone presses a button under a message of the bot's, by default the latest with buttons. Rights are not checked. */
  press(userId: number, label: string, messageId?: number): void {
    const { buttons } = this.platform
    const under = messageId ?? this.sent.findLast((sent) => buttons.get(sent.messageId))?.messageId ?? 0
    const button = buttons.get(under)?.find(({ render_data }) => asFields(render_data).label === label)
    const chat = this.world.messages.get(under)?.chat
    if (!button || !chat) throw new Failure('param', `模拟器里没有“${label}”按钮`)
    const presser = simulatedOpenId(userId)
    const d = {
      id: randomUUID(),
      type: 11,
      timestamp: inBeijing(Date.now()),
      ...(chat.type === 'group'
        ? { scene: 'group', group_openid: simulatedOpenId(chat.id), group_member_openid: presser }
        : { scene: 'c2c', user_openid: presser }),
      data: { type: 11, resolved: { button_id: button.id, button_data: asFields(button.action).data } },
    }
    this.emit(eventOf(this.platform, 'INTERACTION_CREATE', d, chat))
  }

  /** Validates a webhook as the console does, and then posts events to it. */
  async postEventsTo(url: string): Promise<Disposer> {
    const d = { plain_token: randomUUID().slice(0, 8), event_ts: '1725442341' }
    const { signature } = asFields(await (await this.post(url, { op: 13, d })).json())
    if (signature !== this.#sign(d.event_ts + d.plain_token)) throw new Failure('auth', '回调地址的签名校验没有通过')
    this.#webhooks.add(url)
    return () => this.#webhooks.delete(url)
  }

  /** Posts one signed frame. */
  post(url: string, frame: object): Promise<Response> {
    const [body, timestamp] = [JSON.stringify(frame), String(Math.floor(Date.now() / 1000))]
    const signature = { 'x-signature-ed25519': this.#sign(timestamp + body), 'x-signature-timestamp': timestamp }
    return fetch(url, { method: 'POST', body, headers: { 'content-type': JSON_TYPE, ...signature } })
  }

  protected async listen(): Promise<void> {
    this.httpUrl = `http://${await listen(this.#http, this.#port)}`
    this.platform.origin = this.httpUrl
  }

  protected tell(happening: Happening): void {
    for (const event of report(EVENTS, happening, this.platform) ?? []) this.emit(event)
  }

  protected override flagOf({ groupId, userId, id }: PendingRequest): string {
    return `${this.shownId(groupId)}:${this.shownId(userId)}:${id}`
  }

  protected stop(): Promise<unknown> {
    this.#webhooks.clear()
    this.gateway.drop()
    return stopServing(this.#http)
  }

  #sign(text: string): string {
    return sign(null, Buffer.from(text), signingKeyOf(this.token)).toString('hex')
  }

  #serve(request: IncomingMessage, response: ServerResponse): void {
    if (serveMedia(this.world.media, request, response)) return
    const { path } = targetOf(request)
    const answer = ([status, body]: Outcome) => respond(response, status, JSON.stringify(body))
    const [, uploadId = '', index] = /^\/_parts\/([\w-]+)\/(\d{1,2})$/.exec(path) ?? []
    const parts = this.platform.uploads.get(uploadId)
    if (parts) {
      const keep = (bytes: Buffer) => {
        parts[Number(index)] = bytes
        answer([request.headers.authorization ? 403 : 200, {}])
      }
      return void buffer(request).then(keep, () => {})
    }
    readBody(request, 8 * MEBIBYTE, (text) => {
      const params = parseFields(text)
      if (path.startsWith('/lite/')) return answer([200, this.portal.answer(path, params)])
      const asksForToken = path === '/app/getAppAccessToken'
      if (!asksForToken && !this.platform.accepts(request.headers.authorization))
        return answer([401, { ...errorOf(11244, 'token not exist or expire'), err_code: 40011027 }])
      const { action, act } = asksForToken
        ? { action: 'POST token', act: () => this.#tokenFor(params) }
        : resolve(this.platform, request.method ?? '', path, params)
      this.calls.serve<Outcome>({ action, params, transport: 'http', path }, text.length, {
        act: () => outcomeOf(act),
        succeed: (data) => [200, data],
        refuse: (code, wording) => [400, errorOf(code, wording)],
        answer,
        stall: () => response.writeHead(200, { 'content-type': JSON_TYPE }).flushHeaders(),
        drop: () => response.destroy(),
      })
    })
  }

  /** A failure here is HTTP 200. */
  #tokenFor({ appId, clientSecret }: Fields): object {
    if (appId !== this.platform.appId) return { code: 10004, message: '机器人不存在' }
    const isRight = isSameSecret(String(clientSecret), this.token)
    return isRight ? this.platform.issueToken() : { code: 100016, message: 'invalid appid or secret' }
  }

  get #entry() {
    return { app_id: this.platform.appId, app_secret: this.token, api_url: this.httpUrl }
  }
}

function outcomeOf(act: () => object): Outcome {
  try {
    return [200, act()]
  } catch (error) {
    return error instanceof Denial ? [error.status, errorOf(error.code, error.message)] : [500, errorOf(50055001, '')]
  }
}
