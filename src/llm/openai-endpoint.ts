import { isRecord } from '../core/json-schema.ts'
import { withOptions } from './options.ts'
import type { Connection } from './protocol.ts'
import { ModelFailure } from './refusal.ts'

export const records = (value: unknown) => (Array.isArray(value) ? value.filter(isRecord) : [])

/** Calls one of the OpenAI-style media paths, such as `audio/speech`. A body gains the model's own options; without one it is a GET. */
export async function callEndpoint(
  connection: Connection,
  send: typeof fetch,
  path: string,
  body?: FormData | Record<string, unknown>,
): Promise<Response> {
  if (!connection.protocol.hasMediaPaths)
    throw new ModelFailure('missing', `${connection.protocol.name} 协议没有 ${path} 接口`)
  const url = `${connection.baseUrl}/${path}`
  const headers: Record<string, string> = connection.apiKey ? { authorization: `Bearer ${connection.apiKey}` } : {}
  if (!body) return send(url, { headers })
  if (!(body instanceof FormData)) {
    return send(url, {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json' },
      body: JSON.stringify(withOptions(body, connection.modelOptions)),
    })
  }
  for (const [key, value] of Object.entries(connection.modelOptions)) {
    if (value === null) body.delete(key)
    else body.set(key, typeof value === 'string' ? value : JSON.stringify(value))
  }
  // Encoded here, because the transport takes only text or bytes.
  const encoded = new Response(body)
  headers['content-type'] = encoded.headers.get('content-type') ?? ''
  return send(url, { method: 'POST', headers, body: new Uint8Array(await encoded.arrayBuffer()) })
}
