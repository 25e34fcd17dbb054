import { buffer } from 'node:stream/consumers'
import type { Scope } from '../../core/scope.ts'
import type { FetchReply, FetchRequest } from './protocol.ts'

/** A tool's `fetch`, made here so that it passes the address guard. */
export async function fetchGuarded(scope: Scope, request: FetchRequest, signal?: AbortSignal): Promise<FetchReply> {
  const { http } = await import('../../net/http.ts')
  const { url, method, headers, redirect } = request
  const body = request.body === undefined ? undefined : Buffer.from(request.body, 'base64')
  // Within a call, the call's own deadline is the limit.
  const timeoutMs = signal && Number.POSITIVE_INFINITY
  const reply = await scope.use(http).stream(url, { method, headers, redirect, body, signal, timeoutMs })
  return { ...reply, body: (await buffer(reply.body)).toString('base64') }
}
