import { NO_THINKING } from './options.ts'
import type { Adjustment } from './protocol.ts'

const SWITCHES = Object.values(NO_THINKING).map((option) => JSON.stringify(option))

export const without = (...fields: string[]): Adjustment['apply'] => {
  return ({ body }) => {
    for (const field of fields) delete body[field]
  }
}

/** What servers of any protocol ask for. */
export const COMMON_ADJUSTMENTS: Adjustment[] = [
  {
    // A provider's options serve all its models, of which some always think and some have no such switch.
    complaint: /thinking|reasoning[_. ]effort|思考/i,
    apply({ options }) {
      for (const [key, value] of Object.entries(options)) {
        if (SWITCHES.includes(JSON.stringify({ [key]: value }))) delete options[key]
      }
    },
  },
  { complaint: /\bstream(ing)?\b|流式/i, apply: without('stream', 'stream_options') },
]
