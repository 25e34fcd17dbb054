import { createGoogleGenerativeAI } from '@ai-sdk/google'
import { streamingFetch } from '../exchange.ts'
import type { ModelHttp } from '../http.ts'
import { records } from '../openai-endpoint.ts'
import type { Connection, Json, WireFormat, WireModel } from '../protocol.ts'

const [WHOLE, STREAMED] = [':generateContent', ':streamGenerateContent?alt=sse']

const format: WireFormat = {
  prepare(request) {
    request.url = request.url.replace(WHOLE, STREAMED)
  },
  hasEnding: ({ candidates, promptFeedback }) => Boolean(records(candidates)[0]?.finishReason ?? promptFeedback),
  assemble,
  adjustments: [
    {
      // A relay that serves only the other path.
      complaint: /^HTTP 40[45]|stream/i,
      apply(request) {
        request.url = request.url.replace(STREAMED, WHOLE)
      },
    },
  ],
}

export function connectGemini(connection: Connection, http: ModelHttp): WireModel {
  const { baseUrl: baseURL, apiKey, model } = connection
  return createGoogleGenerativeAI({ baseURL, apiKey, fetch: streamingFetch(http, connection, format) })(model)
}

/** Each event is a reply with the next few parts. Text is joined, so that it is stored and sent back in one piece. */
function assemble(events: Json[]): Json {
  const candidates = events.flatMap((event) => records(event.candidates).slice(0, 1))
  const parts: Json[] = []
  for (const part of records(candidates.map(({ content }) => content)).flatMap((content) => records(content.parts))) {
    const last = parts.at(-1)
    const continues = typeof last?.text === 'string' && typeof part.text === 'string' && last.thought === part.thought
    if (continues) Object.assign(last, part, { text: `${last.text}${part.text}` })
    else parts.push(part)
  }
  const candidate = Object.assign({}, ...candidates, { content: { role: 'model', parts } })
  return Object.assign({}, ...events, candidates.length > 0 && { candidates: [candidate] })
}
