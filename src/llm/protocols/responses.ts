import { NO_THINKING } from '../options.ts'
import type { Protocol } from '../protocol.ts'
import { openai } from './openai.ts'

export const responses: Protocol = {
  ...openai,
  name: 'responses',
  presets: [{ name: 'responses', label: 'OpenAI Responses', model: 'gpt-5.4-mini', options: NO_THINKING.responses }],
  connect: async (connection, http) => (await import('./responses-model.ts')).connectResponses(connection, http),
}
