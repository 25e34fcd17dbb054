import type { Readable } from 'node:stream'
import { port } from '../core/scope.ts'
import { refusalOf } from './refusal.ts'

interface HttpRequest {
  method?: string
  headers: Record<string, string>
  body?: string | Uint8Array
  /** Aborting closes the connection, which is what makes a provider stop writing. */
  signal?: AbortSignal
}

interface HttpReply {
  status: number
  headers: Record<string, string>
  body: Readable
}

/** Resolves once the headers are in. Its body is a Node stream, since web streams cost more than the rest of a request. */
export type ModelHttp = (url: string, request: HttpRequest) => Promise<HttpReply>

/** How requests leave for addresses that the operator configured. */
export const modelHttp = port<ModelHttp>('model http')

const bytesOf = async ({ body }: HttpReply) => Buffer.concat(await body.toArray())

/** Takes `fetch`'s arguments, and throws a `ModelFailure` on an HTTP error. */
export async function openReply(http: ModelHttp, url: string, init: RequestInit = {}): Promise<HttpReply> {
  const reply = await http(url, {
    method: init.method,
    headers: { ...(init.headers as HttpRequest['headers']) },
    body: init.body as HttpRequest['body'],
    signal: init.signal ?? undefined,
  })
  if (reply.status < 200 || reply.status >= 300) throw refusalOf(reply, String(await bytesOf(reply)))
  return reply
}

/** A `fetch` for replies that come in one piece, such as speech or a picture. */
export function wholeFetch(http: ModelHttp): typeof fetch {
  return async (url, init) => {
    const reply = await openReply(http, String(url), init)
    const bytes = await bytesOf(reply)
    return new Response(bytes.length > 0 ? bytes : null, { status: reply.status })
  }
}
