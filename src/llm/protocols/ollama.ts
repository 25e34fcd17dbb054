import { isRecord } from '../../core/json-schema.ts'
import { estimateTokens, type Prompt } from '../messages.ts'
import { records } from '../openai-endpoint.ts'
import type { Connection } from '../protocol.ts'
import { ModelFailure } from '../refusal.ts'

export const isFromOllama = (body: unknown): boolean => isRecord(body) && body.system_fingerprint === 'fp_ollama'

/**
 * Ollama silently drops whatever overflows its context window, oldest first, and this protocol can neither widen the
 * window nor forbid that. Earlier turns may go. An answer written without the rules or the question is refused.
 */
export async function ensureTurnFitted(
  prompt: Prompt,
  connection: Connection,
  send: typeof fetch,
  signal: AbortSignal,
): Promise<void> {
  const lastAnswer = prompt.messages.findLastIndex((message) => message.role === 'assistant' && !message.calls.length)
  const needed = estimateTokens({ ...prompt, messages: prompt.messages.slice(lastAnswer + 1) })
  const window = await windowOf(connection, send, signal)
  if (!window || needed <= window) return
  throw new ModelFailure(
    'rejected',
    `这一轮约有 ${needed} token，Ollama 的上下文只有 ${window}，放不下的会被它丢掉。把 Ollama 的 OLLAMA_CONTEXT_LENGTH 调到 32768 或更大`,
  )
}

/** Known only while the model is loaded, as it is after a reply. A gateway or a cloud model gives none. */
async function windowOf({ baseUrl, model, apiKey }: Connection, send: typeof fetch, signal: AbortSignal) {
  const headers: Record<string, string> = apiKey ? { authorization: `Bearer ${apiKey}` } : {}
  const loaded: unknown = await send(`${baseUrl.replace(/\/v1$/, '')}/api/ps`, { headers, signal })
    .then((response) => response.json())
    .catch(() => undefined)
  const names = [model, `${model}:latest`].map((name) => name.toLowerCase())
  const entry = records(isRecord(loaded) && loaded.models).find(({ name }) =>
    names.includes(String(name).toLowerCase()),
  )
  return Number(entry?.context_length)
}
