import type { Scope } from '../core/scope.ts'
import { MEGABYTE } from '../core/size.ts'
import { modelFetch } from '../llm/connection.ts'
import type { HttpClient } from '../net/client.ts'

/** Room for a generated video. Each request brings its own deadline. */
const LIMITS = { timeoutMs: Number.POSITIVE_INFINITY, maxBytes: 100 * MEGABYTE }

/** Sends model requests through the proxy-aware client, which loads on first use. */
export function provideModelFetch(root: Scope): void {
  let client: HttpClient | undefined
  // No model request streams, and the web streams behind `fetchWithin` would be much of a turn's host time.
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
