import { Failure } from '../core/failure.ts'
import type { RequestOptions, StreamedReply } from './exchange.ts'
import { parseHttpUrl } from './url.ts'

type Open = (url: URL, options: RequestOptions) => Promise<StreamedReply>

const BODILESS_STATUSES = new Set([204, 205, 304])

/** WHATWG `fetch` on top of a streamed request. */
export async function fetchThrough(open: Open, input: string | URL | Request, init?: RequestInit): Promise<Response> {
  const url = parseHttpUrl(input instanceof Request ? input.url : input)
  const request = new Request(input, init)
  const reply = await open(url, {
    method: request.method,
    headers: Object.fromEntries(request.headers),
    body: request.body ? new Uint8Array(await request.arrayBuffer()) : undefined,
    // The request's own signal stops following the caller's once the request is garbage.
    signal: init?.signal ?? (input instanceof Request ? input.signal : undefined),
    redirect: request.redirect === 'follow' ? 'follow' : 'manual',
  })
  const isRefusedRedirect = request.redirect === 'error' && 'location' in reply.headers && reply.status >= 300
  if (isRefusedRedirect || reply.status > 599) {
    reply.body.destroy()
    throw new Failure('service', `${url.host} 回答 HTTP ${reply.status}`)
  }

  const headers = new Headers(reply.headers)
  headers.delete('set-cookie')
  for (const cookie of reply.setCookies) headers.append('set-cookie', cookie)
  const isBodiless = BODILESS_STATUSES.has(reply.status) || request.method === 'HEAD'
  if (isBodiless) reply.body.destroy()
  const { STATUS_CODES } = await import('node:http')
  const response = new Response(isBodiless ? null : webStreamOf(reply.body), {
    status: reply.status,
    statusText: STATUS_CODES[reply.status],
    headers,
  })
  return Object.defineProperties(response, { url: { value: reply.url }, redirected: { value: reply.url !== url.href } })
}

function webStreamOf(body: StreamedReply['body']): ReadableStream<Uint8Array> {
  const chunks = body[Symbol.asyncIterator]()
  return new ReadableStream({
    async pull(controller) {
      const { value, done } = await chunks.next()
      if (done) controller.close()
      else controller.enqueue(value)
    },
    cancel: () => void body.destroy(),
  })
}
