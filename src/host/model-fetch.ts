import type { Scope } from '../core/scope.ts'
import { MEGABYTE } from '../core/size.ts'
import { modelHttp } from '../llm/http.ts'
import type { HttpClient } from '../net/client.ts'

/** Large enough for a generated video. No timeout here, since each request has its own. */
const LIMITS = { timeoutMs: Number.POSITIVE_INFINITY, maxBytes: 100 * MEGABYTE }

/** Sends model requests through the proxy-aware client, which loads on first use. */
export function provideModelFetch(root: Scope): void {
  let client: HttpClient | undefined
  root.provide(modelHttp, async (url, request) => {
    client ??= root.use((await import('../net/trusted.ts')).trustedHttp)
    return client.stream(url, { ...LIMITS, ...request })
  })
}
