/// <reference lib="es2024.string" />
import { isRecord } from '../core/json-schema.ts'
import { estimateTokens, type TokenCount } from './messages.ts'
import { callEndpoint, records } from './openai-endpoint.ts'
import type { Connection } from './protocol.ts'
import { missingFrom } from './refusal.ts'

/** DashScope takes no more in one request. */
export const EMBEDDING_BATCH = 10

export interface Embeddings {
  /** The `provider/model` that made them. Vectors of different models cannot be compared. */
  model: string
  /** One for each text, in order. */
  vectors: Float32Array[]
}

/** One request to `/embeddings`. */
export async function embedBatch(
  connection: Connection,
  send: typeof fetch,
  texts: string[],
): Promise<Embeddings & { tokens: TokenCount }> {
  // Providers refuse an empty text, and half of a surrogate pair.
  const input = texts.map((text) => text.toWellFormed().trim() || '-')
  const request = { model: connection.model, input, encoding_format: 'float' }
  const body: unknown = await (await callEndpoint(connection, send, 'embeddings', request)).json()
  const { data, usage } = isRecord(body) ? body : ({} as Record<string, unknown>)
  const vectors = records(data)
    .sort((a, b) => Number(a.index ?? 0) - Number(b.index ?? 0))
    .map(({ embedding }) => Float32Array.from(Array.isArray(embedding) ? embedding : []))
  const isSound = (vector: Float32Array) =>
    vector.length > 0 && vector.length === vectors[0]?.length && vector.every(Number.isFinite)
  if (vectors.length !== texts.length || !vectors.every(isSound)) throw missingFrom(body, '每段文字的向量', 'rejected')
  const reported = isRecord(usage) ? Math.round(Number(usage.prompt_tokens ?? usage.total_tokens)) : 0
  const tokens = { input: reported > 0 ? reported : estimateTokens(input), cached: 0, output: 0 }
  return { model: connection.name, vectors, tokens }
}
