import { NO_THINKING } from '../options.ts'
import type { Protocol } from '../protocol.ts'

export const anthropic: Protocol = {
  name: 'anthropic',
  baseUrl: 'https://api.anthropic.com',
  version: 'v1',
  presets: [{ name: 'anthropic', label: 'Anthropic', model: 'claude-sonnet-5', options: NO_THINKING.type }],
  fitCallId: (id) => id.replace(/[^\w-]/g, '_'),
  connect: async (connection, http) => (await import('./anthropic-model.ts')).connectAnthropic(connection, http),
}
