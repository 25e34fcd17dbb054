import type { ServerResponse } from 'node:http'
import { expect } from 'vitest'
import type { Scope } from '../../src/core/scope.ts'
import { qqAccount } from '../../src/qq/account.ts'
import type { MessageEvent } from '../../src/qq/events.ts'
import { QQ } from '../../src/qq/qq.ts'
import type { Speech } from '../../src/qq/simulator/speech.ts'
import { webOrigin } from '../../src/qq-web/client.ts'
import type { AppOptions, SpeakerOptions } from './app.ts'
import { speaker, testHost } from './app.ts'
import { loopbackServer } from './loopback.ts'

export const PIXEL = 'base64://R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7'

export const member = (options?: SpeakerOptions) => speaker(20003, options)
export const groupAdmin = (options?: SpeakerOptions) => speaker(20002, { groupRole: 'admin', ...options })

/** A host that listens in two groups, with ways to wait for events and to speak as a caller. */
export async function listeningHost({ config = {}, ...options }: AppOptions = {}) {
  const host = await testHost({ config: { groups: { 300001: {}, 300002: {} }, ...config }, ...options })
  const client = host.account.use(qqAccount)
  /** A reply comes after every event that was sent before it. */
  const heard = () => new QQ(client).api.getStatus()
  /** Says something, and returns the event that a turn would be woken by. */
  async function said(message: Speech['message'], { groupId = 300001, userId = 20003, ...rest }: Partial<Speech> = {}) {
    const events: MessageEvent[] = []
    const stop = client.events.on('message', (event) => events.push(event))
    const id = host.sim.say({ groupId, userId, message, ...rest })
    await heard()
    // Napuketto's events wait for further calls, and the other protocols' come by another line than replies do.
    const isApart = options.qq || options.dialect === 'napuketto'
    if (isApart) await expect.poll(() => events, { interval: 1 }).not.toEqual([])
    stop()
    const event = isApart ? events.at(-1) : events.find((each) => each.id === id)
    return event as MessageEvent
  }
  return { ...host, heard, said }
}

interface WebRequest {
  host?: string
  page?: string
  query: Record<string, string>
  body: string
  cookie?: string
}

/** Stands in for QQ's web hosts. `answer` gives the body for a request, as text or as a value. */
export async function qqWebServer(answer: (request: WebRequest, response: ServerResponse) => unknown) {
  const requests: WebRequest[] = []
  const { url, port } = await loopbackServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', 'http://localhost')
    const [, host, ...path] = pathname.split('/')
    const body = Buffer.concat(await request.toArray()).toString()
    const query = Object.fromEntries(searchParams)
    const seen = { host, page: path.at(-1), query, body, cookie: request.headers.cookie }
    requests.push(seen)
    const reply = answer(seen, response)
    if (reply !== undefined) response.end(typeof reply === 'string' ? reply : JSON.stringify(reply))
  })
  return {
    requests,
    url,
    config: { network: { allow_hosts: [`127.0.0.1:${port}`] } },
    serve: (root: Scope) => root.provide(webOrigin, (host) => `${url}/${host}`),
  }
}
