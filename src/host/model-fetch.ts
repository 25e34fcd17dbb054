import type { Scope } from '../core/scope.ts'
import { MEGABYTE } from '../core/size.ts'
import { modelFetch } from '../llm/connection.ts'
import type { HttpClient } from '../net/client.ts'

/** Large enough for a generated video. No timeout here, since each request has its own. */
const LIMITS = { timeoutMs: Number.POSITIVE_INFINITY, maxBytes: 100 * MEGABYTE }

/** Sends model requests through the proxy-aware client, which loads on first use. */
export function provideModelFetch(root: Scope): void {
  let client: HttpClient | undefined
  // Model replies are never streamed, so they are read whole: the web streams behind `fetchWithin` are much slower.
  root.provide(modelFetch, async (url, init = {}) => {
    client ??= root.use((await import('../net/trusted.ts')).trustedHttp)
    const { method, body, signal } = init
    if (url instanceof Request || (body && typeof body !== 'string')) return client.fetchWithin(LIMITS)(url, init)
    const headers = Object.fromEntries(new Headers(init.headers))
    const reply = await client.request(url, {
      ...LIMITS,
      method,
      headers,
      body: body ?? undefined,
      signal: signal ?? undefined,
    })
    return new Response(reply.bytes.length > 0 ? (reply.bytes as Buffer<ArrayBuffer>) : null, reply)
  })
}
