import { text } from 'node:stream/consumers'
import { SERVICES } from '../../src/features/lookups/settings.ts'
import type { AppOptions } from './app.ts'
import { testApp } from './app.ts'
import { stubInternet } from './internet.ts'
import type { Json, JsonObject } from './json.ts'
import { loopbackServer } from './loopback.ts'

class Answer {
  readonly body: Json
  readonly status: number
  readonly headers: JsonObject

  constructor(body: Json, status: number, headers: JsonObject) {
    this.body = body
    this.status = status
    this.headers = headers
  }
}

/** A reply with a status or headers of its own. Any other value is sent with 200. */
export const answer = (body: Json, status = 200, headers = {}) => new Answer(body, status, headers)

/**
 * The application, with one loopback server standing in for every outside service and for `http://site.test`.
 * `routes` maps a path (or `*`) to a reply, or to a function of the request. `config` is given the server's URL.
 */
export async function webApp(
  routes: JsonObject = {},
  config = (_url: string): JsonObject => ({}),
  options: AppOptions = {},
) {
  const requests: JsonObject[] = []
  const server = await loopbackServer(async (incoming, response) => {
    const { pathname: path, searchParams } = new URL(incoming.url ?? '', 'http://any')
    const sent = await text(incoming)
    const { method, headers } = incoming
    const request = { method, path, headers, query: Object.fromEntries(searchParams), json: sent && JSON.parse(sent) }
    requests.push(request)
    const route = routes[path] ?? routes['*'] ?? answer('not found', 404)
    const given = typeof route === 'function' ? await route(request) : route
    const reply = given instanceof Answer ? given : answer(given)
    const isRaw = typeof reply.body === 'string' || Buffer.isBuffer(reply.body)
    response.writeHead(reply.status, {
      'content-type': isRaw ? 'text/html; charset=utf-8' : 'application/json',
      ...reply.headers,
    })
    response.end(isRaw ? reply.body : JSON.stringify(reply.body))
  })
  const { web_services, ...rest } = config(server.url)
  const base_urls = Object.fromEntries(Object.keys(SERVICES).map((key) => [key, `${server.url}/${key}`]))
  const app = await testApp({ ...options, config: { ...rest, web_services: { base_urls, ...web_services } } })
  const internet = stubInternet(app.root, {
    names: { 'site.test': ['11.0.0.1'], 'inside.test': ['10.0.0.5'] },
    routes: { '11.0.0.1': server, [`127.0.0.1:${server.port}`]: server },
  })
  return {
    ...app,
    server,
    internet,
    routes,
    requests,
    asked: (path: string) => requests.filter((it) => it.path === path),
  }
}
