import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http'
import { isRecord } from '../../../core/json-schema.ts'
import { MEBIBYTE } from '../bounded.ts'
import { JSON_TYPE, readBody, respond, serveMedia, targetOf } from '../serving.ts'
import { type Access, bareStatus, checkAccess } from './access.ts'
import type { Dispatcher } from './dispatcher.ts'
import { envelope } from './envelopes.ts'
import type { Qq } from './qq.ts'
import { Refusal } from './refusal.ts'

const HTML = 'text/html; charset=utf-8'
const FORM = 'application/x-www-form-urlencoded'

export function createHttpServer(qq: Qq, dispatcher: Dispatcher, token: string): Server {
  // Only SnowLuma's limit is real. The others have none, but the simulator's memory must.
  const largest = qq.pick({ default: 64, snowluma: 2 }) * MEBIBYTE
  return createServer((request, response) => {
    if (serveMedia(qq.world.media, request, response)) return
    const exchange = new Exchange(qq, request, response)
    const access = checkAccess(qq.dialect, token, request)
    if (access !== 'granted') return exchange.deny(access)
    readBody(request, largest, (text) => exchange.serve(dispatcher, text))
  })
}

class Exchange {
  readonly path: string
  readonly #query: URLSearchParams
  readonly #qq: Qq
  readonly #request: IncomingMessage
  readonly #response: ServerResponse

  constructor(qq: Qq, request: IncomingMessage, response: ServerResponse) {
    const { path, query } = targetOf(request)
    this.path = path
    this.#query = query
    this.#qq = qq
    this.#request = request
    this.#response = response
  }

  deny(access: Access): void {
    if (this.#qq.is('snowluma')) this.#fail(401, 'unauthorized', 1401)
    else if (this.#qq.is('napuketto')) this.#send(401, '{"error":"unauthorized"}')
    else if (this.#qq.is('napcat', 'llonebot')) this.#send(403, '{"message":"token verify failed!"}', HTML)
    else this.#send(bareStatus(access), '', 'text/plain')
  }

  serve(dispatcher: Dispatcher, text: string): void {
    const call = this.#qq.is('snowluma') ? this.#readAsSnowLuma(text) : this.#readAsOthers(text)
    if (!call) return
    const { action, params, echo } = call
    dispatcher.dispatch({ action, params, transport: 'http' }, echo, text.length, {
      answer: (json, outcome) => {
        const unknown = outcome instanceof Refusal && outcome.kind === 'unknown'
        this.#send(unknown && this.#qq.is('llonebot') ? 404 : 200, json)
      },
      stall: () => this.#response.writeHead(200, { 'content-type': JSON_TYPE }).flushHeaders(),
      drop: () => this.#response.destroy(),
    })
  }

  // Each reader returns the call, or nothing once it has answered by itself.

  #readAsSnowLuma(text: string) {
    const { method } = this.#request
    const action = this.path.slice(1)
    if (method === 'GET') {
      if (action) return { action, params: this.#queryParams, echo: undefined }
      return this.#send(200, JSON.stringify(envelope('snowluma', 'http', { data: { online: true } })))
    }
    if (method !== 'POST') return this.#fail(405, 'method not allowed')
    const type = this.#contentType
    if (text && type && type !== FORM && type !== 'application/json') {
      return this.#fail(400, `bad request: unsupported content-type: ${type}`)
    }
    const body = this.#parse(text)
    if (!body) return this.#fail(400, 'bad request: invalid json')
    if (!action && typeof body.action !== 'string') return this.#fail(400, 'bad request: missing action')
    return {
      action: action || String(body.action),
      params: isRecord(body.params) ? body.params : body,
      echo: body.echo,
    }
  }

  #readAsOthers(text: string) {
    const action = this.path.split('/')[1] ?? ''
    if (this.#qq.is('lagrange') && this.#request.method === 'POST') {
      if (!this.#contentType) return this.#send(406, '', 'text/plain')
      if (!text) return this.#send(500, '', 'text/plain')
    }
    const body = this.#parse(text)
    if (!body) return this.#send(400, 'Invalid JSON', HTML)
    if (this.#qq.is('napuketto')) {
      return { action: String(body.action ?? ''), params: isRecord(body.params) ? body.params : {}, echo: body.echo }
    }
    if (!action && this.#qq.is('napcat')) {
      const alive = { ...envelope('napcat', 'http', { data: {} }), message: 'NapCat4 Is Running', echo: null }
      return this.#send(200, JSON.stringify(alive))
    }
    return { action, params: { ...this.#queryParams, ...body }, echo: body.echo }
  }

  get #contentType(): string {
    return this.#request.headers['content-type']?.split(';')[0]?.trim() ?? ''
  }

  get #queryParams(): Record<string, unknown> {
    return Object.fromEntries([...this.#query].filter(([name]) => name !== 'access_token'))
  }

  #parse(text: string): Record<string, unknown> | undefined {
    if (!text || this.#contentType === FORM) return Object.fromEntries(new URLSearchParams(text))
    try {
      const body: unknown = JSON.parse(text)
      return isRecord(body) ? body : undefined
    } catch {
      return undefined
    }
  }

  #fail(status: number, wording: string, retcode?: number): undefined {
    this.#send(status, JSON.stringify(envelope(this.#qq.dialect, 'http', new Refusal('param', wording, retcode))))
  }

  #send(status: number, body: string | Buffer, type = JSON_TYPE): undefined {
    respond(this.#response, status, body, this.#qq.is('napuketto') ? 'application/json' : type)
  }
}
