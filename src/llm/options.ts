import { isRecord } from '../core/json-schema.ts'
import type { Json } from './protocol.ts'

/** Each provider's way to switch thinking off, as `options` say it. */
export const NO_THINKING = {
  type: { thinking: { type: 'disabled' } },
  flag: { enable_thinking: false },
  effort: { reasoning_effort: 'none' },
  responses: { reasoning: { effort: 'none' } },
  // Gemini 3 cannot stop thinking, and this is the lowest level that all its models take.
  gemini: { generationConfig: { thinkingConfig: { thinkingLevel: 'low' } } },
} satisfies Record<string, Json>

/** Maps are merged key by key, and any other value replaces what was there. `null` leaves `removed` in its place. */
export function withOptions(base: Json, options: Json, removed?: null): Json {
  const merged = { ...base }
  for (const [key, value] of Object.entries(options)) {
    const present = isRecord(base[key]) ? base[key] : {}
    merged[key] = isRecord(value) ? withOptions(present, value, removed) : (value ?? removed)
  }
  return merged
}
