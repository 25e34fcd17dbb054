import type { Json } from './json.ts'
import type { Protocol } from './model-protocols.ts'

/** One server-sent event. */
export const sse = (data: Json): string =>
  `${data.type ? `event: ${data.type}\n` : ''}data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`

/** One event of a `chat/completions` stream. */
export const chunk = (delta: object, finish_reason: string | null = null): string =>
  sse({ choices: [{ index: 0, delta, finish_reason }] })

const halves = (text: string) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)]
const inPieces = (value: unknown) => (typeof value === 'string' ? halves(value) : [value])

const STREAMS: Record<Protocol, (whole: Json) => string[]> = {
  openai({ choices: [{ message, finish_reason }], usage }) {
    const calls = (message.tool_calls ?? []).flatMap(({ function: f, ...call }: Json, index: number) => [
      { ...call, index, function: { name: f.name, arguments: '' } },
      ...inPieces(f.arguments).map((piece) => ({ index, function: { arguments: piece } })),
    ])
    return [
      chunk({ role: 'assistant', content: '' }),
      ...['reasoning_content', 'content'].flatMap((key) =>
        inPieces(message[key] ?? null).map((piece) => chunk({ [key]: piece })),
      ),
      ...calls.map((piece: Json) => chunk({ tool_calls: [piece] })),
      chunk({}, finish_reason),
      sse({ choices: [], usage }),
      sse('[DONE]'),
    ]
  },

  responses: (response) =>
    [
      { type: 'response.created', response: { status: 'in_progress', output: [] } },
      ...response.output.map((item: Json) => ({ type: 'response.output_item.done', item })),
      { type: 'response.completed', response },
    ].map(sse),

  anthropic({ content, stop_reason, usage: { output_tokens, ...usage }, ...message }) {
    const blocks = content.flatMap(({ text, thinking, signature, input, ...block }: Json, index: number) => {
      const fields = { text, thinking, signature, partial_json: input && JSON.stringify(input) }
      const deltas = Object.entries(fields).flatMap(([key, value]) =>
        value ? halves(value).map((piece) => ({ type: `${key}_delta`, [key]: piece })) : [],
      )
      return [
        {
          type: 'content_block_start',
          index,
          content_block: block.type === 'tool_use' ? { ...block, input: {} } : block,
        },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]
    })
    return [
      { type: 'message_start', message: { ...message, content: [], usage: { ...usage, output_tokens: 1 } } },
      { type: 'ping' },
      ...blocks,
      { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens } },
      { type: 'message_stop' },
    ].map(sse)
  },

  gemini({ candidates: [{ content, finishReason }], usageMetadata }) {
    const parts = content.parts.flatMap((part: Json) =>
      part.text ? halves(part.text).map((text) => ({ ...part, text })) : part,
    )
    return [
      ...parts.map((part: Json) => ({ candidates: [{ content: { role: 'model', parts: [part] } }] })),
      { candidates: [{ content: { role: 'model', parts: [{ text: '' }] }, finishReason }], usageMetadata },
    ].map(sse)
  },
}

/** A whole reply as the events that its protocol streams it in. Every text comes in two pieces. */
export const eventsOf = (protocol: Protocol, whole: object): string[] => STREAMS[protocol](whole)
